"""Pieces that many parts share: snaps, plates, labels and turned knobs."""

import numpy as np
from numpy.typing import ArrayLike

from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.canvas import Colour, Pen, box, circle, closed
from ros_tdbkt.vision.render.finish import Finish

THICKNESS = 0.17

WHITE = (240, 238, 236), (225, 195, 180), (190, 185, 195)
BLUE = (150, 52, 22), (105, 35, 30), (205, 95, 25), (135, 30, 10), (85, 25, 15)
GREEN = (75, 150, 25), (78, 88, 40), (85, 175, 50), (55, 105, 15)
RED = (38, 28, 190), (42, 42, 120), (25, 12, 115), (45, 45, 225), (30, 32, 90)
YELLOW = (30, 195, 248), (15, 165, 245), (60, 215, 230)
RED_INK = (45, 35, 200), (70, 35, 150), (50, 70, 230), (60, 45, 125)
METAL = (185, 188, 190), (130, 165, 180), (120, 120, 125)
BLACK = (28, 26, 26), (55, 52, 50)


def snaps(pen: Pen, finish: Finish, centres: ArrayLike) -> None:
    metal, size, stud = finish.dye(*METAL), finish.about(0.118, 0.015), pen.raised(0.06)
    glint = -0.03 * np.sign(pen.canvas.shadow_cast) @ pen.axes.T
    for centre in np.asarray(centres, float):
        pen.disc(centre, size, metal * finish.about(0.95, 0.3))
        pen.disc(centre, size * 0.78, metal * finish.about(0.38, 0.25))
        stud.disc(centre, size * 0.6, metal * finish.about(0.8, 0.35))
        stud.disc(centre + glint, finish.about(0.032, 0.015), (255, 255, 255))


def capsule(finish: Finish, half_width: float = 0.39) -> Array:
    radius, reach = finish.about(half_width, 0.025), finish.about(1.3, 0.04)
    return box(-reach, -radius, reach, radius, radius)


def plate(pen: Pen, finish: Finish, outline: Array, colour: Array) -> None:
    """An opaque face in a white shell."""
    shell = finish.dye(*WHITE)
    pen.shadow(outline)
    pen.wall(outline, -THICKNESS, shell * 0.7 if finish.sometimes(0.5) else colour * 0.6)
    pen.fill(outline, colour)
    pen.lines(
        [closed(outline)], finish.about(0.035, 0.015), shell + (colour - shell) * finish.about(0.2, 0.2)
    )


def clear_plate(pen: Pen, finish: Finish, outline: Array, cast: Colour = (215, 180, 185)) -> None:
    plastic = finish.dye((225, 215, 215), cast, (150, 135, 140), (110, 100, 105))
    pen.shadow(outline, strength=0.45)
    pen.tint(outline, plastic, finish.about(0.4, 0.3))
    pen.raised(-THICKNESS).lines([closed(outline)], 0.02, plastic * finish.about(0.65, 0.2))
    middle = outline.mean(axis=0)
    inner = middle + (outline - middle) * (1 - 0.16 / np.ptp(outline, axis=0))
    pen.lines([closed(outline), closed(inner)], 0.022, plastic * finish.about(0.9, 0.25))
    for x in (-1, 1):
        pen.lines([closed(circle(0.19, x))], 0.035, finish.dye(*METAL))


def badge(
    pen: Pen, text: str, centre: ArrayLike, ink: Colour, ground: Colour | None, radius: float = 0.14
) -> None:
    """A name in a ring."""
    if ground is not None:
        pen.disc(centre, radius, ground)
    pen.lines([closed(circle(radius)) + np.asarray(centre)], radius / 5.5, ink)
    pen.text(text, centre, radius * (1.15 if len(text) == 1 else 0.85), ink)


def cylinder(pen: Pen, radius: float, rise: float, colour: Array) -> Pen:
    """An upright cylinder. Returns a pen on its top."""
    pen.wall(circle(radius), rise, colour * 0.7)
    pen.wall(circle(radius * 0.5), rise, colour * 0.85)
    top = pen.raised(rise)
    top.disc((0, 0), radius, colour)
    return top
