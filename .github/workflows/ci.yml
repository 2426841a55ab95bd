# Linux runs every test. The judges need Linux, so Windows and macOS build dxilc and compile shaders.
name: CI

on: [push, pull_request]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/run

  other:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal

      - name: Check the crates that need no LLVM
        run: >-
          cargo check --locked -p dxilc-ops -p dxilc-bitcode -p dxilc-container -p dxilc-inspect
          -p dxilc-frontends -p dxilc-harness

      # LLVM's own Windows installer has neither llvm-config nor the static libraries.
      - if: runner.os == 'Windows'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-root-path: ${{ runner.temp }}/mamba
          environment-name: llvm
          create-args: -c conda-forge llvmdev=22.1 zlib zstd libxml2-devel
      - name: Find LLVM on Windows
        if: runner.os == 'Windows'
        run: |
          llvm=$(cygpath -m "$RUNNER_TEMP/mamba/envs/llvm/Library")
          echo "LLVM_SYS_221_PREFIX=$llvm" >>"$GITHUB_ENV"
          echo "$llvm/bin" >>"$GITHUB_PATH"

      - name: Install LLVM on macOS
        if: runner.os == 'macOS'
        run: |
          brew install llvm@22 zstd
          echo "LLVM_SYS_221_PREFIX=$(brew --prefix llvm@22)" >>"$GITHUB_ENV"
          echo "LIBRARY_PATH=$(brew --prefix)/lib" >>"$GITHUB_ENV"

      - run: cargo build --locked -p dxilc -p dxilc-capi -p dxilc-mesa
      - name: Compile and check the example shaders
        run: |
          target/debug/dxilc examples/shaders examples/build-script/shaders -o target/shaders
          target/debug/dxilc check target/shaders/*.dxil
