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
from ros_tdbkt.vision.render.scenes import Scene
from ros_tdbkt.vision.training.examples import UNSURE, Renders, in_the_open, labels, upside_down
from ros_tdbkt.vision.training.loop import optimise, prepare
from ros_tdbkt.vision.training.network import build_network, load_exported
from ros_tdbkt.vision.training.pool import Pool
from ros_tdbkt.vision.training.quantising import quantise
from ros_tdbkt.vision.training.windows import Example, around_the_worst, window

_NEW_SCENES, _OLD_SCENES, _OLD_WINDOWS = 4, 1, 14  # In each step.
_KEPT_SCENES, _KEPT_WINDOWS, _RENDERS_AHEAD = 4000, 20_000, 200
_HARD_PEG_LOSS, _HARD_COVER_LOSS = 0.03, 1.0
_CALIBRATION_RENDERS = 64
_CONTINUING_PACE, _PACE_A_STEP = 0.22, 3e-5  # A short run has no time to recover from large steps.
# Bodies are rarer than wires, and a wrong one matters more.
_HEAD_WEIGHTS = (2, 2, 1.5, 1.5, 1, 0.75, 1.8, 1.5)
_NEAR_COVER_WEIGHT = 0.2  # Much of what lies beside a hand cannot be read, and the tracker remembers it.


def train_detector(
    out: Path, steps: int, seed: int, report: Callable[[int, float], None], start: Path | None = None
) -> None:
    rng, network, renders = prepare(seed), build_network(), Renders(seed)
    scenes = iter(DataLoader(renders, None, sampler=count(), num_workers=1, prefetch_factor=_RENDERS_AHEAD))
    samples = [scene.view for scene in islice(scenes, min(_CALIBRATION_RENDERS, _NEW_SCENES * steps))]
    if start:
        load_exported(network, start, _inputs(samples, rng))
        network.eval()  # Normalising by a few scenes is noise, which a trained network no longer needs.
    lessons = _Lessons(network, rng)

    def loss(_: int) -> torch.Tensor:
        total = lessons.of_scenes(list(islice(scenes, _NEW_SCENES))) + lessons.of_windows()
        return total / (2 * _NEW_SCENES * ROWS * COLUMNS)

    pace = min(_CONTINUING_PACE, steps * _PACE_A_STEP) if start else 1
    optimise(network, loss, steps, VIEW_SIZE, out, report, pace)
    quantise(out, samples)


class _Lessons:
    """Gives losses, and repeats what was hard: windows for their parts, whole scenes for what covers them."""

    def __init__(self, network: nn.Module, rng: np.random.Generator) -> None:
        self._network, self._rng = network, rng
        self._scenes: Pool[Scene] = Pool(rng, _KEPT_SCENES)
        self._windows: Pool[list[Example]] = Pool(rng, _KEPT_WINDOWS)

    def of_scenes(self, new: list[Scene]) -> torch.Tensor:
        old = self._scenes.draw(_OLD_SCENES)
        scenes = new + [upside_down(each) if self._rng.random() < 0.5 else each for each in old.values()]
        losses = self._losses([Example(scene.view, labels(scene)) for scene in scenes])
        of_parts, of_cover = losses[:, :HIDDEN].sum(dim=1), losses[:, HIDDEN:].sum(dim=(1, 2, 3))
        in_sight = of_parts * torch.from_numpy(np.stack([in_the_open(scene) for scene in scenes]))
        self._scenes.record(list(old), of_cover.detach().numpy()[len(new) :])
        for index, scene in enumerate(new):
            self._keep_if_hard(scene, in_sight[index].detach().numpy(), of_cover[index].item())
        return torch.lerp(in_sight, of_parts, _NEAR_COVER_WEIGHT).sum() + of_cover.sum()

    def of_windows(self) -> torch.Tensor:
        if not (drawn := self._windows.draw(_OLD_WINDOWS)):
            return torch.zeros(())
        losses = self._losses([turns[self._rng.integers(4)] for turns in drawn.values()]).sum(dim=(1, 2, 3))
        self._windows.record(list(drawn), losses.detach().numpy())
        return losses.sum()

    def _keep_if_hard(self, scene: Scene, peg_losses: Array, cover_loss: float) -> None:
        if peg_losses.max() > _HARD_PEG_LOSS:
            pegs = around_the_worst(peg_losses, self._rng)
            self._windows.add(window(scene, *pegs), peg_losses[pegs].sum())
        if cover_loss > _HARD_COVER_LOSS:
            self._scenes.add(scene, cover_loss)

    def _losses(self, examples: list[Example]) -> torch.Tensor:
        """By example, head, row and column."""
        views, choices = zip(*examples, strict=True)
        heads = self._network(_inputs(views, self._rng))[:, :SCORES, 1:-1, 1:-1].split(HEAD_SIZES, dim=1)
        right = torch.from_numpy(np.stack(choices)).long()
        per_peg = [
            weight * cross_entropy(scores, right[:, head], reduction="none", ignore_index=UNSURE)
            for head, (scores, weight) in enumerate(zip(heads, _HEAD_WEIGHTS, strict=True))
        ]
        return torch.stack(per_peg, dim=1)


def _inputs(views: Iterable[Array], rng: np.random.Generator) -> torch.Tensor:
    inputs = np.stack([network_input(develop(nudge(view, rng), rng)) for view in views])
    return torch.from_numpy(inputs).contiguous(memory_format=torch.channels_last)
