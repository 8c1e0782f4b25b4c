# shellcheck shell=bash
# Shared by the scripts beside it, which run from the top of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here: install those packages as root, then run this again." >&2
        exit 1
    fi
}

packages_in() {
    grep -Ehv '^(#|$)' "$@" | sort -u
}

# Installs those of the Debian packages in these lists that are missing.
install_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu; install the equivalents of: $(packages_in "$@" | xargs)" >&2
        return
    fi
    while read -r package; do
        if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done < <(packages_in "$@")
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}"
    # One unreachable source need not stop us, and a new machine may be busy with its own upgrades.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 \
        install -y -qq --no-install-recommends "${missing[@]}" </dev/null
}

# Installs the Debian packages that the build and these test suites need.
install_suite_packages() {
    local suite lists=(scripts/packages.txt tests/packages.txt)
    for suite in unit "$@"; do
        [ ! -f "tests/$suite/packages.txt" ] || lists+=("tests/$suite/packages.txt")
    done
    install_packages "${lists[@]}"
}

# Installs the npm packages of the tests, and Node.js if the machine has none.
install_node_packages() {
    command -v npm >/dev/null || install_packages tests/node/packages.txt
    [ tests/node/node_modules/.package-lock.json -nt tests/node/package-lock.json ] ||
        npm ci --prefix tests/node --no-audit --no-fund --ignore-scripts
}

# Builds in a folder; further words go to `meson setup`.
build() {
    local folder=$1
    shift
    if [ ! -f "$folder/build.ninja" ]; then
        meson setup "$folder" "$@"
    elif [ $# -gt 0 ]; then
        meson setup --reconfigure "$folder" "$@" >/dev/null
    fi
    meson compile -C "$folder"
}
