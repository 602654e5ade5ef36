"""Keeps examples to be learned from again, since drawing a scene costs more than learning from it."""

import numpy as np
import torch

from ros_tdbkt.vision.training.examples import Example

_LEAST_ODDS = 0.05


class Pool:
    """The latest examples, on the training device, drawn more often the higher their loss."""

    def __init__(self, first: list[Example], capacity: int, device: str) -> None:
        self._fields = [
            torch.from_numpy(field).new_empty((capacity, *field.shape), device=device) for field in first[0]
        ]
        self._losses = torch.zeros(capacity, device=device)
        self._added = 0
        self.add(first)

    def add(self, examples: list[Example]) -> None:
        device = self._losses.device
        slots = (self._added + torch.arange(len(examples), device=device)) % len(self._losses)
        for kept, new in zip(self._fields, zip(*examples, strict=True), strict=True):
            kept[slots] = torch.from_numpy(np.stack(new)).to(device)
        self._losses[slots] = torch.inf
        self._added += len(examples)

    def draw(self, count: int) -> tuple[torch.Tensor, ...]:
        """Their slots, then each field of the examples."""
        # By rank, so that a few unreadable ones cannot take over.
        easiest_first = self._losses[: self._added].argsort(stable=True)
        odds = torch.linspace(0, 1, len(easiest_first), device=easiest_first.device) ** 2 + _LEAST_ODDS
        slots = easiest_first[odds.multinomial(count)]
        return slots, *(field[slots] for field in self._fields)

    def record(self, slots: torch.Tensor, losses: torch.Tensor) -> None:
        before = self._losses[slots]
        self._losses[slots] = torch.where(before.isinf(), losses, (before + losses) / 2)
