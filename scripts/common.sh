# Shared by the scripts in this folder: where tools live, and how packages are installed.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

# The harness looks in the same place (tests/harness/src/tools.rs).
tools=${DXILC_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/dxilc}
mkdir -p "$tools"

say() { printf '==> %s\n' "$*" >&2; }

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

as_root() {
    if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

apt_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

apt_update() {
    [[ -z ${apt_updated:-} ]] || return 0
    command -v apt-get >/dev/null || fail "this script needs Debian or Ubuntu"
    # One unreachable third-party source should not stop the others from being used.
    as_root apt-get update -qq || say "some package lists could not be updated"
    apt_updated=1
}

apt_offers() {
    apt_installed "$1" && return 0
    apt_update
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

# Installs those of the named packages that are missing.
apt_install() {
    local package missing=()
    for package in "$@"; do
        apt_installed "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    say "installing ${missing[*]}"
    apt_update
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# development_apt FOLDER ARGUMENT...: runs apt-get on the distribution's development suite, as for a
# system with no packages. What it downloads is left in FOLDER.
development_apt() {
    local scratch=$1 origin suite mirror
    apt_update
    # shellcheck disable=SC2016 # These are apt's variables.
    read -r origin mirror < <(apt-get indextargets --format '$(LABEL) $(REPO_URI)' |
        grep -E '^(Debian|Ubuntu) [^ ]+$') || fail "apt has no source of Debian's or Ubuntu's"
    if [[ $origin == Debian ]]; then suite='sid main'; else suite='devel main universe'; fi
    mkdir -p "$scratch"/{lists/partial,cache,sources}
    touch "$scratch/status"
    echo "deb [arch=amd64 signed-by=/usr/share/keyrings/${origin,}-archive-keyring.gpg] $mirror $suite" \
        >"$scratch/sources/development.list"
    # The system's hooks would act on the system's lists and cache.
    cat >"$scratch/apt.conf" <<END
Dir::Etc::sourcelist "/dev/null";
Dir::Etc::sourceparts "$scratch/sources";
Dir::State::lists "$scratch/lists";
Dir::State::status "$scratch/status";
Dir::Cache "$scratch/cache";
Dir::Cache::archives "$scratch";
Acquire::Languages "none";
APT::Sandbox::User "$(id -un)";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
    apt-get -c "$scratch/apt.conf" -qq update
    (cd "$scratch" && apt-get -c apt.conf -qq "${@:2}")
}

# Runs pip from a virtual environment of our own, since distributions refuse installs outside one.
pip() {
    if [[ ! -x $tools/python/bin/pip ]]; then
        apt_install python3 python3-venv
        python3 -m venv --clear "$tools/python"
    fi
    "$tools/python/bin/pip" --quiet --disable-pip-version-check "$@"
}

# conda_install FOLDER SPEC...: makes $tools/FOLDER an environment of conda-forge packages.
conda_install() {
    local prefix=$tools/$1
    shift
    [[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]] || return 0
    say "installing $* from conda-forge"
    rm -rf "$prefix"
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@"
    else
        pip install 'py-rattler==0.28.*'
        "$tools/python/bin/python" scripts/conda_install.py "$prefix" "$@"
    fi
    echo "$*" >"$prefix/.installed"
}

# Everything that `cargo build` needs.
install_build_tools() {
    command -v cargo >/dev/null || fail "cargo is missing: install Rust from https://rustup.rs"
    apt_install ca-certificates g++ libffi-dev libxml2-dev libzstd-dev zlib1g-dev
    if [[ -n ${LLVM_SYS_221_PREFIX:-} ]]; then
        return
    elif [[ ${DXILC_LLVM:-} != conda ]] && apt_offers llvm-22-dev; then
        apt_install llvm-22-dev libpolly-22-dev
    else
        conda_install llvm 'llvmdev=22.1' 'llvm-tools=22.1'
        # Recorded for cargo, so that it finds this LLVM when run by hand as well.
        mkdir -p .cargo
        printf '[env]\nLLVM_SYS_221_PREFIX = "%s"\n' "$tools/llvm" >.cargo/llvm.toml
    fi
}
