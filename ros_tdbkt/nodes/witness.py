"""What the tutor records besides its own work: the other nodes' faults, and pictures if a study asks."""

from collections.abc import Callable
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.serialization import deserialize_message

from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes.base import NEWEST_FRAME, QUEUED
from ros_tdbkt.nodes.convert import colour_topic

_PASSING = ("caller", "finish_button")


def own_reports(node: Node, reports: DiagnosticArray) -> list[tuple[str, str, str]]:
    """The name, the process and the trouble of each node of this bench."""
    return [
        (name, status.hardware_id, "" if status.level == DiagnosticStatus.OK else status.message)
        for status in reports.status
        for namespace, _, name in [status.name.rpartition("/")]
        if status.name.startswith("/")
        and namespace == node.get_namespace().rstrip("/")
        and name not in _PASSING
    ]


class FaultWatch:
    def __init__(self, node: Node, on_fault: Callable[[str, str], bool]) -> None:
        """`on_fault` hears of each change, until it answers that it has taken it."""
        self._node, self._on_fault = node, on_fault
        self._known: dict[str, tuple[str, str]] = {}
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_reports, QUEUED)

    def _on_reports(self, reports: DiagnosticArray) -> None:
        for name, process, trouble in own_reports(self._node, reports):
            old_process, old_trouble = self._known.get(name, (process, ""))
            if process != old_process:
                trouble = "was restarted"
            if trouble == old_trouble or self._on_fault(name, trouble):
                self._known[name] = process, trouble


class Album:
    def __init__(self, node: Node, folder: Path, compressed: bool) -> None:
        self._folder, self._frame, self.trouble = folder, b"", ""
        self._kind, topic = colour_topic(compressed)
        # Raw, since few frames are ever looked at.
        node.create_subscription(self._kind, topic, self._on_frame, NEWEST_FRAME, raw=True)

    def keep(self, time: float) -> None:
        from ros_tdbkt.nodes.images import picture_from_ros
        from ros_tdbkt.vision.images import write_image

        if self._frame:
            try:
                write_image(
                    self._folder / f"{time:09.2f}.jpg",
                    picture_from_ros(deserialize_message(self._frame, self._kind)),
                )
                self.trouble = ""
            except InputError as error:
                self.trouble = f"a picture was not kept: {error}"

    def _on_frame(self, frame: bytes) -> None:
        self._frame = frame
