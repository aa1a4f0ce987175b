# Sourced by the other tools: goes to the project's root, and defines how they get what they need.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Installs those of the named Debian packages that are missing. Without apt it can only list them.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. If the next step fails, install what your system has for: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. Run as root: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with apt: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Makes a virtual environment hold the packages of a file: by default .venv, and tools/requirements.txt.
need_python() {
    local venv=${1-.venv} requirements=${2-tools/requirements.txt}
    cmp --silent "$requirements" "$venv/requirements.txt" && return
    need_packages python3-venv
    echo "Installing $requirements into $venv" >&2
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$requirements"
    cp "$requirements" "$venv/requirements.txt"
}
