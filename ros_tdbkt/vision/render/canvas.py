"""Flat shapes at a height above the base, seen in perspective. Lengths are in pitches, colours are BGR."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.lettering import strokes

Colour = Sequence[float] | Array
Window = tuple[slice, slice]

_SUBPIXEL_BITS = 4
_SUBPIXELS = 1 << _SUBPIXEL_BITS


@dataclass(frozen=True)
class Canvas:
    image: Array
    pitch_px: float
    origin_px: tuple[float, float]
    """Where peg A1 is."""
    eye: tuple[float, float, float] = (4.5, 3.0, 25.0)
    """The camera's column, row and height."""
    shadow_cast: tuple[float, float] = (0.2, 0.3)
    """How far a shadow falls from something one pitch high."""
    shadow_depth: float = 0.35

    def blank(self) -> "Canvas":
        """A black one-channel canvas in register with this one."""
        return replace(self, image=np.zeros(self.image.shape[:2], np.uint8))

    def pen(self, at: ArrayLike = (0, 0), along: ArrayLike = (1, 0), height: float = 0) -> "Pen":
        """A pen whose origin is `at` and whose x axis is `along`."""
        x, y = np.asarray(along, float)
        return Pen(self, np.asarray(at, float), np.array([[x, y], [-y, x]]), height)


class Pen:
    def __init__(self, canvas: Canvas, at: Array, axes: Array, height: float) -> None:
        self.canvas, self.at, self.axes, self.height = canvas, at, axes, height
        nadir = np.array(canvas.eye[:2])
        zoom = canvas.eye[2] / (canvas.eye[2] - height)
        self._matrix = axes * (zoom * canvas.pitch_px)
        self._offset = (nadir + (at - nadir) * zoom) * canvas.pitch_px + canvas.origin_px
        self._unit_px = float(np.hypot(*self._matrix[0]))

    def raised(self, by: float) -> "Pen":
        return Pen(self.canvas, self.at, self.axes, self.height + by)

    def moved(self, x: float, y: float) -> "Pen":
        return Pen(self.canvas, self.at + np.array([x, y]) @ self.axes, self.axes, self.height)

    def pixels(self, points: ArrayLike) -> Array:
        projected: Array = np.asarray(points) @ self._matrix + self._offset
        return projected

    def fill(self, outline: ArrayLike, colour: Colour) -> None:
        fill_pixels(self.canvas.image, self.pixels(outline), colour)

    def lines(self, polylines: Sequence[ArrayLike], width: float, colour: Colour) -> None:
        # Smoothing makes a line about a pixel wider than asked.
        thickness = max(1, round(width * self._unit_px - 1))
        points = [_fixed(self.pixels(line)) for line in polylines]
        cv2.polylines(
            self.canvas.image, points, False, _scalar(colour), thickness, cv2.LINE_AA, _SUBPIXEL_BITS
        )

    def disc(self, centre: ArrayLike, radius: float, colour: Colour) -> None:
        x, y = _fixed(self.pixels(centre)).tolist()
        size = round(max(radius * self._unit_px - 0.5, 0.3) * _SUBPIXELS)
        cv2.circle(self.canvas.image, (x, y), size, _scalar(colour), -1, cv2.LINE_AA, _SUBPIXEL_BITS)

    def text(self, text: str, centre: ArrayLike, size: float, colour: Colour) -> None:
        self.lines([stroke * size + np.asarray(centre) for stroke in strokes(text)], size / 6, colour)

    def wall(self, outline: ArrayLike, rise: float, colour: Colour) -> None:
        """The side of a convex shape that rises from here, or hangs below if `rise` is negative."""
        fill_pixels(self.canvas.image, self._hull(outline, rise), colour)

    def tint(self, outline: ArrayLike, colour: Colour, opacity: float) -> None:
        """Transparent plastic."""
        window, mask = self._mask(self.pixels(outline), 1)
        if mask.size:
            blend(self.canvas.image[window], colour, mask * np.float32(opacity / 255))

    def gloss(self, outline: ArrayLike, reflection: Array) -> None:
        """Whitens a shape by a patch of opacities that is stretched over it."""
        window, mask = self._mask(self.pixels(outline), 1)
        if mask.size:
            opacity = cv2.resize(reflection, mask.shape[::-1]) * mask * np.float32(1 / 255)
            blend(self.canvas.image[window], (255, 250, 248), opacity)

    def shadow(self, outline: ArrayLike, rise: float = 0, strength: float = 1) -> None:
        cast = np.array(self.canvas.shadow_cast)
        points = self.at + np.asarray(outline) @ self.axes
        both = np.vstack([points + cast * min(self.height, 0.5), points + cast * (self.height + rise)])
        softness = round(self.canvas.pitch_px * (0.06 + 0.05 * rise))
        window, mask = self._mask(convex_hull(self.canvas.pen().pixels(both)), softness)
        if mask.size:
            soft = cv2.blur(mask, (2 * softness + 1,) * 2)
            darken(self.canvas.image[window], soft, self.canvas.shadow_depth * strength)

    def _hull(self, outline: ArrayLike, rise: float) -> Array:
        return convex_hull(np.vstack([self.pixels(outline), self.raised(rise).pixels(outline)]))

    def _mask(self, pixels: Array, margin: int) -> tuple[Window, Array]:
        x, y, width, height = cv2.boundingRect(pixels.astype(np.float32))
        left, top = max(x - margin, 0), max(y - margin, 0)
        window = np.s_[top : max(y + height + margin, 0), left : max(x + width + margin, 0)]
        mask = np.zeros(self.canvas.image[window].shape[:2], np.uint8)
        if mask.size:
            fill_pixels(mask, pixels - (left, top), (255,))
        return window, mask


