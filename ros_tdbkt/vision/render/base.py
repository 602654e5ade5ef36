"""The plastic base: pegs, hexagonal holes and edge lettering."""

from dataclasses import dataclass

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, PEGS, ROWS
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.canvas import Canvas, blend, box, closed, darken, heading
from ros_tdbkt.vision.render.textures import clouds, shaded

_HOLE_CENTRES = np.array([(c + 0.5, r + 0.5) for r in range(ROWS - 1) for c in range(COLUMNS - 1)])


@dataclass(frozen=True)
class Base:
    colour: Array
    opacity: float
    rim: Array
    peg: Array
    rim_opacity: float = 0.5
    sheen: float = 0.05
    hole_radius: float = 0.37
    hole_angle: float = 0
    margin: float = 0.47
    peg_radius: float = 0.09


def random_base(rng: np.random.Generator) -> Base:
    if rng.random() < 0.35:
        colour = rng.uniform(15, 75) + rng.normal(0, 4, 3)
        opacity, rim, peg = 1.0, colour * rng.uniform(0.4, 1.8), colour * rng.uniform(0.3, 1.1)
    else:
        colour = rng.uniform(150, 245) + rng.normal(0, 5, 3) + np.array([10, 0, 0])
        opacity = rng.uniform(0.05, 0.5)
        rim = rng.uniform(60, 240) + np.array([30, -8, 0]) * rng.random()
        peg = rng.uniform(70, 200) + np.array([70, -10, 0]) * rng.random()
    return Base(
        colour,
        opacity,
        rim,
        peg,
        rim_opacity=rng.uniform(0.2, 0.8),
        sheen=rng.uniform(0, 0.3),
        hole_radius=rng.uniform(0.33, 0.43),
        hole_angle=0 if rng.random() < 0.8 else np.pi / 6,
        margin=rng.uniform(0.4, 0.6),
        peg_radius=rng.uniform(0.07, 0.115),
    )


def draw_base(canvas: Canvas, base: Base, rng: np.random.Generator) -> None:
    image = canvas.image
    outline = box(-base.margin, -base.margin, COLUMNS - 1 + base.margin, ROWS - 1 + base.margin, 0.25)
    holes = _HOLE_CENTRES[:, None] + heading(np.arange(7) * np.pi / 3 + base.hole_angle) * base.hole_radius

    plate = canvas.blank()
    pen = plate.pen()
    pen.fill(outline, (255,))
    for hole in holes:
        pen.fill(hole, (0,))
    shift = np.round(np.array(canvas.shadow_cast) * canvas.pitch_px * 0.2).astype(int)
    shadow = cv2.blur(np.roll(plate.image, shift[::-1], (0, 1)), (7, 7))
    darken(image, shadow, canvas.shadow_depth * (0.3 + 0.7 * base.opacity))
    plastic = shaded(base.colour, 1 + base.sheen * clouds(rng, image.shape, 3, 2))
    blend(image, plastic, plate.image * np.float32(base.opacity / 255))

    rims = canvas.blank()
    rims.pen().lines([closed(outline), *holes], 0.025, (255,))
    rims.pen(height=-0.15).lines(list(holes), 0.02, (130,))
    for row, letter in enumerate("ABCDEFG"):
        rims.pen().text(letter, (-0.28, row), 0.17, (255,))
    blend(image, base.rim, rims.image * np.float32(base.rim_opacity / 255))

    foot, top = canvas.pen(), canvas.pen(height=0.12)
    glint = np.array(canvas.shadow_cast) * -0.06
    for row, column in PEGS:
        foot.disc((column, row), base.peg_radius, base.peg * 0.8)
        top.disc((column, row), base.peg_radius * 0.75, base.peg * 1.1)
        top.disc(glint + np.array([column, row]), 0.022, base.peg + rng.uniform(30, 130))
