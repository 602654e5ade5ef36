"""The simulated learner's overhead camera."""

import zlib
from dataclasses import replace

import cv2
import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, Board, Part
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.grid import PITCH_M, Corners, pitch_px
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.base import Base, draw_base
from ros_tdbkt.vision.render.canvas import Canvas
from ros_tdbkt.vision.render.finish import Finish
from ros_tdbkt.vision.render.hands import Hand, hand_layer, lay_over, skin_tone
from ros_tdbkt.vision.render.parts import draw_parts
from ros_tdbkt.vision.render.textures import wood

SIZE = 960, 720
CORNERS: Corners = ((120.0, 110.0), (840.0, 110.0), (840.0, 590.0), (120.0, 590.0))
SHOULDER = 7.5, 17  # The learner's, as a column and a row.

_HEIGHT_PITCHES = 28
_HAND_SHRINK = 2
_NOISE_LEVELS = 5
_NOISE_SHIFTS = 256
OAK = np.array([150, 188, 218])
CLEAR_BASE = Base(
    np.array([244, 236, 232]), 0.55, rim=np.array([165, 150, 150]), peg=np.array([200, 178, 172])
)
_SLEEVES = np.array([(120, 80, 50), (70, 60, 140), (90, 110, 70), (95, 90, 90)])


def empty_bench(rng: np.random.Generator, corners: Corners, size: tuple[int, int]) -> Canvas:
    pitch = pitch_px(corners)
    x, y = (np.divide(size, 2) - corners[0]) / pitch
    bench = Canvas(wood(rng, size[::-1], OAK), pitch, corners[0], eye=(x, y, _HEIGHT_PITCHES))
    draw_base(bench, CLEAR_BASE, rng)
    return bench


class VirtualCamera:
    """One bench and one learner. The seed picks the wood grain, the learner's looks and the sensor noise."""

    def __init__(
        self, rng: np.random.Generator, corners: Corners = CORNERS, size: tuple[int, int] = SIZE
    ) -> None:
        """The camera looks straight down, with the base upright in its picture."""
        self._rng, self._size = rng, size
        self._bench = empty_bench(rng, corners, size)
        self._hand = Hand(skin_tone(rng.random()), rng.choice(_SLEEVES), size=1.1)
        self._noise = rng.integers(_NOISE_LEVELS, size=self._bench.image.size + _NOISE_SHIFTS, dtype=np.uint8)
        self.table_depth_mm = np.full(
            (size[1] // 8, size[0] // 8), 1000 * PITCH_M * _HEIGHT_PITCHES, np.uint16
        )
        self._board = Board(())
        self._hand_at: str | None = None
        self._built = self._scene = self._bench.image

    def capture(self, board: Board, hand_at: str | None = None) -> Array:
        """A BGR frame. The learner's fingertip is on the peg `hand_at`."""
        if hand_at is not None and hand_at not in POSITIONS:
            raise InputError(f"hand_at: {hand_at!r} is not a peg")
        if board != self._board:
            self._built = self._bench.image.copy()
            draw_parts(replace(self._bench, image=self._built), board.parts, catalogue_finish)
        if (board, hand_at) != (self._board, self._hand_at):
            self._scene = self._built if hand_at is None else self._with_hand(hand_at)
        self._board, self._hand_at = board, hand_at
        shift = self._rng.integers(_NOISE_SHIFTS)
        return cv2.add(self._scene, self._noise[shift : shift + self._scene.size].reshape(self._scene.shape))

    def _with_hand(self, peg: str) -> Array:
        row, column = POSITIONS[peg]
        angle = np.arctan2(row - SHOULDER[1], column - SHOULDER[0])
        # A hand is nearer than the plane of focus, so it loses nothing by being drawn small.
        small = Canvas(
            np.empty((self._size[1] // _HAND_SHRINK, self._size[0] // _HAND_SHRINK), np.uint8),
            self._bench.pitch_px / _HAND_SHRINK,
            (self._bench.origin_px[0] / _HAND_SHRINK, self._bench.origin_px[1] / _HAND_SHRINK),
        )
        layer = hand_layer(small, self._hand, (column, row - 0.25), angle, self._rng)
        colours, mask = (cv2.resize(plane, self._size) for plane in layer)
        canvas = replace(self._bench, image=self._built.copy())
        lay_over(canvas, colours, mask, height=1.2)
        return canvas.image


def catalogue_finish(part: Part) -> Finish:
    # Seeded by the part, so that it looks the same however the rest of the board changes.
    return Finish(np.random.default_rng(zlib.crc32(part.part.encode())))
