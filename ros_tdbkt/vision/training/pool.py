"""Keeps hard examples to be learned from again, since drawing a scene costs more than learning from it."""

from typing import Generic, TypeVar

import numpy as np

from ros_tdbkt.vision.images import Array

_KEPT_FOR_EACH_DRAWN = 40  # A pool that is still small would be learned by heart.

Item = TypeVar("Item")


class Pool(Generic[Item]):
    """The latest items, drawn more often the higher their loss."""

    def __init__(self, rng: np.random.Generator, capacity: int) -> None:
        self._rng = rng
        self._items: dict[int, Item] = {}
        self._losses = np.zeros(capacity)
        self._added = 0

    def add(self, item: Item, loss: float) -> None:
        slot = self._added % len(self._losses)
        self._items[slot], self._losses[slot] = item, loss
        self._added += 1

    def draw(self, count: int) -> dict[int, Item]:
        """By slot. Nothing, until there are plenty."""
        if len(self._items) < _KEPT_FOR_EACH_DRAWN * count:
            return {}
        # By rank, so that a few unreadable ones cannot take over.
        ranks = self._losses[: len(self._items)].argsort(kind="stable").argsort()
        odds = (ranks / len(ranks)) ** 2 + 0.05
        slots = self._rng.choice(len(ranks), count, replace=False, p=odds / odds.sum())
        return {slot: self._items[slot] for slot in slots}

    def record(self, slots: list[int], losses: Array) -> None:
        self._losses[slots] = (self._losses[slots] + losses) / 2
