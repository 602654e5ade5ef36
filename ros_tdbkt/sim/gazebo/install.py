"""Installs Gazebo from conda-forge, and gives the commands that run in it."""

import fcntl
import os
import shutil
import subprocess
import sys
import uuid

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import CACHE

PREFIX = CACHE / "gazebo-10"
WINDOW_PROGRAM = PREFIX / "libexec/gz/sim10/gz-sim-gui-client"  # `gz sim -g` would fork it, out of reach.
# Gazebo has a Python of its own, which the solver picks to suit these builds.
_PACKAGES = ("gz-sim=10", "gz-transport-python", "gz-msgs-python")
_COMPLETE = PREFIX / "complete"
_INSTALLERS = ("micromamba", "mamba", "conda")
_KEPT = ("HOME", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME")
_ACTIVATED = 'for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script"; done; exec "$@"'


def install_gazebo() -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with PREFIX.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _COMPLETE.exists():
            return
        if (installer := next(filter(None, map(shutil.which, _INSTALLERS)), None)) is None:
            raise InputError(f"installing Gazebo needs one of {', '.join(_INSTALLERS)} on the PATH")
        print(f"Installing Gazebo into {PREFIX}, once (3 GB)...", file=sys.stderr, flush=True)
        shutil.rmtree(PREFIX, ignore_errors=True)
        options = (
            "--yes",
            "--quiet",
            "--override-channels",
            "--channel",
            "conda-forge",
            "--prefix",
            str(PREFIX),
        )
        if subprocess.run(
            [installer, "create", *options, *_PACKAGES], stdout=sys.stderr, check=False
        ).returncode:
            raise InputError("Gazebo did not install; see above")
        _COMPLETE.touch()


def gazebo_environment() -> dict[str, str]:
    """On loopback, in a partition of its own, and without the ROS libraries, which crash it."""
    if not _COMPLETE.exists():
        raise InputError("Gazebo is not installed; run `tdbkt demo --gazebo` once")
    return {name: os.environ[name] for name in _KEPT if name in os.environ} | {
        "CONDA_PREFIX": str(PREFIX),
        "PATH": os.pathsep.join([str(PREFIX / "bin"), os.defpath]),
        "GZ_IP": "127.0.0.1",
        "GZ_PARTITION": uuid.uuid4().hex,
    }


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def activated(*command: object) -> list[str]:
    """It ends with its parent, however that dies."""
    return ["setpriv", "--pdeathsig", "KILL", "bash", "-c", _ACTIVATED, "bash", *map(str, command)]
