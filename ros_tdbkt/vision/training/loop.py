"""The training loop that both networks share."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from ros_tdbkt.vision.images import reuse_frame_memory
from ros_tdbkt.vision.training.network import export
from ros_tdbkt.vision.training.optimiser import Optimiser

_WARM_UP_STEPS = 50
_COOLING_SHARE = 0.7
_CHECKPOINT_STEPS = 500


def prepare(seed: int) -> np.random.Generator:
    """One thread and one seed, so that a run can be repeated."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    reuse_frame_memory()
    torch.manual_seed(seed)
    return np.random.default_rng(seed)


def optimise(
    network: nn.Sequential,
    loss: Callable[[int], torch.Tensor],
    steps: int,
    size: tuple[int, int],
    out: Path,
    report: Callable[[int, float], None],
    peak_pace: float = 1.0,
) -> None:
    """At every checkpoint, writes `out` and reports the step and the recent loss."""
    optimiser, recent = Optimiser(network), []
    for step in range(1, steps + 1):
        value = loss(step)
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step(
            peak_pace * min(1, step / _WARM_UP_STEPS, (steps + 1 - step) / (_COOLING_SHARE * steps))
        )
        recent.append(value.item())
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            export(network, size, out)
            report(step, float(np.mean(recent)))
            recent.clear()
