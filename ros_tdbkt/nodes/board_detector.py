"""Reads the board from camera images.

Subscribes to `camera/image_raw` (or its `/compressed`), `camera/depth`, `joint_states` and `arm_out`.
Publishes `board`, once for each frame that it reads, and `board/overlay`. Serves `calibrate`.
"""

import time
from collections import deque
from contextlib import suppress

import numpy as np
from msgspec.structs import replace
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Bool, Header

from ros_tdbkt import msg
from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.kinematics import JOINT_NAMES
from ros_tdbkt.devices.bench import View
from ros_tdbkt.errors import InputError
from ros_tdbkt.launching.memory import recall, remember
from ros_tdbkt.nodes import convert, images
from ros_tdbkt.nodes.base import LATCHED, NEWEST_FRAME, QUEUED, BenchNode
from ros_tdbkt.srv import Command
from ros_tdbkt.tutor.config import SHIPPED, config_files, load_bench, update_bench
from ros_tdbkt.vision.calibration import calibrate
from ros_tdbkt.vision.detector import Reading
from ros_tdbkt.vision.enrolment.store import load_correction
from ros_tdbkt.vision.grid import (
    as_corners,
    checked_corners,
    format_corners,
    parse_corners,
    parse_points,
    parse_spot,
    parse_strip,
    size_of,
)
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.outline import NO_ARM
from ros_tdbkt.vision.overlay import draw_overlay
from ros_tdbkt.vision.watcher import Watcher

SILENT_SEC = 5.0
DEPTH_LAG_SEC, ARM_LAG_SEC = 0.2, 0.15
POSES_KEPT = 50
OVERLAY_SEC = 0.2


class BoardDetector(BenchNode):
    def set_up(self) -> None:
        self._directory = self.bench_directory()
        bench = load_bench(config_files(self._directory))
        corners = self.parameter("corners", "", "Pixels of pegs A1, A10, G10 and G1; if empty, bench.yaml's.")
        self._watch(replace(bench.view, corners=recall("corners") or corners or bench.view.corners))
        self._picture: Array | None = None
        self._drawn_at = 0.0
        self._overlays = self.create_publisher(CompressedImage, "board/overlay", NEWEST_FRAME)
        self.create_service(Command, "calibrate", self._calibrate)
        self._latest: msg.Board | None = None
        self._depth: Array | None = None
        self._depth_ns, self._depth_fault = 0, ""
        self._arm_out, self._fault, self._frame_at = False, "", time.monotonic()
        self._boards = self.create_publisher(msg.Board, "board", QUEUED)
        # First, so that depth is taken before the colour image that came with it.
        self.create_subscription(Image, "camera/depth", self._on_depth, NEWEST_FRAME)
        kind, topic = convert.colour_topic(bench.camera.compressed)
        self._images = self.create_subscription(kind, topic, self._on_image, NEWEST_FRAME)
        self._poses: deque[tuple[int, tuple[float, ...]]] = deque(maxlen=POSES_KEPT)
        # With no poses taught, there is no telling where the arm is in the picture.
        with suppress(InputError):
            self._cell = Cell(bench)
            self.create_subscription(JointState, "joint_states", self._on_joints, QUEUED)
        self.create_subscription(Bool, "arm_out", self._on_arm, LATCHED)

    def trouble(self) -> str:
        silent = time.monotonic() - self._frame_at > SILENT_SEC
        return (
            f"no new images are arriving on {self._images.topic_name}"
            if silent
            else self._fault or self._depth_fault
        )

    def _on_depth(self, depth: Image) -> None:
        try:
            self._depth, self._depth_ns, self._depth_fault = images.depth_from_ros(depth), self.now_ns(), ""
        except InputError as error:
            self._depth_fault = str(error)

    def _on_arm(self, out: Bool) -> None:
        self._arm_out = out.data

    def _on_joints(self, state: JointState) -> None:
        named = dict(zip(state.name, state.position, strict=False))
        if np.isfinite(joints := [named.get(name, np.nan) for name in JOINT_NAMES]).all():
            self._poses.append((convert.stamp_from_ros(state.header.stamp), tuple(joints)))

    def _outline(self, stamp_ns: int) -> Array:
        """Over the moment of the frame, which is not known exactly, or else where the arm was last."""
        if not self._poses:
            return NO_ARM
        near = [joints for at, joints in self._poses if abs(at - stamp_ns) <= ARM_LAG_SEC * convert.NS]
        near = near or [self._poses[-1][1]]
        return self._cell.outline(sorted({*near[::3], near[-1]}))

    def _on_image(self, image: Image | CompressedImage) -> None:
        stamp_ns = convert.stamp_from_ros(image.header.stamp)
        # A frame sent twice is still one look at the board. A driver that sets no stamps sends no repeats.
        if not (stamp_ns and self._latest and self._latest.header.stamp == image.header.stamp):
            self._frame_at = time.monotonic()
            try:
                colour = self._colour(image)
                if colour is None:
                    return
                time_sec = (stamp_ns or self.now_ns()) / convert.NS
                depth = self._depth if self.now_ns() - self._depth_ns < DEPTH_LAG_SEC * convert.NS else None
                arm = self._outline(stamp_ns)
                sight = self._watcher.watch(colour, time_sec, depth, self._arm_out and not len(arm), arm)
            except InputError as error:
                if self._latest is None:
                    raise  # The camera or the corners are set up wrongly.
                self._fault = str(error)
                return
            self._latest, self._fault = convert.sight_to_ros(sight, image.header), sight.trouble
            self._boards.publish(self._latest)
            self._picture = colour
            self._draw(colour, sight.reading, image.header)
        else:
            self._boards.publish(self._latest)

    def _colour(self, image: Image | CompressedImage) -> Array | None:
        try:
            return images.picture_from_ros(image)
        except InputError as error:
            if isinstance(image, Image):
                raise
            self._fault = str(error)  # Cameras do send the odd broken JPEG, even as their first.
            return None

    def _watch(self, view: View) -> None:
        self._view, grid = view, parse_corners(view.corners) if view.corners else None
        self._watcher = Watcher(
            grid, parse_strip(view.strip), parse_spot(view.spot), load_correction(self._directory), view.size
        )

    def _draw(self, picture: Array, reading: Reading, header: Header) -> None:
        if time.monotonic() - self._drawn_at > OVERLAY_SEC and self._overlays.get_subscription_count():
            self._drawn_at, corners = time.monotonic(), self._watcher.corners
            self._overlays.publish(
                images.preview_to_ros(draw_overlay(picture, corners, reading) if corners else picture, header)
            )

    def _calibrate(self, request: Command.Request, response: Command.Response) -> Command.Response:
        try:
            if self._picture is None:
                raise InputError("no picture has come from the camera")
            clicked = np.multiply(
                parse_points(request.text, 4, "corners", "as fractions"), self._picture.shape[1::-1]
            )
            given = checked_corners(as_corners(clicked))
            corners = format_corners(calibrate(self._picture, given, parse_spot(self._view.spot)).corners)
            response.reason = f"the corners are {corners}"
            if self._directory and not self._directory.resolve().is_relative_to(SHIPPED.resolve()):
                saved = update_bench(
                    self._directory, view={"corners": corners, "size": size_of(self._picture)}
                )
                response.reason += f", saved in {saved.name}"
            self._watch(replace(self._view, corners=corners))
            remember("corners", corners)
            response.accepted = True
        except InputError as error:
            response.reason = str(error)
        return response
