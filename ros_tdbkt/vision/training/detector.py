"""Trains the detector from nothing but its own renders."""

import os
from collections.abc import Callable
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.utils.data import DataLoader

from ros_tdbkt.circuit.board import COLUMNS, ROWS
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.encoding import HEAD_SIZES, HIDDEN, SCORES
from ros_tdbkt.vision.grid import VIEW_SIZE
from ros_tdbkt.vision.training.examples import UNSURE, Renders
from ros_tdbkt.vision.training.loop import optimise, prepare
from ros_tdbkt.vision.training.network import build_network, load_exported
from ros_tdbkt.vision.training.pool import Pool
from ros_tdbkt.vision.training.quantising import quantise
from ros_tdbkt.vision.training.variation import network_inputs, varied

_FIRST_STEPS_OF_RENDERS, _STEPS_AHEAD = 100, 20
_CALIBRATION_RENDERS = 64
_GPU_WORKING_BYTES, _GPU_LEAST_BYTES = 10e9, 14e9
_CONTINUING_PACE, _PACE_A_STEP = 0.4, 3e-5  # A short run has no time to recover from large steps.
# Bodies are rarer than wires, and a wrong one matters more.
_HEAD_WEIGHTS = (2, 2, 1.5, 1.5, 1, 0.5, 1.2, 1)
_NEAR_COVER_WEIGHT = 0.3  # Much of what lies beside a hand cannot be read, and the tracker remembers it.


class _Plan(NamedTuple):
    device: str
    renders_a_step: int
    batch_size: int
    pool_size: int


_ON_CPU = _Plan("cpu", renders_a_step=2, batch_size=8, pool_size=8000)


def train_detector(
    out: Path,
    steps: int,
    seed: int,
    report: Callable[[int, float], None],
    start: Path | None = None,
    gpu: bool = False,
) -> None:
    rng, plan, network = prepare(seed), _on_gpu() if gpu else _ON_CPU, build_network()
    workers = max(len(os.sched_getaffinity(0)) - 1, 1)
    renders = iter(
        DataLoader(
            Renders(seed),
            plan.renders_a_step,
            sampler=count(),
            num_workers=workers,
            collate_fn=list,  # Tensors would go through /dev/shm, which containers keep small.
            multiprocessing_context="fork",  # The workers keep what `prepare` set.
            prefetch_factor=_STEPS_AHEAD,
        )
    )
    first = list(chain.from_iterable(islice(renders, min(_FIRST_STEPS_OF_RENDERS, plan.batch_size * steps))))
    pool = Pool(first, plan.pool_size, plan.device)
    samples = varied(_planes(pool.draw(min(_CALIBRATION_RENDERS, len(first)))[1])).cpu()
    if start:
        load_exported(network, start, network_inputs(samples))
    network.to(plan.device)

    def loss(_: int) -> Tensor:
        pool.add(next(renders))
        slots, views, labels, in_the_open = pool.draw(plan.batch_size)
        turns = int(rng.integers(4))
        scores = _scores(network, varied(_planes(views)), turns)
        losses = _scene_losses(scores, labels[:, turns].long(), in_the_open)
        pool.record(slots, losses.detach())
        return losses.mean()

    pace = min(_CONTINUING_PACE, steps * _PACE_A_STEP) if start else 1
    optimise(network, loss, steps, VIEW_SIZE, out, report, pace)
    quantise(out, samples.permute(0, 2, 3, 1).byte().contiguous().numpy())


def _on_gpu() -> _Plan:
    """Rendering sets the pace, so each scene is learned from many times, and as many as fit are kept."""
    if not torch.cuda.is_available() or (free_bytes := torch.cuda.mem_get_info()[0]) < _GPU_LEAST_BYTES:
        raise InputError(f"--gpu needs a CUDA card with {_GPU_LEAST_BYTES / 1e9:.0f} GB free")
    torch.backends.cudnn.benchmark = True
    example_bytes = sum(field.nbytes for field in Renders(0)[0])
    return _Plan("cuda", 8, 256, int((free_bytes - _GPU_WORKING_BYTES) / example_bytes))


def _planes(views: Tensor) -> Tensor:
    return views.permute(0, 3, 1, 2).contiguous().float()


def _scores(network: nn.Module, views: Tensor, quarter_turns: int) -> Tensor:
    """What the network says of views turned clockwise, at each peg's own row and column."""
    with torch.autocast("cuda", torch.bfloat16, enabled=views.is_cuda):
        outputs = network(network_inputs(views.rot90(-quarter_turns, (2, 3))))
    return outputs[:, :SCORES, 1:-1, 1:-1].float().rot90(quarter_turns, (2, 3))


def _scene_losses(scores: Tensor, labels: Tensor, in_the_open: Tensor) -> Tensor:
    per_peg = [
        weight * cross_entropy(choices, labels[:, head], reduction="none", ignore_index=UNSURE)
        for head, (choices, weight) in enumerate(zip(scores.split(HEAD_SIZES, 1), _HEAD_WEIGHTS, strict=True))
    ]
    of_parts, of_cover = torch.stack(per_peg[:HIDDEN]).sum(dim=0), torch.stack(per_peg[HIDDEN:]).sum(dim=0)
    total = torch.where(in_the_open, 1, _NEAR_COVER_WEIGHT) * of_parts + of_cover
    return total.sum(dim=(1, 2)) / (ROWS * COLUMNS)
