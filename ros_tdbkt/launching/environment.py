"""The environment in which the nodes run, with the package's messages built on first use."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import CACHE, PACKAGE, SHARE

BUILD_INPUTS = ("CMakeLists.txt", "package.xml", "msg/*", "srv/*", "action/*")


def ros_environment() -> dict[str, str]:
    rclpy = find_spec("rclpy")
    if rclpy is None:
        raise InputError('ROS 2 is not available: source a ROS installation, or run pip install ".[ros]"')
    env = dict(os.environ)
    # The nodes start with `env python3`, which must be this Python.
    _prepend(env, "PATH", Path(sys.executable).parent)
    env.setdefault("AMENT_PREFIX_PATH", sys.prefix)
    env.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    if not (PACKAGE / "msg").is_dir():  # colcon installs the messages beside the source.
        prefix = _built_interfaces(env, str(rclpy.origin))
        _prepend(env, "AMENT_PREFIX_PATH", prefix)
        _prepend(env, "LD_LIBRARY_PATH", prefix / "lib")
        _prepend(env, "PYTHONPATH", prefix / "python")
    if PACKAGE.parent == SHARE:  # An editable install alone would lose to the generated directory.
        _prepend(env, "PYTHONPATH", SHARE)
    return env


def _prepend(env: dict[str, str], name: str, path: Path) -> None:
    others = [entry for entry in env.get(name, "").split(os.pathsep) if entry not in ("", str(path))]
    env[name] = os.pathsep.join([str(path), *others])


def _built_interfaces(env: dict[str, str], ros: str) -> Path:
    digest = hashlib.sha256(f"{sys.version} {ros} {Path(ros).stat().st_mtime_ns}".encode())
    for path in (path for pattern in BUILD_INPUTS for path in sorted(SHARE.glob(pattern))):
        digest.update(path.name.encode() + path.read_bytes())
    prefix = CACHE / digest.hexdigest()[:16]
    CACHE.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            _build(prefix, env)
            (prefix / "complete").touch()
    return prefix


def _build(prefix: Path, env: dict[str, str]) -> None:
    if absent := [tool for tool in ("cmake", "make", "c++") if not shutil.which(tool, path=env["PATH"])]:
        raise InputError(
            f"building the ROS messages needs {' and '.join(absent)}; install cmake, make and g++"
        )
    print("Building the ROS messages, once (about a minute)...", file=sys.stderr, flush=True)
    options = {
        "CMAKE_INSTALL_PREFIX": prefix,
        "CMAKE_PREFIX_PATH": env["AMENT_PREFIX_PATH"].replace(os.pathsep, ";"),
        "Python3_EXECUTABLE": sys.executable,
        "PYTHON_INSTALL_DIR": "python",
        "INSTALL_SOURCE": "OFF",
        "BUILD_TESTING": "OFF",
    }
    log = prefix.with_suffix(".log")
    with TemporaryDirectory() as build, log.open("w") as output:
        for command in (
            [
                "cmake",
                "-S",
                str(SHARE),
                "-B",
                build,
                *(f"-D{name}={value}" for name, value in options.items()),
            ],
            ["cmake", "--build", build, "--target", "install", "--parallel", str(os.cpu_count() or 1)],
        ):
            if subprocess.run(command, env=env, stdout=output, stderr=output, check=False).returncode:
                raise InputError(f"the ROS messages did not build; see {log}")
    # Without its __init__ the generated directory extends the package instead of hiding it.
    (prefix / "python" / "ros_tdbkt" / "__init__.py").unlink()
