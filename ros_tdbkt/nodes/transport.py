"""Fits the shipped Fast DDS profile to one node. A user's own profile is left alone."""

import fcntl
import filecmp
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from xml.etree import ElementTree

from ros_tdbkt.files import SHARE

_JAZZY_VARIABLE, _VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
_SHARED_MEMORY = Path("/dev/shm")
_SEGMENT_OR_PORT = re.compile(r"fast(dds|rtps)_([0-9a-f]{16}|port\d+)")
_SMALL_SEGMENT_BYTES = 2**21
_NEW_SEGMENT_SEC = 5  # One this young may not be locked yet.
_PORT_BASE, _PORT_SHIFTS = 7400, 800
_DISCOVERY_OFFSETS = {"offsetd0": 0, "offsetd1": 10, "offsetd2": 1}


@contextmanager
def own_transport(sends_frames: bool) -> Iterator[None]:
    """Fast DDS reads the profile as the process makes its first node."""
    free_abandoned_memory()
    with NamedTemporaryFile(dir=_SHARED_MEMORY, buffering=0) as file:  # The disk may be full.
        if _is_shipped(named := Path(os.environ.get(_VARIABLE, ""))):
            file.write(own_profile(named, os.getpid(), sends_frames))
            os.environ[_VARIABLE] = os.environ[_JAZZY_VARIABLE] = file.name
        _name_one_profile()
        yield


def _name_one_profile() -> None:
    """Fast DDS 3 renamed the variable that Jazzy reads, and prints errors when both name the same file."""
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    if _VARIABLE in os.environ and any(Path(prefix, "lib", "libfastdds.so").exists() for prefix in prefixes):
        os.environ.pop(_JAZZY_VARIABLE, None)


def _is_shipped(profile: Path) -> bool:
    """By its content, since colcon installs a second copy beside the launch files."""
    shipped = (SHARE / "config").glob("fastdds*.xml")
    return profile.is_file() and any(filecmp.cmp(profile, each, shallow=False) for each in shipped)


def own_profile(shipped: Path, process_id: int, sends_frames: bool) -> bytes:
    """Data ports that are this process's own, and the standard ports for discovery.

    Fast DDS would hand a restarted node the ports of the one that died. Its peers are still resetting those
    in shared memory, and can remove the new node's with them, which leaves it deaf for good.
    """
    profiles = ElementTree.parse(shipped).getroot()
    for element in profiles.iter():
        element.tag = element.tag.rpartition("}")[2]
    ports = ElementTree.SubElement(next(profiles.iter("rtps")), "port")
    shift = 2 * (1 + process_id % _PORT_SHIFTS)
    ElementTree.SubElement(ports, "portBase").text = str(_PORT_BASE - shift)
    for name, standard in _DISCOVERY_OFFSETS.items():
        ElementTree.SubElement(ports, name).text = str(standard + shift)
    if not sends_frames:  # A segment holds only what its node sends.
        next(profiles.iter("segment_size")).text = str(_SMALL_SEGMENT_BYTES)
    return ElementTree.tostring(profiles)


def free_abandoned_memory() -> None:
    """A killed node leaves its segment and ports behind. A living one holds the lock beside each."""
    for path in filter(lambda path: _SEGMENT_OR_PORT.fullmatch(path.name), _SHARED_MEMORY.iterdir()):
        with suppress(OSError):
            made, shared = path.stat(), Path(f"{path}_sl").exists()
            if shared or made.st_uid != os.getuid() or time.time() - made.st_mtime < _NEW_SEGMENT_SEC:
                continue
            with Path(f"{path}_el").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for left in (path, path.with_name(f"sem.{path.name}_mutex"), Path(lock.name)):
                    left.unlink(missing_ok=True)
