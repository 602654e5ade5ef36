# Sourced by the other scripts. `set_up [EXTRA]` installs whatever is missing and sets $venv.
# It writes only to standard error, so that a command's own output stays clean.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
python=${PYTHON:-python3}
# A sourced ROS gets a venv of its own, because the ROS wheels must never lie over it.
venv=$root/.venv${ROS_DISTRO:+-$ROS_DISTRO}

fail() {
    echo "tdbkt: $*" >&2
    exit 2
}

install_system_packages() {
    local missing=() tool
    for tool in cmake make g++ espeak-ng; do
        command -v "$tool" >/dev/null || missing+=("$tool")
    done
    command -v aplay >/dev/null || command -v paplay >/dev/null || missing+=(alsa-utils)
    [[ $1 != test ]] || command -v chromium chromium-browser google-chrome >/dev/null || missing+=(chromium)
    [[ $1 != test ]] || command -v ip >/dev/null || missing+=(iproute2)
    if [[ ! -d $venv ]]; then
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
            fail "Python 3.11 or later is needed; set PYTHON to one"
        "$python" -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
        [[ -f $("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ||
            missing+=(python3-dev)
    fi
    ((${#missing[@]})) || return 0
    command -v apt-get >/dev/null || fail "install your system's packages for: ${missing[*]}"
    echo "Installing system packages: ${missing[*]}"
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_python_packages() {
    local extras=$1 options=() pins=()
    if [[ -n ${ROS_DISTRO:-} ]]; then
        extras=arm${extras:+,$extras}
        options=(--system-site-packages)
        # ROS's compiled messages are tied to the numpy that they were built with.
        pins=("numpy==$("$python" -c 'import numpy; print(numpy.__version__)')")
    else
        extras=ros${extras:+,$extras}
    fi
    echo "Installing Python packages into $venv"
    [[ -x $venv/bin/pip ]] || "$python" -m venv "${options[@]}" "$venv"
    "$venv/bin/python" -m pip install --quiet --editable "$root${extras:+[$extras]}" "${pins[@]}"
}

set_up() {
    local extra=${1:-} wanted
    wanted=$(cksum "$root/pyproject.toml" "$root/setup.py")
    {
        flock 9
        install_system_packages "$extra"
        if [[ $(cat "$venv/installed$extra" 2>/dev/null) != "$wanted" ]]; then
            install_python_packages "$extra"
            echo "$wanted" | tee "$venv/installed$extra" >"$venv/installed"
        fi
    } 9<"$root/pyproject.toml" >&2
}
