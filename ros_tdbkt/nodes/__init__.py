"""Thin rclpy shells around the library. Nothing else imports ROS."""

import fcntl
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from ros_tdbkt.errors import InputError
from ros_tdbkt.launching.memory import end_launch, recall, remember

_MOST_CRASHES = 5  # Of one node, by its own errors.
_NEW_SEGMENT_SEC = 5  # One this young may not be locked yet.


def main(name: str) -> None:
    """Runs one node until it is done or asked to stop. Bad input exits 2."""
    # A flag, not an exception, so that a signal never lands in the middle of a log write.
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())

    _name_one_dds_profile()
    _free_abandoned_segments()
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    node_class = getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = node_class(name, stop)
        try:
            node.run()
        finally:
            node.close()
    except InputError as error:
        print(f"{name}: {error}", file=sys.stderr)
        end_launch(2)  # Starting again cannot help.
        sys.exit(2)
    except Exception:
        remember(f"{name}.crashes", crashes := recall(f"{name}.crashes") + "x")
        if len(crashes) >= _MOST_CRASHES:
            end_launch(1)
        raise
    finally:
        rclpy.shutdown()


def _name_one_dds_profile() -> None:
    """Fast DDS 3 renamed the variable that Jazzy reads, and prints errors when both name the same file."""
    old, new = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    if new in os.environ and any(Path(prefix, "lib", "libfastdds.so").exists() for prefix in prefixes):
        os.environ.pop(old, None)


def _free_abandoned_segments() -> None:
    """A killed node leaves 32 MB of shared memory behind. A living one holds the lock beside its segment."""
    for lock in Path("/dev/shm").glob(f"fast*_{'[0-9a-f]' * 16}_el"):
        with suppress(OSError), lock.open() as file:
            if (made := lock.stat()).st_uid == os.getuid() and time.time() - made.st_mtime > _NEW_SEGMENT_SEC:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                lock.with_name(lock.name.removesuffix("_el")).unlink(missing_ok=True)
                lock.unlink()
