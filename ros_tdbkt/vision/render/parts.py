"""How each part looks. A painter's origin is the part's middle, and its first snap is on the left."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ros_tdbkt.circuit.board import POSITIONS, SNAPS, WIRES, Part
from ros_tdbkt.vision.encoding import FOREIGN, footprint
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.canvas import Canvas, Colour, Pen, box, circle, closed, fill_pixels, heading
from ros_tdbkt.vision.render.finish import Finish
from ros_tdbkt.vision.render.fittings import (
    BLACK,
    BLUE,
    GREEN,
    METAL,
    RED,
    RED_INK,
    WHITE,
    YELLOW,
    badge,
    capsule,
    clear_plate,
    cylinder,
    plate,
    snaps,
)
from ros_tdbkt.vision.render.lettering import ALPHABET
from ros_tdbkt.vision.render.textures import any_colour

Painter = Callable[[Pen, Finish], None]

LAYER_HEIGHT = 0.21
TOP_LAYER = 4


def draw_parts(canvas: Canvas, parts: Sequence[Part], finish_of: Callable[[Part], Finish]) -> None:
    """Later parts lie on top of those that they overlap."""
    layers: dict[tuple[int, int], int] = {}
    towers = []
    for part in parts:
        finish, under = finish_of(part), footprint(part)
        layer = 1 + max(layers.get(position, 0) for position in under)
        layers.update(dict.fromkeys(under, layer))
        points = np.array([POSITIONS[peg][::-1] for peg in part.pegs], float)
        along = np.sign(points[1] - points[0]) if len(points) > 1 else np.array([1, 0])
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        loose = np.array([finish.about(0, 0.025), finish.about(0, 0.025)])
        pen = canvas.pen(middle + loose, along, 0.04 + LAYER_HEIGHT * min(layer, TOP_LAYER))
        (_foreign_ic if part.part == FOREIGN and len(points) > 2 else _BODIES[part.part])(pen, finish)
        snaps(pen, finish, (points - middle) @ pen.axes.T)
        if part.part in _TOWERS:
            towers.append(partial(_TOWERS[part.part], pen, finish))
    # Whatever is snapped on afterwards still lies below the top of a tall part.
    for draw_tower in towers:
        draw_tower()


def _wire(length: int, pen: Pen, finish: Finish) -> None:
    blue, ink = finish.dye(*BLUE), finish.dye(*WHITE)
    half, radius, reach = finish.about(0.158, 0.027), finish.about(0.245, 0.03), (length - 1) / 2
    centres = np.arange(length) - reach
    pen.shadow(box(-reach - 0.22, -0.2, reach + 0.22, 0.2, 0.2))
    for level, colour in ((pen.raised(-0.13), blue * 0.55), (pen, blue)):
        level.fill(box(-reach, -half, reach, half), colour)
        for x in centres:
            level.disc((x, 0), radius, colour)
    arc = heading(np.linspace(2, 4.3, 7)) * (radius - 0.025)
    pen.lines([arc - (reach, 0), (reach, 0) - arc], 0.02, blue * finish.about(1.15, 0.3) + 14)
    if length == 1:
        return
    stripe = finish.about(0.046, 0.018)
    pen.fill(box(-reach, -stripe, reach, stripe), ink)
    gap = finish.about(0.165, 0.05)
    for x in centres:
        pen.disc((x, 0), gap, blue)
    badge(pen, str(length), (centres[(length - 2) // 2] + 0.5, 0), ink, blue, finish.about(0.125, 0.012))
    start = finish.rng.uniform(-reach, reach)
    finish.shine(pen, box(max(start - 1, -reach - 0.15), -half, min(start + 1, reach + 0.15), half, 0.1))


def _contacts(pen: Pen, finish: Finish, name: str) -> tuple[Array, Array]:
    green, ink, outline = finish.dye(*GREEN), finish.dye(*WHITE), capsule(finish)
    plate(pen, finish, outline, green)
    pen.lines([[(-1, 0), (-0.38, 0)], [(0.38, 0), (1, 0)]], finish.about(0.075, 0.03), ink)
    pen.lines([closed(circle(finish.about(0.065, 0.02), x)) for x in (-0.31, 0.31)], 0.035, ink)
    badge(pen, name, (0.63, -0.13), ink, green)
    return ink, outline


def _slide_switch(pen: Pen, finish: Finish) -> None:
    ink, outline = _contacts(pen, finish, "S1")
    pen.lines([[(-0.26, -0.03), (0.26, -0.26)]], 0.075, ink)
    pen.text("OFF", (-0.74, 0.22), 0.12, ink)
    pen.text("ON", (0.72, 0.22), 0.12, ink)
    finish.shine(pen, outline)
    metal, slider = (
        finish.dye((165, 195, 210), *METAL, (70, 100, 115)),
        pen.moved(0, finish.about(0.23, 0.03)),
    )
    slider.fill(box(-0.48, -0.09, 0.48, 0.09), metal * 0.85)
    for x in (-0.38, 0.38):
        slider.disc((x, 0), 0.05, metal * 0.35)
    slider.wall(box(-0.26, -0.11, 0.26, 0.11), 0.1, metal)
    slider.raised(0.1).fill(box(-0.17, -0.06, 0.17, 0.06), metal * 0.3)
    knob = slider.raised(0.1).moved(float(finish.rng.choice([-0.07, 0.07])), 0)
    knob.wall(box(-0.08, -0.07, 0.08, 0.07), 0.2, finish.dye(*BLACK))


def _press_switch(pen: Pen, finish: Finish) -> None:
    ink, outline = _contacts(pen, finish, "S2")
    pen.lines([[(-0.36, -0.2), (0.36, -0.2)], [(0, -0.2), (0, -0.29)]], finish.about(0.08, 0.03), ink)
    pen.text("PRESS", (-0.6, 0.22), 0.11, ink)
    pen.text("SWITCH", (0.62, 0.22), 0.11, ink)
    finish.shine(pen, outline)
    black, button = finish.dye(*BLACK), pen.moved(0, finish.about(0.13, 0.08))
    half = finish.about(0.21, 0.03)
    button.wall(box(-half, -half, half, half), 0.1, black)
    top = button.raised(0.1)
    top.fill(box(-0.19, -0.19, 0.19, 0.19), finish.dye((190, 210, 220), *METAL, *WHITE, (70, 90, 105)))
    for corner in box(-0.14, -0.14, 0.14, 0.14):
        top.disc(corner, finish.about(0.03, 0.02), black + finish.about(0, 60))
    cylinder(top, finish.about(0.135, 0.03), 0.12, black * 1.2)


def _diode_print(pen: Pen, finish: Finish, name: str, ink: Array, ground: Array) -> None:
    pen.lines([[(-1, 0), (-0.3, 0)], [(0.16, 0), (1, 0)], [(0.16, -0.21), (0.16, 0.21)]], 0.075, ink)
    pen.fill([(-0.32, -0.25), (0.12, 0), (-0.32, 0.25)], ink)
    pen.lines([[(0.3, 0.13), (0.44, 0.23)], [(0.35, 0.08), (0.49, 0.18)]], 0.02, ink)
    pen.text("+", (-0.46, -0.2), 0.17, ink)
    if not finish.sometimes(0.5):
        pen.text("RED", (-0.62, 0.2), 0.11, ink)
    badge(pen, name, (0.63, 0), ink, ground)


def _led(pen: Pen, finish: Finish) -> None:
    red, outline = finish.dye(*RED), capsule(finish)
    plate(pen, finish, outline, red)
    _diode_print(pen, finish, "D1", finish.dye(*WHITE, (160, 150, 205)), red)
    finish.shine(pen, outline)
    top = cylinder(pen.moved(0.02, 0), 0.095, 0.18, finish.dye((30, 25, 225), (25, 20, 140), (150, 150, 220)))
    top.disc((-0.02, -0.02), 0.025, (190, 190, 255))
    if finish.sometimes(0.25):
        for radius in np.linspace(finish.rng.uniform(0.25, 0.65), 0.12, 6):
            top.tint(circle(radius), (60, 60, 255), 0.2)
        top.disc((0, 0), finish.about(0.1, 0.04), (215, 225, 255))


def _resistor(pen: Pen, finish: Finish) -> None:
    yellow, ink, outline = finish.dye(*YELLOW), finish.dye(*RED_INK), capsule(finish)
    plate(pen, finish, outline, yellow)
    swing = finish.about(0.19, 0.04)
    zigzag = [(x, swing * (-1) ** index) for index, x in enumerate(np.linspace(-0.36, 0.32, 6))]
    pen.lines([[(-1, 0), (-0.44, 0), *zigzag, (0.4, 0), (1, 0)]], finish.about(0.07, 0.015), ink)
    badge(pen, "R1", (0.64, 0), ink, yellow)
    pen.text("100O", (-0.68, -0.2), 0.11, ink)
    pen.raised(0.05).lines([[(-0.1, 0), (0.1, 0)]], 0.08, finish.dye((130, 170, 200), (80, 100, 130)))
    finish.shine(pen, outline)


def _clear_part(name: str, pen: Pen, finish: Finish) -> None:
    ink, outline = finish.dye(*RED_INK), capsule(finish)
    clear_plate(pen, finish, outline)
    pen.lines([[(-0.85, 0), (0.47, 0)], [(0.75, 0), (0.85, 0)]], finish.about(0.08, 0.02), ink)
    badge(pen, name, (0.61, 0), ink, None)
    if name == "RP":
        pen.lines([[(-0.5, 0.22), (-0.3, 0.12)], [(-0.46, 0.29), (-0.26, 0.19)]], 0.025, ink)
    elif name == "L1":
        pen.text("2 5V", (-0.55, -0.2), 0.11, ink)
    else:
        pen.lines([[(-0.78, -0.21), (-0.56, -0.21)], [(-0.67, -0.32), (-0.67, -0.1)]], 0.055, ink)
    finish.shine(pen, outline)


def _light_sensor(pen: Pen, finish: Finish) -> None:
    black = finish.dye(*BLACK)
    pen.disc((0, 0), 0.28, finish.dye((80, 50, 130), *BLACK))
    top = cylinder(pen, finish.about(0.235, 0.025), 0.3, black * 1.5)
    top.disc((0, 0), 0.15, black * 0.4)
    top.disc((0.02, 0), 0.06, finish.dye((40, 50, 70), (140, 170, 200), (10, 10, 10)))


def _bulb(pen: Pen, finish: Finish) -> None:
    glass = finish.dye((215, 200, 210), (170, 120, 160), (150, 145, 150), (105, 85, 105))
    pen.lines([closed(circle(0.27))], 0.06, finish.dye(*RED_INK, glass))
    for rise in (0.1, 0.25, 0.4):
        pen.raised(rise).tint(circle(0.29), glass, finish.about(0.36, 0.22))
    top = pen.raised(finish.about(0.5, 0.2))
    top.lines([closed(circle(0.27))], 0.025, glass * 1.1)
    top.tint(circle(finish.about(0.17, 0.05)), finish.dye(*METAL, glass), finish.about(0.55, 0.45))
    for sparkle in finish.rng.uniform(-0.13, 0.13, (6, 2)):
        top.disc(sparkle, 0.025, glass * finish.about(1.1, 0.5))
    if finish.sometimes(0.25):
        for radius in np.linspace(finish.rng.uniform(0.3, 0.7), 0.15, 6):
            top.tint(circle(radius), (170, 235, 255), 0.3)


def _motor_can(pen: Pen, finish: Finish) -> None:
    radius, metal = finish.about(0.39, 0.04), finish.dye(*METAL)
    pen.shadow(circle(radius), rise=0.9)
    top = cylinder(pen, radius, finish.about(0.85, 0.15), metal)
    top.lines([closed(circle(radius * 0.8))], 0.025, metal * 0.7)
    finish.shine(top, circle(radius))
    hub = finish.dye(*RED) if finish.sometimes(0.15) else finish.dye(*BLACK)
    cap = cylinder(top, finish.about(0.2, 0.08), 0.15, hub * 1.3)
    spokes = heading(finish.rng.uniform(0, 7) + np.arange(3) * 2 * np.pi / 3) * finish.about(0.26, 0.06)
    cap.lines([[(0, 0), tip] for tip in spokes], 0.08, hub)
    cap.disc((0, 0), 0.04, metal)


def _speaker_foot(pen: Pen, finish: Finish) -> None:
    plate(pen, finish, capsule(finish), finish.dye(*RED))


def _speaker_drum(pen: Pen, finish: Finish) -> None:
    """A drum standing on its rim, drawn as strips from the foot up so that upper ones hide lower ones."""
    red, image = finish.dye(*RED), pen.canvas.image
    radius, half = finish.about(0.9, 0.14), finish.about(0.37, 0.06)
    pen.shadow(box(-radius, -half, radius, half), rise=1.6)
    angles = np.linspace(-np.pi, np.pi, 33)
    rims = np.array(
        [
            pen.raised(radius * (1 + up)).pixels([(radius * x, -half), (radius * x, half)])
            for up, x in heading(angles)
        ]
    )
    for side in (0, 1):
        fill_pixels(image, rims[:, side], red * finish.about(0.65, 0.12))
    facing = int((np.array(pen.canvas.eye[:2]) - pen.at) @ pen.axes[1] > 0)
    if finish.rng.random() < 0.6:
        for x, up in radius * np.mgrid[-0.55:0.56:5j, 0.45:1.56:5j].reshape(2, -1).T:
            pen.raised(up).disc((x, half * (2 * facing - 1)), 0.035, red * 0.3)
    lit = finish.about(-0.3, 0.7)
    for index in sorted(range(6, 26), key=lambda index: -abs(index - 15.5)):
        glint = np.exp(-(((angles[index] - lit) / 0.2) ** 2)) * (18 + 60 * finish.glare)
        strip = np.vstack([rims[index], rims[index + 1, ::-1]])
        fill_pixels(image, strip, red * (0.8 + 0.25 * np.cos(angles[index] - lit)) + glint)
    for x in (-0.4, 0.4):
        pen.raised(radius * 1.88).moved(x, -0.25).fill(box(-0.06, -0.03, 0.06, 0.03), red * 0.5 + 55)


def _battery(cells: int, pen: Pen, finish: Finish) -> None:
    """The cells lie on the left as one walks from + to -."""
    rng, ink = finish.rng, finish.dye(*RED_INK)
    nearest, spacing = finish.about(0.8, 0.1), finish.about(0.565, 0.045)
    far = 0.17 - nearest - spacing * cells
    outline = box(-1.3, far, 1.3, 0.45, 0.25)
    clear_plate(pen, finish, outline, (190, 110, 80) if cells == 3 else (205, 165, 160))
    if cells == 3:
        pen.tint(outline, finish.dye((170, 95, 60), (130, 90, 80)), finish.about(0.25, 0.25))
    pen.lines([[(-0.82, 0), (-0.36, 0)], [(0.36, 0), (0.82, 0)]], 0.09, ink)
    for index, x in enumerate(np.linspace(-0.34, 0.34, 2 * cells)):
        reach = 0.15 if index % 2 else 0.29
        pen.fill(box(x - 0.04, -reach, x + 0.04, reach), ink)
    pen.text("+", (-0.6, -0.2), 0.22, ink)
    pen.text("3V" if cells == 2 else "4 5V", (0.68, 0.25), 0.16, ink)
    badge(pen, "B1" if cells == 2 else "B3", (-0.65, 0.22), ink, None)
    pen.tint(box(-1.1, far + 0.08, 1.1, -0.54), finish.dye((110, 90, 90), (190, 130, 110)), 0.4)
    for cell in range(cells):
        if cell == 0 or finish.sometimes(0.3):
            wrap = (
                finish.dye(*WHITE)
                if finish.sometimes(0.2)
                else any_colour(rng) * 1.1
                if finish.sometimes(0.8)
                else finish.dye(*BLACK) * 1.5
            )
            band = any_colour(rng) if finish.sometimes(0.7) else np.array([60, 125, 205])
            split = finish.about(0.35, 0.5)
        _cell(pen.raised(0.15).moved(0, -nearest - spacing * cell), finish, wrap, band, split, (-1) ** cell)
    finish.shine(pen, outline)


def _cell(pen: Pen, finish: Finish, wrap: Array, band: Array, split: float, direction: int) -> None:
    pen.lines([[(-1.03, 0), (1.03, 0)]], 0.2, finish.dye(*METAL) * 0.7)
    for half, light in ((0.255, 0.5), (0.2, 0.8), (0.12, 1.0)):
        pen.fill(box(-0.9, -half, 0.9, half), wrap * light)
        pen.fill(box(split * direction, -half, 0.9 * direction, half), band * light)
    brand = _any_word(finish, 6) if finish.sometimes(0.9) else "AA CELL"
    pen.text(brand, (-0.25 * direction, 0), finish.about(0.15, 0.06), (wrap + 150) % 256)
    y = finish.about(-0.12, 0.08)
    pen.tint(box(-0.88, y - 0.025, 0.88, y + 0.025), (255, 255, 255), finish.about(0.35, 0.3))


def _integrated(
    name: str, title: str, dyes: Sequence[Colour], pen: Pen, finish: Finish, label: str = ""
) -> None:
    colour, ink = finish.dye(*dyes), finish.dye(*WHITE)
    x, y = finish.about(1.33, 0.04), finish.about(0.81, 0.03)
    outline = box(-x, -y, x, y, 0.3)
    plate(pen, finish, outline, colour * finish.about(0.92, 0.2))
    finish.shine(pen, outline)
    away_from_fifth_snap = -1 if (1, 1) in SNAPS[name] else 1
    foot, block = (
        pen.moved(0, away_from_fifth_snap * finish.about(0.27, 0.05)),
        box(-0.62, -0.4, 0.62, 0.4, 0.04),
    )
    foot.shadow(block, strength=0.8)
    foot.wall(block, 0.28, colour * finish.about(0.65, 0.15))
    top = foot.raised(0.28)
    top.fill(block, colour * finish.about(1.12, 0.2))
    top.lines([closed(block)], 0.015, colour * finish.about(1.1, 0.3) + 12)
    badge(top, label or name, (0, -0.11), ink, None, 0.21)
    top.text(title, (0, 0.24), 0.105, ink)
    finish.shine(top, block)
    finish.shine(pen, outline)


def _foreign(pen: Pen, finish: Finish) -> None:
    """Other kits reuse our shells and colours, so only the print sets these apart."""
    rng = finish.rng
    colour = finish.dye(*YELLOW) if rng.random() < 0.6 else any_colour(rng)
    ink = finish.dye(*RED_INK) if colour[1:].min() > 130 else finish.dye(*WHITE)
    outline = capsule(finish, 0.39 if rng.random() < 0.7 else 0.5)
    plate(pen, finish, outline, colour)
    stroke = 0.02 + 0.08 * rng.random() ** 2
    pen.lines([[(-1, 0), (-0.35, 0)], [(0.35, 0), (1, 0)]], stroke, ink)
    for _ in range(rng.integers(1, 8)):
        x, y = rng.uniform(0.08, 0.42), rng.uniform(0.12, 0.3)
        shift = (rng.uniform(-0.2, 0.2), 0) if rng.random() < 0.4 else (0, 0)
        symbols: list[list[Array]] = [
            [closed(box(-x, -y, x, y))],
            [closed(circle(y))],
            [np.array([(-x, -y), (-x, y)]), np.array([(x, -y), (x, y)])],
            [closed(np.array([(-x, -y), (x, 0), (-x, y)])) * rng.choice([-1, 1])],
        ]
        pen.moved(*shift).lines(symbols[rng.integers(len(symbols))], stroke, ink)
    for _ in range(rng.integers(6)):
        corner = rng.choice([-1, 1], 2) * (rng.uniform(0.5, 0.8), 0.21)
        pen.text(_any_word(finish, rng.integers(1, 7)), corner, rng.uniform(0.1, 0.22), ink)
    if rng.random() < 0.6:
        badge(pen, _any_word(finish, 2), (0.63, 0), ink, colour)
    cylinder(
        pen, rng.uniform(0.05, 0.15), 0.12, any_colour(rng) if rng.random() < 0.6 else colour * 0.5 + 110
    )
    finish.shine(pen, outline)


def _foreign_ic(pen: Pen, finish: Finish) -> None:
    dye = (YELLOW[0], (20, 120, 245), (150, 50, 130), (200, 200, 200), BLACK[1])[finish.rng.integers(5)]
    _integrated("U1", _any_word(finish, 7), [dye], pen, finish, label=_any_word(finish, 2))


def _any_word(finish: Finish, letters: int | np.integer) -> str:
    return "".join(ALPHABET[index] for index in finish.rng.integers(len(ALPHABET) - 1, size=letters))


_BODIES: dict[str, Painter] = {
    **{wire: partial(_wire, length) for length, wire in enumerate(WIRES, 1)},
    **{name: partial(_clear_part, name) for name in ("RP", "L1", "M1")},
    "B1": partial(_battery, 2),
    "B3": partial(_battery, 3),
    "S1": _slide_switch,
    "S2": _press_switch,
    "D1": _led,
    "R1": _resistor,
    "SP": _speaker_foot,
    "U1": partial(_integrated, "U1", "MUSIC IC", BLUE),
    "U2": partial(_integrated, "U2", "ALARM IC", RED),
    "U3": partial(_integrated, "U3", "SPACEWAR IC", GREEN),
    FOREIGN: _foreign,
}
_TOWERS: dict[str, Painter] = {"RP": _light_sensor, "L1": _bulb, "M1": _motor_can, "SP": _speaker_drum}
