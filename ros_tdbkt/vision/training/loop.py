"""Trains the detector from nothing but its own renders."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn.functional import cross_entropy

from ros_tdbkt.circuit.board import COLUMNS, ROWS
from ros_tdbkt.vision.encoding import HEAD_SIZES
from ros_tdbkt.vision.training.examples import UNSURE, Pool
from ros_tdbkt.vision.training.network import build_network, export
from ros_tdbkt.vision.training.optimiser import Optimiser

_BATCH_SIZE = 8
_POOL_SIZE = 3000
_FIRST_RENDERS = 300
_WARM_UP_STEPS = 50
_COOLING_SHARE = 0.7
_CHECKPOINT_STEPS = 500
# Bodies are rarer than wires, and a wrong one matters more.
_HEAD_WEIGHTS = (1.5, 1.5, 1, 1, 1, 0.5, 0.7)


def train(out: Path, steps: int, seed: int, report: Callable[[int, float], None]) -> None:
    """At every checkpoint, writes `out` and reports the step and the recent loss."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    network = build_network()
    optimiser = Optimiser(network)
    pool = Pool(np.random.default_rng(seed), _POOL_SIZE)
    for _ in range(min(_FIRST_RENDERS, _BATCH_SIZE * steps)):
        pool.render_one()
    recent = []
    for step in range(1, steps + 1):
        pool.render_one()
        slots, inputs, labels = pool.batch(_BATCH_SIZE)
        views = torch.from_numpy(inputs).contiguous(memory_format=torch.channels_last)
        losses = _scene_losses(network(views), torch.from_numpy(labels))
        losses.mean().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step(pace=min(1, step / _WARM_UP_STEPS, (steps + 1 - step) / (_COOLING_SHARE * steps)))
        pool.record(slots, losses.detach().numpy())
        recent.append(losses.mean().item())
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            export(network, out)
            report(step, float(np.mean(recent)))
            recent.clear()


def _scene_losses(outputs: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    heads = outputs[:, :, 1:-1, 1:-1].split(HEAD_SIZES, dim=1)
    per_peg = [
        weight * cross_entropy(scores, labels[:, head], reduction="none", ignore_index=UNSURE)
        for head, (scores, weight) in enumerate(zip(heads, _HEAD_WEIGHTS, strict=True))
    ]
    return torch.stack(per_peg).sum(dim=(0, 2, 3)) / (ROWS * COLUMNS)
