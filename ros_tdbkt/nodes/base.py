"""What the nodes share: described parameters, diagnostics and a loop that can be stopped."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import cast

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import InvalidParameterTypeException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.task import Future
from rclpy.timer import Timer

from ros_tdbkt.errors import InputError

POLL_SEC = 0.02

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
RECENT = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
QUEUED = QoSProfile(depth=100)
# Sensor-data QoS with room for one frame, so that a slow reader skips instead of lagging.
NEWEST_FRAME = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class BenchNode(Node):
    def __init__(self, name: str, stop: threading.Event) -> None:
        super().__init__(name)
        self.stop = stop
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", QUEUED)
        self._last_trouble = ""
        self.every(1.0, self._report_health)
        self._waits: dict[Future, Callable[[], bool]] = {}
        self._poller = self.every(POLL_SEC, self._poll)
        self.set_up()

    def set_up(self) -> None:
        raise NotImplementedError

    def trouble(self) -> str:
        """What is wrong, if anything, for `/diagnostics`."""
        return ""

    def run(self) -> None:
        self.spin_until(lambda: False)

    def close(self) -> None:
        self._executor.shutdown(timeout_sec=0)  # Nothing would resume a callback that awaits `until`.
        self.destroy_node()

    def spin_until(self, condition: Callable[[], bool], timeout_sec: float = float("inf")) -> bool:
        """Returns False on a timeout, and True once the condition holds or the node is asked to stop."""
        deadline = time.monotonic() + timeout_sec
        while not (self.stop.is_set() or condition()):
            if (left_sec := deadline - time.monotonic()) <= 0:
                return False
            self._executor.spin_once(timeout_sec=min(left_sec, 0.2))
        return True

    def until(self, condition: Callable[[], bool]) -> Future:
        """For a callback to await, while the node's other callbacks go on."""
        future = Future(executor=self._executor)
        self._waits[future] = condition
        self._poller.reset()
        return future

    def every(self, period_sec: float, callback: Callable[[], None]) -> Timer:
        """A timer on real time, which runs while simulated time stands still."""
        return self.create_timer(period_sec, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def parameter[T: (str, int, float, bool)](self, name: str, default: T, description: str) -> T:
        if self.has_parameter(name):
            return cast(T, self.get_parameter(name).value)
        try:
            descriptor = ParameterDescriptor(description=description, read_only=True)
            value: T = self.declare_parameter(name, default, descriptor).value
        except InvalidParameterTypeException:
            raise InputError(f"the parameter {name} must be of type {type(default).__name__}") from None
        return value

    def config_directory(self) -> Path | None:
        directory = self.parameter("config", "", "A directory of YAML files that replace the shipped ones.")
        return Path(directory).expanduser() if directory else None

    def bench_directory(self) -> Path | None:
        directory = self.parameter("bench", "", "A directory whose bench.yaml replaces that of `config`.")
        return Path(directory).expanduser() if directory else self.config_directory()

    def seed(self) -> int:
        if (seed := self.parameter("seed", 0, "The seed of this node's random choices.")) < 0:
            raise InputError(f"seed is {seed} but must not be negative")
        return seed

    def now_ns(self) -> int:
        return int(self.get_clock().now().nanoseconds)

    def _poll(self) -> None:
        for future in [future for future, condition in self._waits.items() if condition()]:
            del self._waits[future]
            future.set_result(None)
        if not self._waits:
            self._poller.cancel()

    def _report_health(self) -> None:
        trouble = self.trouble()
        if trouble and trouble != self._last_trouble:
            self.get_logger().warning(trouble)
        self._last_trouble = trouble
        level = DiagnosticStatus.WARN if trouble else DiagnosticStatus.OK
        report = DiagnosticArray()
        report.header.stamp = self.get_clock().now().to_msg()
        report.status = [
            DiagnosticStatus(
                level=level,
                name=self.get_fully_qualified_name(),
                message=trouble or "ok",
                hardware_id=f"process {os.getpid()}",
            )
        ]
        self._diagnostics.publish(report)


def show(lines: list[str]) -> None:
    """A closed terminal or pipe must not end a session."""
    with suppress(OSError):
        os.write(sys.stdout.fileno(), "".join(f"{line}\n" for line in lines).encode())
