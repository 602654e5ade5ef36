"""Publishes an Azure Kinect, a webcam, or a photo or video file.

Publishes `camera/image_raw`, and `camera/depth` where there is depth. Subscribes to `session`, so that a
video starts when the session does.
"""

from pathlib import Path

from msgspec.structs import replace
from sensor_msgs.msg import Image

from ros_tdbkt.devices.cameras import Feed, live_camera
from ros_tdbkt.devices.footage import Footage
from ros_tdbkt.devices.frames import Frame
from ros_tdbkt.errors import InputError
from ros_tdbkt.msg import ArmState, SessionState
from ros_tdbkt.nodes import convert, images
from ros_tdbkt.nodes.base import LATCHED, NEWEST_FRAME, BenchNode
from ros_tdbkt.tutor.config import config_files, load_bench

MOST_FRAMES_A_SEC = 30


class Camera(BenchNode):
    def set_up(self) -> None:
        settings = load_bench(config_files(self.config_directory())).camera
        source = self.parameter("source", "", "kinect, webcam, or a file; if empty, the one in bench.yaml.")
        settings = replace(settings, source=source or settings.source)
        self._feed: Feed | None = None
        self._lacks_depth, self._is_kinect = False, settings.source.strip().lower().startswith("kinect")
        if not settings.source:
            return
        self._colour = self.create_publisher(Image, "camera/image_raw", NEWEST_FRAME)
        self._depth = self.create_publisher(Image, "camera/depth", NEWEST_FRAME)
        if opener := live_camera(settings):
            self._feed = Feed(opener, self._publish)
            return
        self._file = settings.source
        self._refuse_arm(bool(self.parameter("arm", "", "The arm's address, if there is one.")))
        # An arm on another machine is not known until it is enabled.
        self.create_subscription(ArmState, "arm/state", lambda arm: self._refuse_arm(arm.enabled), LATCHED)
        self._footage = Footage(Path(settings.source).expanduser())
        self._started_ns: int | None = None
        self.create_subscription(SessionState, "session", self._on_session, LATCHED)
        self.create_timer(1 / min(max(self._footage.rate, 10), MOST_FRAMES_A_SEC), self._play)

    def trouble(self) -> str:
        if self._feed is None:
            return ""
        return self._feed.trouble or (
            "the Kinect gives no depth; it needs a display" if self._lacks_depth else ""
        )

    def close(self) -> None:
        if self._feed:
            self._feed.close()
        super().close()

    def _refuse_arm(self, present: bool) -> None:
        if present:
            raise InputError(
                f"{self._file}: a file cannot watch the hand-over spot; with robot_ip, use a live camera"
            )

    def _on_session(self, state: SessionState) -> None:
        if self._started_ns is None and state.phase == SessionState.RUNNING:
            self._started_ns = self.now_ns()

    def _play(self) -> None:
        played_ns = 0 if self._started_ns is None else self.now_ns() - self._started_ns
        self._publish(self._footage.frame_at(played_ns / convert.NS))

    def _publish(self, frame: Frame) -> None:
        stamp = convert.stamp_to_ros(self.now_ns())
        self._lacks_depth = self._is_kinect and frame.depth_mm is None
        if frame.depth_mm is not None:
            self._depth.publish(images.image_to_ros(frame.depth_mm, stamp))
        self._colour.publish(images.image_to_ros(frame.colour, stamp))
