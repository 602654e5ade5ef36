"""Random colours, noise and table tops."""

import cv2
import numpy as np

from ros_tdbkt.vision.images import Array


def clouds(rng: np.random.Generator, shape: tuple[int, ...], across: float, down: float) -> Array:
    """Smooth noise of about unit spread, with this many blobs each way."""
    coarse = rng.standard_normal((int(down) + 2, int(across) + 2), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def any_colour(rng: np.random.Generator) -> Array:
    """Mostly muted, sometimes vivid."""
    grey = rng.uniform(15, 245)
    colour: Array = grey + (rng.uniform(0, 255, 3) - grey) * rng.random() ** 1.5
    return colour


def shaded(colour: Array, shade: Array) -> Array:
    """An image of one colour under a field of brightness."""
    positive = np.maximum(shade, 0)
    return cv2.merge([cv2.convertScaleAbs(positive, alpha=float(channel)) for channel in colour])


def wood(rng: np.random.Generator, shape: tuple[int, ...], colour: Array) -> Array:
    rings = np.sin(np.arange(shape[0], dtype=np.float32)[:, None] * 0.22 + 5 * clouds(rng, shape, 1, 7))
    return shaded(colour, 1 + 0.018 * (rings + clouds(rng, shape, 9, 260) + clouds(rng, shape, 2, 14)))


def random_table(rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
    """Plain, grained, carpeted, checked or littered."""
    small = (shape[0] // 2, shape[1] // 2)
    colour = any_colour(rng)
    kind = rng.random()
    if kind < 0.25:
        colour = np.array([0.55, 0.78, 1]) ** rng.uniform(0.3, 2) * rng.uniform(80, 240)
    elif kind < 0.45:
        colour = rng.uniform(170, 245) + rng.normal(0, 6, 3)
    shade = 1 + rng.uniform(0, 0.06) * clouds(rng, small, 3, 2)
    for _ in range(rng.integers(3)):
        across, down = np.exp(rng.uniform(1, 5, 2)) if rng.random() < 0.4 else [rng.uniform(25, 140)] * 2
        shade += rng.uniform(0.02, 0.22) * clouds(rng, small, across, down)
    if rng.random() < 0.08:
        y, x = np.indices(small) // rng.integers(5, 50)
        shade *= 1 - rng.uniform(0.1, 0.5) * ((x + y * rng.integers(2)) % 2)
    table = shaded(colour, shade)
    for _ in range(rng.integers(1, 7) if rng.random() < 0.25 else 0):
        start, end = rng.integers(-40, small[1] + 40, (2, 2)).tolist()
        cv2.line(table, start, end, any_colour(rng).tolist(), int(np.exp(rng.uniform(0, 4.5))), cv2.LINE_AA)
    return cv2.resize(table, (shape[1], shape[0]))