def fill_pixels(image: Array, pixels: Array, colour: Colour) -> None:
    cv2.fillPoly(image, [_fixed(pixels)], _scalar(colour), cv2.LINE_AA, _SUBPIXEL_BITS)


def blend(image: Array, paint: Colour, opacity: Array) -> None:
    """Lays a colour, or another image, over an image in place."""
    layer = np.asarray(paint)
    if layer.ndim == 1:
        layer = cv2.rectangle(np.empty_like(image), (0, 0), image.shape[1::-1], _scalar(paint), -1)
    image[:] = cv2.blendLinear(layer, image, opacity, 1 - opacity)


def darken(image: Array, mask: Array, depth: float) -> None:
    shade = cv2.multiply(image, cv2.cvtColor(mask, cv2.COLOR_GRAY2BGR), scale=depth / 255)
    image[:] = cv2.subtract(image, shade)


def convex_hull(points: Array) -> Array:
    return cv2.convexHull(points.astype(np.float32))[:, 0]


def box(left: float, top: float, right: float, bottom: float, radius: float = 0) -> Array:
    """The outline of a rectangle with round corners."""
    x0, y0, x1, y1 = left + radius, top + radius, right - radius, bottom - radius
    centres = np.array([(x1, y1), (x0, y1), (x0, y0), (x1, y0)])
    return (centres[:, None] + radius * _quarter_arcs()).reshape(-1, 2) if radius else centres


def circle(radius: float, x: float = 0, y: float = 0) -> Array:
    outline: Array = _quarter_arcs().reshape(-1, 2) * radius + (x, y)
    return outline


def closed(outline: Array) -> Array:
    return np.vstack([outline, outline[:1]])


def heading(angle: Any) -> Array:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


@cache
def _quarter_arcs() -> Array:
    return heading((np.arange(4)[:, None] + np.linspace(0, 1, 6)) * np.pi / 2)


def _fixed(pixels: Array) -> Array:
    return (pixels * _SUBPIXELS).astype(np.int32)


def _scalar(colour: Colour) -> list[float]:
    return [float(channel) for channel in colour]
