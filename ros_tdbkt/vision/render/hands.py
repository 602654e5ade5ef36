"""Shaded, jointed hands, bare or gloved, with their sleeves."""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.canvas import Canvas, Pen, blend, box, convex_hull, darken, heading
from ros_tdbkt.vision.render.textures import any_colour, clouds

_SKIN_TONES = np.array([(200, 212, 245), (150, 165, 218), (120, 160, 205), (75, 110, 160), (34, 46, 72)])
# Index to little finger, then the thumb: root, direction, length and width. The wrist is towards -x.
_DIGITS = (
    ((0.0, -1.02), -0.1, 2.9, 0.66),
    ((0.12, -0.33), 0.0, 3.15, 0.67),
    ((0.0, 0.35), 0.1, 2.9, 0.63),
    ((-0.3, 0.98), 0.25, 2.3, 0.56),
    ((-2.1, -1.0), -0.62, 2.9, 0.8),
)
_PALM = np.array(
    [(0.1, -1.3), (0.3, -0.3), (0.1, 0.6), (-0.3, 1.27), (-1.9, 1.3), (-3.1, 0.9), (-3.1, -0.9), (-1.8, -1.5)]
)
_JOINTS = np.array([0, 0.45, 0.75, 1])


@dataclass(frozen=True)
class Hand:
    skin: Array
    sleeve: Array
    cuff: float = 4.2
    """How far behind the knuckles the sleeve starts."""
    size: float = 1
    left: bool = False
    gloved: bool = False
    reach: tuple[float, ...] = (1, 0.62, 0.5, 0.48, 0.85)
    """The share of each digit's length that shows from above; a curled one shows little."""
    spread: float = 1
    bend: float = 0.08
    relief: float = 0.45


def skin_tone(darkness: float) -> Array:
    """From 0, the palest, to 1."""
    stops = np.linspace(0, 1, len(_SKIN_TONES))
    return np.array([np.interp(darkness, stops, channel) for channel in _SKIN_TONES.T])


def random_hand(rng: np.random.Generator) -> Hand:
    gloved = rng.random() < 0.15
    skin = skin_tone(rng.random()) * rng.uniform(0.7, 1.08) * rng.normal(1, 0.04, 3)
    others = np.clip(rng.uniform(0.3, 1.1) + rng.normal(0, 0.1, 4), 0.25, 1)
    return Hand(
        any_colour(rng) if gloved else skin,
        any_colour(rng),
        cuff=rng.uniform(2.2, 9),
        size=rng.uniform(0.8, 1.55),
        left=rng.random() < 0.5,
        gloved=gloved,
        reach=(rng.uniform(0.7, 1), *others),
        spread=rng.uniform(0.1, 1.8),
        bend=rng.normal(0.04, 0.12),
        relief=rng.uniform(0.2, 0.7),
    )


