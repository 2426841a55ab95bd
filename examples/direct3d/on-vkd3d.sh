# Shared by the examples' scripts: builds a program on the C API, and runs it on vkd3d over lavapipe.
# shellcheck shell=bash

prefix=${DXILC_PREFIX:+$(realpath "$DXILC_PREFIX")}
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

if [[ -z $prefix ]]; then
    prefix=$(realpath -m "${CARGO_TARGET_DIR:-target}/prefix")
    scripts/install-judges
    capi/install "$prefix" dxilc
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# run_on_vkd3d SHADER SOURCE... -- ARGUMENT...: the program gets the SPIR-V of SHADER.vert and SHADER.frag first.
run_on_vkd3d() {
    local stage sources=()
    for stage in vert frag; do
        "$tools/vulkan/bin/glslangValidator" --quiet -V "$1.$stage" -o "$scratch/$stage.spv"
    done
    while shift && [[ $1 != -- ]]; do sources+=("$1"); done
    cc "${sources[@]}" -o "$scratch/draw" "@${DXILC_VKD3D:-$tools/vkd3d/cc-flags}" \
        -I "$prefix/include" -L "$prefix/lib" "-Wl,-rpath,$prefix/lib" -ldxilc_c -lpng

    export VK_ICD_FILENAMES=${VK_ICD_FILENAMES:-${DXILC_LAVAPIPE:-$tools/vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json}}
    "$scratch/draw" "$scratch/vert.spv" "$scratch/frag.spv" "${@:2}"
}
