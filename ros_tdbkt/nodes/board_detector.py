"""Reads the board from camera images.

Subscribes to `camera/image_raw`. Publishes `board`, once for each frame that it reads.
"""

import time

from sensor_msgs.msg import Image

from ros_tdbkt import msg
from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes import convert
from ros_tdbkt.nodes.base import NEWEST_FRAME, QUEUED, BenchNode
from ros_tdbkt.vision.detector import Detector
from ros_tdbkt.vision.grid import parse_corners
from ros_tdbkt.vision.tracker import Tracker

SILENT_SEC = 10.0


class BoardDetector(BenchNode):
    def set_up(self) -> None:
        corners = self.parameter("corners", "", "Pixels of pegs A1, A10, G10 and G1: 'X,Y X,Y X,Y X,Y'.")
        self._detector, self._tracker = Detector(parse_corners(corners)), Tracker()
        self._latest: msg.Board | None = None
        self._frame_at = time.monotonic()
        self._fault = ""
        self._boards = self.create_publisher(msg.Board, "board", QUEUED)
        self.create_subscription(Image, "camera/image_raw", self._on_image, NEWEST_FRAME)

    def trouble(self) -> str:
        silent = time.monotonic() - self._frame_at > SILENT_SEC
        return "no images are arriving on camera/image_raw" if silent else self._fault

    def _on_image(self, image: Image) -> None:
        self._frame_at = time.monotonic()
        stamp_ns = convert.stamp_from_ros(image.header.stamp)
        # A frame sent twice is still one look at the board. A driver that sets no stamps sends no repeats.
        if not (stamp_ns and self._latest and self._latest.header.stamp == image.header.stamp):
            try:
                reading = self._detector.read(convert.image_from_ros(image))
            except InputError as error:
                if self._latest is None:
                    raise  # The camera or the corners are set up wrongly.
                self._fault = str(error)
                return
            reading = self._tracker.update(reading, (stamp_ns or self.now_ns()) / convert.NS)
            self._latest = convert.board_to_ros(reading.board, reading.hand, reading.hidden, image.header)
            self._fault = ""
        self._boards.publish(self._latest)
