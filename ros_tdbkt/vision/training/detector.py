"""Trains the detector from nothing but its own renders."""

from collections.abc import Callable
from itertools import count, islice
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader

from ros_tdbkt.circuit.board import COLUMNS, ROWS
from ros_tdbkt.vision.encoding import HEAD_SIZES, SCORES
from ros_tdbkt.vision.grid import VIEW_SIZE
from ros_tdbkt.vision.training.examples import UNSURE, Pool, Renders
from ros_tdbkt.vision.training.loop import optimise, prepare
from ros_tdbkt.vision.training.network import build_network, load_exported
from ros_tdbkt.vision.training.quantising import quantise

_BATCH_SIZE = 8
_POOL_SIZE = 8000
_FIRST_RENDERS, _RENDERS_A_STEP, _RENDERS_AHEAD = 300, 2, 200
_CALIBRATION_RENDERS = 64
_CONTINUING_PACE, _PACE_A_STEP = 0.4, 3e-5  # A short run has no time to recover from large steps.
# Bodies are rarer than wires, and a wrong one matters more.
_HEAD_WEIGHTS = (2, 2, 1.5, 1.5, 1, 0.5, 1.2, 1)


def train_detector(
    out: Path, steps: int, seed: int, report: Callable[[int, float], None], start: Path | None = None
) -> None:
    pool = Pool(prepare(seed), _POOL_SIZE)
    network = build_network()
    scenes = iter(
        DataLoader(
            Renders(seed),
            batch_size=None,
            sampler=count(),
            num_workers=1,
            multiprocessing_context="fork",  # The worker keeps what `prepare` set.
            prefetch_factor=_RENDERS_AHEAD,
        )
    )
    pool.add(islice(scenes, min(_FIRST_RENDERS, _BATCH_SIZE * steps)))
    if start:
        load_exported(
            network, start, torch.cat([torch.from_numpy(pool.batch(_BATCH_SIZE)[1]) for _ in range(8)])
        )

    def loss(_: int) -> torch.Tensor:
        pool.add(islice(scenes, _RENDERS_A_STEP))
        slots, inputs, labels = pool.batch(_BATCH_SIZE)
        views = torch.from_numpy(inputs).contiguous(memory_format=torch.channels_last)
        losses = _scene_losses(network(views), torch.from_numpy(labels))
        pool.record(slots, losses.detach().numpy())
        return losses.mean()

    optimise(
        network,
        loss,
        steps,
        VIEW_SIZE,
        out,
        report,
        min(_CONTINUING_PACE, steps * _PACE_A_STEP) if start else 1,
    )
    quantise(out, (Renders(seed)[number].view for number in range(min(_CALIBRATION_RENDERS, steps))))


def _scene_losses(outputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    heads = outputs[:, :SCORES, 1:-1, 1:-1].split(HEAD_SIZES, dim=1)
    per_peg = [
        weight * cross_entropy(scores, labels[:, head], reduction="none", ignore_index=UNSURE)
        for head, (scores, weight) in enumerate(zip(heads, _HEAD_WEIGHTS, strict=True))
    ]
    return torch.stack(per_peg).sum(dim=(0, 2, 3)) / (ROWS * COLUMNS)
