"""Pictures of the base and of each part from straight above, as textures with a transparent ground."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, Part, place
from ros_tdbkt.vision.camera import CLEAR_BASE, catalogue_finish
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.base import draw_base
from ros_tdbkt.vision.render.canvas import Canvas
from ros_tdbkt.vision.render.parts import draw_parts

PITCH_PX = 80
PART_PITCHES, BASE_PITCHES = 7, 11  # The sides of the square pictures.
_FAR_ABOVE = 1e4


def upright(name: str) -> Part:
    part = place(name, "D4", 0)
    assert part
    return part


def middle_of(part: Part) -> Array:
    """As a column and a row."""
    points = np.array([POSITIONS[peg][::-1] for peg in part.pegs])
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)


def part_sprite(name: str) -> Array:
    part = upright(name)
    return _cut_out(
        middle_of(part), PART_PITCHES, partial(draw_parts, parts=[part], finish_of=catalogue_finish)
    )


def base_sprite() -> Array:
    return _cut_out(
        np.array([4.5, 3]),
        BASE_PITCHES,
        lambda canvas: draw_base(canvas, CLEAR_BASE, np.random.default_rng(0)),
    )


def _cut_out(middle: Array, pitches: int, draw: Callable[[Canvas], None]) -> Array:
    """BGRA. How much of a black and of a white ground shows through gives the transparency."""
    x, y = (pitches / 2 - middle) * PITCH_PX
    canvas = Canvas(np.empty(0), PITCH_PX, (x, y), eye=(middle[0], middle[1], _FAR_ABOVE), shadow_depth=0)
    dark, light = (np.full((pitches * PITCH_PX,) * 2 + (3,), level, np.uint8) for level in (0, 255))
    for image in (dark, light):
        draw(replace(canvas, image=image))
    opacity = 1 - (light.astype(float) - dark).mean(axis=2, keepdims=True) / 255
    return np.dstack([dark / np.maximum(opacity, 0.01), 255 * opacity]).clip(0, 255).astype(np.uint8)
