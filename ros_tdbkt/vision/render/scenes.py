"""Randomised benches, already rectified, with what is on them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, Part
from ros_tdbkt.vision.grid import GRID_CORNERS, PITCH_PX, Corners, rectify
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.base import draw_base, random_base
from ros_tdbkt.vision.render.canvas import Canvas, heading
from ros_tdbkt.vision.render.clutter import draw_jumper, obstacle_layer
from ros_tdbkt.vision.render.finish import Finish
from ros_tdbkt.vision.render.hands import Hand, hand_layer, lay_over, random_hand
from ros_tdbkt.vision.render.layouts import random_parts
from ros_tdbkt.vision.render.optics import photograph
from ros_tdbkt.vision.render.parts import draw_parts
from ros_tdbkt.vision.render.textures import random_table

_WIDE_PITCH_PX = 26


@dataclass(frozen=True)
class Scene:
    view: Array
    parts: list[Part]
    covered: Array
    """The share of the square around each peg that is out of sight."""
    by_hand: Array
    """The share that a hand or its sleeve covers."""
    leads: Array
    """Whether a jumper lead is snapped to each peg."""


def random_scene(rng: np.random.Generator) -> Scene:
    canvas = _random_canvas(rng, int(rng.integers(48, 73)))
    has_base, leads = rng.random() > 0.05, np.zeros((ROWS, COLUMNS), bool)
    parts = random_parts(rng, foreign=True) if has_base else []
    if has_base:
        draw_base(canvas, random_base(rng), rng)
        leads = _furnish(canvas, parts, rng)
    view = _view_of(canvas, rng)
    covered, by_hand = _cover(view, rng)
    if not has_base:
        covered[:] = 255
    return Scene(photograph(view.image, rng), parts, _per_peg(covered), _per_peg(by_hand), leads)


def staged_scene(parts: list[Part], hand: Hand | None, rng: np.random.Generator) -> Scene:
    """These parts and this hand and nothing else, on a bench as random as any other."""
    canvas = _random_canvas(rng, int(rng.integers(48, 73)))
    draw_base(canvas, random_base(rng), rng)
    _draw_kit(canvas, parts, rng)
    view = _view_of(canvas, rng)
    by_hand = _per_peg(_reach_in(view, hand, rng) if hand else view.blank().image)
    return Scene(photograph(view.image, rng), parts, by_hand, by_hand, by_hand < 0)


def _view_of(canvas: Canvas, rng: np.random.Generator) -> Canvas:
    return replace(
        canvas, image=_misaligned_view(canvas, rng), pitch_px=PITCH_PX, origin_px=(PITCH_PX, PITCH_PX)
    )


def _reach_in(view: Canvas, hand: Hand, rng: np.random.Generator) -> Array:
    colours, mask = hand_layer(view, hand, *_random_reach(rng), rng)
    lay_over(view, colours, mask, rng.uniform(0.5, 2.5))
    return mask


def _cover(view: Canvas, rng: np.random.Generator) -> tuple[Array, Array]:
    """Sometimes lays hands or an obstacle over the view. Gives masks of all that is covered, and of hands."""
    covered, by_hand = view.blank().image, view.blank().image
    if rng.random() < 0.1:
        colours, mask = obstacle_layer(view, rng)
        lay_over(view, colours, mask, rng.uniform(0.3, 2))
        covered = cv2.max(covered, mask)
    for _ in range(rng.choice(3, p=[0.62, 0.32, 0.06])):
        by_hand = cv2.max(by_hand, _reach_in(view, random_hand(rng), rng))
    return cv2.max(covered, by_hand), by_hand


def wide_scene(rng: np.random.Generator) -> tuple[Canvas, bool]:
    """A bench with plenty of table around the base, and whether it has a base at all."""
    canvas, has_base = _random_canvas(rng, 2 * _WIDE_PITCH_PX, margin=3), rng.random() > 0.05
    if has_base:
        draw_base(canvas, random_base(rng), rng)
        _furnish(canvas, random_parts(rng, foreign=True), rng)
    image = cv2.resize(canvas.image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    origin_px = 3 * _WIDE_PITCH_PX - 0.25
    small = replace(canvas, image=image, pitch_px=_WIDE_PITCH_PX, origin_px=(origin_px, origin_px))
    _cover(small, rng)
    return small, has_base


def _random_canvas(rng: np.random.Generator, pitch_px: int, margin: int = 1) -> Canvas:
    height = float(np.exp(rng.uniform(np.log(11), np.log(35))))
    x, y = np.array([4.5, 3]) + height * rng.normal(0, 0.18, 2).clip(-0.4, 0.4)
    cast_x, cast_y = rng.normal(0, 0.35, 2)
    table = random_table(rng, ((ROWS - 1 + 2 * margin) * pitch_px, (COLUMNS - 1 + 2 * margin) * pitch_px))
    return Canvas(
        table,
        pitch_px,
        (margin * pitch_px, margin * pitch_px),
        (x, y, height),
        (cast_x, cast_y),
        rng.uniform(0.05, 0.6),
    )


def _draw_kit(canvas: Canvas, parts: list[Part], rng: np.random.Generator) -> Finish:
    finish = Finish(rng, variety=min(1, rng.uniform(0.2, 2)), glare=max(0, rng.uniform(-0.3, 0.9)))
    draw_parts(canvas, parts, lambda _: finish)
    return finish


def _furnish(canvas: Canvas, parts: list[Part], rng: np.random.Generator) -> Array:
    """Draws the parts and perhaps some jumper leads, and marks the pegs that those are snapped to."""
    finish = _draw_kit(canvas, parts, rng)
    snapped = [POSITIONS[peg][::-1] for part in parts for peg in part.pegs]
    leads = np.zeros((ROWS, COLUMNS), bool)
    for _ in range(rng.integers(1, 4) if snapped and rng.random() < 0.3 else 0):
        start, end = np.array(snapped, float)[rng.integers(len(snapped), size=2)]
        joined = rng.random() < 0.5
        draw_jumper(canvas, finish, start, end if joined else (4.5, 3) + 9 * heading(rng.uniform(0, 7)))
        for column, row in (start, end)[: 1 + joined]:
            leads[int(row), int(column)] = True
    return leads


def _misaligned_view(canvas: Canvas, rng: np.random.Generator) -> Array:
    """Rectified from corners as carelessly picked as a user's, and sometimes cropped by the frame."""
    error = rng.uniform(0.01, 0.08) * (rng.normal(size=(4, 2)) + 0.5 * rng.normal(size=2))
    crop = int(canvas.pitch_px * rng.uniform(0.2, 0.8)) if rng.random() < 0.25 else 0
    height, width = canvas.image.shape[:2]
    a1, a10, g10, g1 = ((x, y) for x, y in canvas.pen().pixels(GRID_CORNERS + error) - crop)
    corners: Corners = (a1, a10, g10, g1)
    return rectify(canvas.image[crop : height - crop, crop : width - crop], corners)


def _random_reach(rng: np.random.Generator) -> tuple[Array, float]:
    """A fingertip and its direction. Many hands have only just come in over an edge."""
    angle = rng.uniform(0, 2 * np.pi)
    if rng.random() < 0.45:
        outwards = -heading(angle + rng.normal(0, 0.3)) / (4.5, 3)
        edge = (4.5, 3) + outwards / np.abs(outwards).max() * (4.5, 3)
        return edge + heading(angle) * rng.uniform(-0.3, 2.5), angle
    return rng.uniform((0, 0), (COLUMNS - 1, ROWS - 1)), angle


def _per_peg(mask: Array) -> Array:
    half = PITCH_PX // 2
    squares = mask[half : half + ROWS * PITCH_PX, half : half + COLUMNS * PITCH_PX]
    return cv2.resize(squares, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) / 255
