"""Thin rclpy shells around the library. Nothing else imports ROS."""

import signal
import sys
import threading
from importlib import import_module

from ros_tdbkt.errors import InputError
from ros_tdbkt.launching.memory import end_launch, recall, remember
from ros_tdbkt.nodes.transport import own_transport

_MOST_CRASHES = 5  # Of one node, by its own errors.
_CAMERAS = ("camera", "simulated_user")


def main(name: str) -> None:
    """Runs one node until it is done or asked to stop. Bad input exits 2."""
    # A flag, not an exception, so that a signal never lands in the middle of a log write.
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())

    import rclpy
    from rclpy.signals import SignalHandlerOptions

    node_class = getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        with own_transport(sends_frames=name in _CAMERAS):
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
