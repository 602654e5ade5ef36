"""The interaction network of one problem, and the value of each of its states."""

import sys
from collections.abc import Iterator
from functools import cached_property
from heapq import heappop, heappush
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ros_tdbkt.models.hints.traces import state_of

GOAL_VALUE, STEP_COST = 100.0, 1.0

Kind = Literal["start", "intermediate", "goal", "mistake", "error"]
Transition = Literal["subgoal", "correction", "simple solution", "rethinking", "error"]
Count = Annotated[int, Meta(ge=1, le=10**12)]

ASTRAY: tuple[Kind, ...] = ("mistake", "error")


class Node(Struct, frozen=True, array_like=True):
    state: str
    kind: Kind
    visits: Count
    successors: tuple[tuple[int, Count], ...]  # A node's index, and how often learners went there next.


class Network(Struct, frozen=True, dict=True):
    """Holds only what was observed, so that a saved network cannot disagree with its own values."""

    nodes: Annotated[tuple[Node, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        for place, node in enumerate(self.nodes):
            if node.state != state_of(node.state.split()) or self.index[node.state] != place:
                raise ValueError(f"nodes[{place}]: a state is listed once, with its tokens sorted")
            if node.kind == "goal" and node.successors:
                raise ValueError(f"nodes[{place}]: a goal has no successors")
            if not all(0 <= successor < len(self.nodes) for successor, _ in node.successors):
                raise ValueError(f"nodes[{place}]: a successor is not one of the {len(self.nodes)} nodes")

    @cached_property
    def index(self) -> dict[str, int]:
        return {node.state: place for place, node in enumerate(self.nodes)}

    def chances(self, node: int) -> Iterator[tuple[int, float]]:
        """Each successor s' with P(s, s')."""
        successors = self.nodes[node].successors
        total = sum(count for _, count in successors)
        return ((successor, count / total) for successor, count in successors)

    @cached_property
    def values(self) -> dict[int, float]:
        """V of the nodes that can reach a goal, highest first. The rest are dead ends, worth 0.

        This is value iteration in order of value. A node is worth less than its best successor, so one
        backup along each edge reaches the fixed point.
        """
        predecessors: list[list[tuple[int, float]]] = [[] for _ in self.nodes]
        for node in range(len(self.nodes)):
            for successor, chance in self.chances(node):
                predecessors[successor].append((node, chance))
        values: dict[int, float] = {}
        queue = [(-GOAL_VALUE, place) for place, node in enumerate(self.nodes) if node.kind == "goal"]
        while queue:
            negated, node = heappop(queue)
            if node not in values:
                values[node] = -negated
                for predecessor, chance in predecessors[node]:
                    if predecessor not in values:
                        heappush(queue, (-backup(chance * values[node]), predecessor))
        return values

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Places in `values`. They still fall towards a goal where values are too small to tell apart."""
        return {node: rank for rank, node in enumerate(self.values)}

    def transition(self, source: int, target: int) -> Transition:
        before, after = self.nodes[source], self.nodes[target]
        if after.kind in ASTRAY:
            return "error"
        if before.kind in ASTRAY:
            return "correction"
        if before.kind == "start":
            return "simple solution" if after.kind == "goal" else "subgoal"
        return "subgoal" if set(before.state.split()) <= set(after.state.split()) else "rethinking"


def backup(expected: float) -> float:
    """Equation 2 with gamma = 1, given the best P(s, s') V(s').

    A step costs at most half of what is left, so that the rarest way to a goal still beats a dead end.
    """
    return max(expected - STEP_COST, expected / 2, sys.float_info.min)
