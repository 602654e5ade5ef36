# Sourced by the other scripts. `set_up [EXTRA]` installs whatever is missing and sets $venv.
# It writes only to standard error, so that a command's own output stays clean.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
# A sourced ROS gets a venv of its own, because the ROS wheels must never lie over it.
venv=$root/.venv${ROS_DISTRO:+-$ROS_DISTRO}

fail() {
    echo "tdbkt: $*" >&2
    exit 2
}

# Prints the path of this program's interpreter, if it is a Python that the ROS wheels are built for.
supported() {
    "$1" -c 'import sys; (3, 12) <= sys.version_info < (3, 15) or sys.exit(1); print(sys.executable)' 2>/dev/null
}

is_usable_venv() {
    [[ -x $1/bin/pip ]] && supported "$1/bin/python" >/dev/null
}

# Prints the path of this version of Python, installing it from conda-forge if it must.
python_of() {
    local prefix=$root/.venv-python$1 installer
    PYENV_VERSION=$1 supported "python$1" || supported "$prefix/bin/python" || {
        installer=$(type -P micromamba mamba conda | head -1)
        [[ -n $installer ]] || fail "Python $1 is needed: install it, or micromamba to fetch it"
        "$installer" create --yes --quiet --override-channels --channel conda-forge --prefix "$prefix" \
            "python=$1" >&2 && supported "$prefix/bin/python"
    }
}

choose_python() {
    if [[ -n ${PYTHON:-} ]]; then
        supported "$PYTHON" || fail "PYTHON must be Python 3.12 to 3.14"
    elif [[ -n ${ROS_DISTRO:-} ]]; then
        # ROS is built for the system's Python, whatever .python-version says.
        PYENV_VERSION=system supported python3 || fail "ROS $ROS_DISTRO must run on Python 3.12 to 3.14"
    else
        supported python3 || python_of "$(<"$root/.python-version")"
    fi
}

install_with_apt() {
    (($#)) || return 0
    command -v apt-get >/dev/null || fail "install your system's packages for: $*"
    echo "Installing system packages: $*"
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

install_system_packages() {
    local missing=() tool
    for tool in cmake make g++ espeak-ng; do
        command -v "$tool" >/dev/null || missing+=("$tool")
    done
    command -v aplay >/dev/null || command -v paplay >/dev/null || missing+=(alsa-utils)
    [[ $1 != test ]] || command -v chromium chromium-browser google-chrome >/dev/null || missing+=(chromium)
    [[ $1 != test ]] || command -v ip >/dev/null || missing+=(iproute2)
    install_with_apt "${missing[@]}"
}

make_venv() {
    local python missing=()
    python=$(choose_python)
    "$python" -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    [[ -f $("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ||
        missing+=(python3-dev)
    install_with_apt "${missing[@]}"
    "$python" -m venv --clear ${ROS_DISTRO:+--system-site-packages} "$venv"
}

install_python_packages() {
    local extras=$1 pins=()
    if [[ -n ${ROS_DISTRO:-} ]]; then
        extras=arm${extras:+,$extras}
        # ROS's compiled messages are tied to the numpy that they were built with.
        pins=("numpy==$("$(choose_python)" -c 'import numpy; print(numpy.__version__)')")
    else
        extras=ros${extras:+,$extras}
    fi
    echo "Installing Python packages into $venv"
    "$venv/bin/python" -m pip install --quiet --editable "$root${extras:+[$extras]}" "${pins[@]}"
}

set_up() {
    local extra=${1:-} wanted
    wanted=$(cksum "$root/pyproject.toml" "$root/setup.py")
    {
        flock 9
        install_system_packages "$extra"
        if [[ $(cat "$venv/installed$extra" 2>/dev/null) != "$wanted" ]]; then
            is_usable_venv "$venv" || make_venv
            install_python_packages "$extra"
            echo "$wanted" | tee "$venv/installed$extra" >"$venv/installed"
        fi
    } 9<"$root/pyproject.toml" >&2
}
