"""Trains the small network that finds pegs at any angle, from renders alone."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS
from ros_tdbkt.vision.encoding import network_input
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.locator import PITCH_RANGE_PX, STRIDE
from ros_tdbkt.vision.render.canvas import Canvas
from ros_tdbkt.vision.render.optics import develop, photograph
from ros_tdbkt.vision.render.scenes import wide_scene
from ros_tdbkt.vision.training.loop import optimise, prepare
from ros_tdbkt.vision.training.network import Residual, convolution

_SIZE = 128
_BATCH_SIZE = 12
_FIRST_RENDERS = 150
_STEPS_A_RENDER = 3
_NEAR_PITCHES = 0.27
_PEGS = np.array([position[::-1] for position in POSITIONS.values()], float)
_CELLS = STRIDE * np.indices((_SIZE // STRIDE,) * 2)[::-1].reshape(2, -1).T


def train_locator(out: Path, steps: int, seed: int, report: Callable[[int, float], None]) -> None:
    rng = prepare(seed)
    # The dilated layers see far enough to tell the last row of pegs from the table beyond it.
    network = nn.Sequential(
        convolution(3, 16, (5, 5), stride=2),
        convolution(16, 32, stride=2),
        *(Residual(32, dilation=dilation) for dilation in (1, 2, 4, 2, 4, 1)),
        nn.Conv2d(32, 3, 1),
    ).to(memory_format=torch.channels_last)
    scenes = [wide_scene(rng) for _ in range(min(_FIRST_RENDERS, steps))]

    def loss(step: int) -> torch.Tensor:
        if step % _STEPS_A_RENDER == 0:
            scenes.append(wide_scene(rng))
        examples = [_example(scenes[index], rng) for index in rng.integers(len(scenes), size=_BATCH_SIZE)]
        views, near, offsets = (torch.from_numpy(np.stack(arrays)) for arrays in zip(*examples, strict=True))
        outputs = network(views.contiguous(memory_format=torch.channels_last)).flatten(2)
        misses = ((outputs[:, 1:] - offsets).abs().sum(dim=1) * near).mean()
        return binary_cross_entropy_with_logits(outputs[:, 0], near) + misses

    optimise(network, loss, steps, (_SIZE, _SIZE), out, report)


def _example(scene: tuple[Canvas, bool], rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """A crop from a random viewpoint; whether each cell is near a peg; and the way to that peg, in cells."""
    canvas, has_base = scene
    pitch_px = np.exp(rng.uniform(*np.log(PITCH_RANGE_PX)))
    angle = (
        rng.uniform(0, 2 * np.pi) if rng.random() < 0.5 else rng.integers(4) * np.pi / 2 + rng.normal(0, 0.08)
    )
    x, y = rng.uniform((0, 0), (COLUMNS - 1, ROWS - 1))
    tilt = np.eye(3) + np.vstack([np.c_[rng.normal(0, 0.05, (2, 2)), [0, 0]], [*rng.normal(0, 0.012, 2), 0]])
    turn = cv2.getRotationMatrix2D((0, 0), np.degrees(angle), pitch_px) + np.array([0, 0, _SIZE / 2])
    grid_to_crop = np.vstack([turn, [0, 0, 1]]) @ tilt @ np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]])
    (left, top), scale = canvas.origin_px, canvas.pitch_px
    to_crop = grid_to_crop @ np.linalg.inv(np.array([[scale, 0, left], [0, scale, top], [0, 0, 1]]))
    source = canvas.image
    if rng.random() < 0.2:  # A frame that ends just beyond the base.
        edge = int(left - rng.uniform(0.2, 0.8) * scale)
        source = cv2.copyMakeBorder(
            source[edge:-edge, edge:-edge], edge, edge, edge, edge, cv2.BORDER_REPLICATE
        )
    crop = cv2.warpPerspective(source, to_crop, (_SIZE, _SIZE), borderMode=cv2.BORDER_REPLICATE)
    ways = cv2.perspectiveTransform(_PEGS[None], grid_to_crop)[0] - _CELLS[:, None]
    nearest = ways[np.arange(len(_CELLS)), np.square(ways).sum(axis=2).argmin(axis=1)]
    near = has_base & (np.hypot(*nearest.T) < _NEAR_PITCHES * pitch_px)
    view = network_input(develop(photograph(crop, rng) if rng.random() < 0.4 else crop, rng))
    return view, near.astype(np.float32), (nearest.T / STRIDE).astype(np.float32)