def hand_layer(
    canvas: Canvas, hand: Hand, fingertip: ArrayLike, angle: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The colours and mask of a hand that points along `angle`, in register with the canvas."""
    digits = [_joints(hand, index) for index in range(len(_DIGITS))]
    forward = heading(angle) * hand.size
    axes = np.array([forward, np.array([-forward[1], forward[0]]) * (-1 if hand.left else 1)])
    knuckles = np.asarray(fingertip) - digits[0][-1] @ axes
    paint = replace(
        canvas, image=np.tile(hand.skin.clip(0, 255).astype(np.uint8), (*canvas.image.shape[:2], 1))
    )
    mask, gaps = canvas.blank(), canvas.blank()
    paint_pen, mask_pen, gap_pen = (Pen(layer, knuckles, axes, 0) for layer in (paint, mask, gaps))

    mask_pen.fill(convex_hull(_PALM), (255,))
    mask_pen.fill([(-2.9, -0.92), (-2.9, 0.92), (-18, 1.9), (-18, -1.5)], (255,))
    for joints, (*_, width) in zip(digits, _DIGITS, strict=True):
        for bone, taper in zip(pairwise(joints), (1.06, 0.98, 0.88), strict=True):
            mask_pen.lines([bone], width * taper, (255,))
        _mark_digit(paint_pen, hand, joints, width, rng)
    for first, second in pairwise(digits[:4]):
        gap_pen.lines([(first + second) / 2 + (0.35, 0)], 0.02, (255,))
    sleeve = np.array([(-hand.cuff, -1.3), (-hand.cuff - 0.2, 1.35), (-19, 2.4), (-19, -2)])
    mask_pen.fill(sleeve, (255,))
    paint_pen.fill(sleeve, hand.sleeve)
    for x in -hand.cuff - rng.uniform(0.3, 6, 8):
        paint_pen.lines([[(x, -2), (x + rng.normal(0, 0.8), 2)]], 0.1, hand.sleeve * rng.uniform(0.75, 1.1))

    shade = _shading(canvas, cv2.subtract(mask.image, gaps.image), hand, rng)
    colours = cv2.multiply(
        cv2.blur(paint.image, (2, 2)), cv2.merge([shade, shade, shade**0.8]), dtype=cv2.CV_8U
    )
    return colours, cv2.blur(mask.image, (3, 3))


def lay_over(canvas: Canvas, colours: Array, mask: Array, height: float) -> None:
    """Puts something held above the base, and its soft shadow, on the canvas."""
    x, y = np.array(canvas.shadow_cast) * height * canvas.pitch_px
    shadow = cv2.warpAffine(
        mask,
        np.array([[1, 0, x], [0, 1, y]]),
        mask.shape[::-1],
        flags=cv2.INTER_NEAREST,
        borderMode=cv2.BORDER_REPLICATE,
    )
    shadow = cv2.blur(shadow, (round(canvas.pitch_px * 0.3 * height) + 1,) * 2)
    left, top, across, down = cv2.boundingRect(cv2.max(shadow, mask))
    if across:
        window = np.s_[top : top + down, left : left + across]
        darken(canvas.image[window], shadow[window], canvas.shadow_depth)
        blend(canvas.image[window], colours[window], mask[window] * np.float32(1 / 255))


def _joints(hand: Hand, index: int) -> Array:
    root, direction, length, _ = _DIGITS[index]
    is_thumb = index == len(_DIGITS) - 1
    start = direction * (0.7 + 0.3 * hand.spread if is_thumb else hand.spread)
    angles = start + np.arange(3) * (0.22 if is_thumb else hand.bend)
    bones = heading(angles) * (np.diff(_JOINTS) * length * hand.reach[index])[:, None]
    return np.cumsum(np.vstack([root, bones]), axis=0)


def _mark_digit(pen: Pen, hand: Hand, joints: Array, width: float, rng: np.random.Generator) -> None:
    """Knuckle creases, a flushed tip and a nail."""
    if hand.gloved:
        return
    along = (joints[-1] - joints[-2]) / np.linalg.norm(joints[-1] - joints[-2])
    across = np.array([-along[1], along[0]])
    pen.lines([joints[-2:]], width, hand.skin * (0.96, 0.95, 1))
    pen.disc(joints[0], width * 0.3, hand.skin * 1.04)
    for joint in joints[1:3]:
        creases = [
            joint + along * step + np.outer([-1, 1], across) * width * 0.28 for step in (-0.08, 0, 0.08)
        ]
        pen.lines(creases, 0.015, hand.skin * rng.uniform(0.78, 0.95))
    if np.linalg.norm(joints[-1] - joints[0]) > 1.8:
        nail = joints[-1] + box(-0.22, -0.18, 0.2, 0.18, 0.13) @ np.array([along, across])
        pen.fill(nail, hand.skin * 0.7 + np.array([62, 58, 72]) * rng.uniform(0.7, 1.2))


def _shading(canvas: Canvas, mask: Array, hand: Hand, rng: np.random.Generator) -> Array:
    """Inflates the outline into a rounded surface and lights it."""
    inside = cv2.distanceTransform((mask > 127).astype(np.uint8), cv2.DIST_L2, 3) / canvas.pitch_px
    height = cv2.blur(np.sqrt(1 - np.exp(inside * (-3 / hand.size))), (5, 5))
    x, y = (float(np.clip(cast, -0.4, 0.4)) * canvas.pitch_px / 14 for cast in canvas.shadow_cast)
    towards_light = x * cv2.Sobel(height, -1, 1, 0) + y * cv2.Sobel(height, -1, 0, 1)
    mottle = 0.035 * clouds(rng, mask.shape, 10, 8) + 0.015 * clouds(rng, mask.shape, 60, 45)
    shade: Array = 1 + hand.relief * (height - 0.9 + 0.6 * towards_light) + mottle
    return shade.clip(0.2, 1.3).astype(np.float32)
