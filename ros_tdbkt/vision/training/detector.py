"""Trains the detector from nothing but its own renders."""

from collections.abc import Callable, Iterable
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader

from ros_tdbkt.circuit.board import COLUMNS, ROWS
from ros_tdbkt.vision.encoding import HEAD_SIZES, HIDDEN, SCORES, network_input
from ros_tdbkt.vision.grid import VIEW_SIZE
from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.optics import develop, nudge
from ros_tdbkt.vision.training.examples import UNSURE, Renders, in_the_open, labels
from ros_tdbkt.vision.training.loop import optimise, prepare
from ros_tdbkt.vision.training.network import build_network, load_exported
from ros_tdbkt.vision.training.quantising import quantise
from ros_tdbkt.vision.training.windows import Example, Pool

_SCENES_A_STEP, _RENDERS_AHEAD = 4, 200
_WINDOWS_A_STEP, _POOL_SIZE = 16, 20_000
_KEPT_FOR_EACH_DRAWN = 40  # A pool that is still small would be learned by heart.
_CALIBRATION_RENDERS = 64
_CONTINUING_PACE, _PACE_A_STEP = 0.12, 3e-5  # A short run has no time to recover from large steps.
# Bodies are rarer than wires, and a wrong one matters more.
_HEAD_WEIGHTS = (2, 2, 1.5, 1.5, 1, 0.75, 1.8, 1.5)
_NEAR_COVER_WEIGHT = 0.2  # Much of what lies beside a hand cannot be read, and the tracker remembers it.


def train_detector(
    out: Path, steps: int, seed: int, report: Callable[[int, float], None], start: Path | None = None
) -> None:
    rng = prepare(seed)
    network, pool, renders = build_network(), Pool(rng, _POOL_SIZE), Renders(seed)
    scenes = iter(DataLoader(renders, None, sampler=count(), num_workers=1, prefetch_factor=_RENDERS_AHEAD))
    samples = [scene.view for scene in islice(scenes, min(_CALIBRATION_RENDERS, _SCENES_A_STEP * steps))]
    if start:
        load_exported(network, start, _inputs(samples, rng))
        network.eval()  # Normalising by a few scenes is noise, which a trained network no longer needs.

    def loss(_: int) -> torch.Tensor:
        new = list(islice(scenes, _SCENES_A_STEP))
        losses = _losses(network, [Example(scene.view, labels(scene)) for scene in new], rng)
        of_parts = losses[:, :HIDDEN].sum(dim=1)
        in_sight = of_parts * torch.from_numpy(np.stack([in_the_open(scene) for scene in new]))
        for scene, peg_losses in zip(new, in_sight.detach().numpy(), strict=True):
            pool.add(scene, peg_losses)
        total = torch.lerp(in_sight, of_parts, _NEAR_COVER_WEIGHT).sum() + losses[:, HIDDEN:].sum()
        if len(pool) >= _KEPT_FOR_EACH_DRAWN * _WINDOWS_A_STEP:
            slots, windows = pool.draw(_WINDOWS_A_STEP)
            of_windows = _losses(network, windows, rng).sum(dim=(1, 2, 3))
            pool.record(slots, of_windows.detach().numpy())
            total = total + of_windows.sum()
        return total / (2 * _SCENES_A_STEP * ROWS * COLUMNS)

    pace = min(_CONTINUING_PACE, steps * _PACE_A_STEP) if start else 1
    optimise(network, loss, steps, VIEW_SIZE, out, report, pace)
    quantise(out, samples)


def _inputs(views: Iterable[Array], rng: np.random.Generator) -> torch.Tensor:
    inputs = np.stack([network_input(develop(nudge(view, rng), rng)) for view in views])
    return torch.from_numpy(inputs).contiguous(memory_format=torch.channels_last)


def _losses(network: nn.Module, examples: list[Example], rng: np.random.Generator) -> torch.Tensor:
    """By example, head, row and column."""
    views, choices = zip(*examples, strict=True)
    heads = network(_inputs(views, rng))[:, :SCORES, 1:-1, 1:-1].split(HEAD_SIZES, dim=1)
    right = torch.from_numpy(np.stack(choices)).long()
    per_peg = [
        weight * cross_entropy(scores, right[:, head], reduction="none", ignore_index=UNSURE)
        for head, (scores, weight) in enumerate(zip(heads, _HEAD_WEIGHTS, strict=True))
    ]
    return torch.stack(per_peg, dim=1)
