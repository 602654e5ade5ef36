"""Things on the bench that are neither parts nor hands."""

from dataclasses import replace

import cv2
import numpy as np

from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.canvas import Canvas, box, heading
from ros_tdbkt.vision.render.finish import Finish
from ros_tdbkt.vision.render.fittings import BLACK, METAL, RED, snaps
from ros_tdbkt.vision.render.textures import any_colour, random_table


def draw_jumper(canvas: Canvas, finish: Finish, start: Array, end: Array) -> None:
    """A loose lead with a snap at each end."""
    rng = finish.rng
    colour = finish.dye(*RED, (70, 70, 230)) if rng.random() < 0.5 else finish.dye(*BLACK)
    ends, exits = np.array([start, end]), heading(rng.uniform(0, 2 * np.pi, 2))
    handles = ends + exits * rng.uniform(1.5, 6, (2, 1))
    t = np.linspace(0, 1, 40)[:, None]
    curve = (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * handles[0] + t * handles[1]) + t**3 * end
    height = rng.uniform(0.3, 0.8)
    canvas.pen(height=height).lines([curve], rng.uniform(0.05, 0.09), colour)
    for at, along in zip(ends, exits, strict=True):
        pen = canvas.pen(at, along, height)
        pen.fill(box(0, -0.11, 0.48, 0.11, 0.05), colour)
        pen.disc((0, 0), 0.23, colour)
        snaps(pen, finish, [(0, 0)])


def obstacle_layer(canvas: Canvas, rng: np.random.Generator) -> tuple[Array, Array]:
    """The colours and mask of a sheet of paper, a box, or a robot's arm and gripper."""
    paint, mask = replace(canvas, image=random_table(rng, canvas.image.shape)), canvas.blank()
    at, along = rng.uniform((-1, -1), (10, 7)), heading(rng.uniform(0, 2 * np.pi))
    paint_pen, mask_pen = paint.pen(at, along), mask.pen(at, along)
    if rng.random() < 0.5:
        x, y = rng.uniform(0.8, 5, 2)
        mask_pen.fill(box(-x, -y, x, y, rng.uniform(0, 0.5)), (255,))
        return paint.image, mask.image
    half, jaw = rng.uniform(1, 1.8), rng.uniform(0.3, 0.9)
    metal, dark = Finish(rng, 1).dye(*METAL), Finish(rng, 1).dye(*BLACK)
    links = [
        (box(-2, -jaw - 0.4, 0, -jaw), dark),
        (box(-2, jaw, 0, jaw + 0.4), dark),
        (box(-4, -1.3, -1.8, 1.3, 0.4), dark * 1.4),
        (box(-18, -half, -3.8, half, 0.3), metal * 0.7),
        (box(-18, -half * 0.6, -3.8, half * 0.6), metal),
        (box(-7, -half - 0.2, -5, half + 0.2, 0.9), any_colour(rng)),
    ]
    for outline, colour in links:
        mask_pen.fill(outline, (255,))
        paint_pen.fill(outline, colour)
    return cv2.blur(paint.image, (3, 3)), mask.image
