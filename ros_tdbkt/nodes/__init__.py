"""Thin rclpy shells around the library. Nothing else imports ROS."""

import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path

from ros_tdbkt.errors import InputError


def main(name: str) -> None:
    """Runs one node until it is done or asked to stop. Bad input exits 2."""
    # A flag, not an exception, so that a signal never lands in the middle of a log write.
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())

    _name_one_dds_profile()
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
        sys.exit(2)
    finally:
        rclpy.shutdown()


def _name_one_dds_profile() -> None:
    """Fast DDS 3 renamed the variable that Jazzy reads, and prints errors when both name the same file."""
    old, new = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    if new in os.environ and any(Path(prefix, "lib", "libfastdds.so").exists() for prefix in prefixes):
        os.environ.pop(old, None)
