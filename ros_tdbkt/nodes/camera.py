"""Publishes a photo or a video file as a camera would.

Publishes `camera/image_raw`. Subscribes to `session`, so that a video starts when the session does.
"""

from pathlib import Path

import cv2
from sensor_msgs.msg import Image

from ros_tdbkt.devices.footage import Video
from ros_tdbkt.errors import InputError
from ros_tdbkt.msg import SessionState
from ros_tdbkt.nodes import convert
from ros_tdbkt.nodes.base import LATCHED, NEWEST_FRAME, BenchNode
from ros_tdbkt.vision.images import read_image

FRAME_SEC = 0.1


class Camera(BenchNode):
    def set_up(self) -> None:
        source = self.parameter("source", "", "A photo or video file. If empty, nothing is published.")
        self._video: Video | None = None
        self._started_ns: int | None = None
        if not source:
            return
        path = Path(source).expanduser()
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        if cv2.haveImageReader(str(path)):
            self._photo = read_image(path)
        else:
            self._video = Video(path)
        self._images = self.create_publisher(Image, "camera/image_raw", NEWEST_FRAME)
        self.create_subscription(SessionState, "session", self._on_session, LATCHED)
        self.create_timer(FRAME_SEC, self._publish)

    def trouble(self) -> str:
        return "the video has ended; showing its last frame" if self._video and self._video.ended else ""

    def _on_session(self, state: SessionState) -> None:
        if self._started_ns is None and state.phase == SessionState.RUNNING:
            self._started_ns = self.now_ns()

    def _publish(self) -> None:
        now_ns = self.now_ns()
        played_sec = 0.0 if self._started_ns is None else (now_ns - self._started_ns) / convert.NS
        frame = self._video.frame_at(played_sec) if self._video else self._photo
        self._images.publish(convert.image_to_ros(frame, convert.stamp_to_ros(now_ns)))
