"""From the network's scores to parts that could be on a real base."""

from collections import defaultdict
from functools import cache

import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, SNAPS, WIRES, Part, place
from ros_tdbkt.vision.encoding import (
    BODY_ACROSS,
    BODY_DOWN,
    FOREIGN_CHOICE,
    HAND,
    HEAD_SIZES,
    HIDDEN,
    SPAN_ACROSS,
    answers,
    centre,
    footprint,
    half_turned,
)
from ros_tdbkt.vision.images import Array

_HEAD_STARTS = np.cumsum((0, *HEAD_SIZES[:-1]))
_MOST_ANSWERS = len(WIRES) - 1
# In training a foreign part is as common as any one of ours. On a bench it is rarer.
_FOREIGN_LOG_PRIOR = np.log(1 / 4)


class Evidence:
    """Log odds, against "nothing", for every way that a part can lie and for the state of every peg."""

    def __init__(self, parts: Array, hidden: Array, hand: Array) -> None:
        self.parts, self.hidden, self.hand = parts, hidden, hand

    @classmethod
    def from_scores(cls, scores: Array, turned: bool = False) -> "Evidence":
        """`scores` is the network's output at the pegs. `turned` says that it saw the view upside down."""
        nothing = scores[_HEAD_STARTS]
        for head in (BODY_ACROSS, BODY_DOWN):
            foreign = scores[_HEAD_STARTS[head] + FOREIGN_CHOICE] + _FOREIGN_LOG_PRIOR
            nothing[head] = np.logaddexp(nothing[head], foreign)
        odds = scores - np.repeat(nothing, HEAD_SIZES, axis=0)
        hidden, hand = odds[_HEAD_STARTS[[HIDDEN, HAND]] + 1]
        if turned:
            hidden, hand = hidden[::-1, ::-1], hand[::-1, ::-1]
        return cls(np.append(odds, 0)[_answer_indices(turned)].sum(axis=1), hidden, hand)

    def averaged_with(self, other: "Evidence") -> "Evidence":
        return Evidence(
            (self.parts + other.parts) / 2, (self.hidden + other.hidden) / 2, (self.hand + other.hand) / 2
        )


def least_margin(scores: Array) -> float:
    """The log odds between the best two choices, where the network is least sure of a part."""
    heads = np.split(scores, _HEAD_STARTS[1:])[:HIDDEN]
    return min(float(np.diff(np.sort(head, axis=0)[-2:], axis=0).min()) for head in heads)


def decode(evidence: Evidence) -> list[Part]:
    """The likeliest parts that do not lie in one another's place."""
    likely = {
        _placements()[index]: float(evidence.parts[index]) for index in np.flatnonzero(evidence.parts > 0)
    }
    lines: dict[tuple[int, int], dict[Part, float]] = defaultdict(dict)
    bodies: list[Part] = []
    for part in sorted(likely, key=likely.__getitem__, reverse=True):
        if part.part in WIRES[1:]:
            head, row, column, _ = answers(part)[0]
            lines[head, row if head == SPAN_ACROSS else column][part] = likely[part]
        elif not any(_clash(part, other) for other in bodies):
            bodies.append(part)
    return bodies + [wire for line in lines.values() for wire in _best_wires(line)]


def _clash(one: Part, other: Part) -> bool:
    """Parts may meet at a snap or along an IC's edge; any closer and one would hide the other."""
    first, second = footprint(one), footprint(other)
    if "W1" in (one.part, other.part):
        return False
    if centre(one) == centre(other):
        return True
    return len(first & second) > (1 if len(one.pegs) == len(other.pegs) == 2 else 3)


def _best_wires(odds: dict[Part, float]) -> list[Part]:
    """The likeliest wires in one row or column that share no span: weighted interval scheduling."""
    chains: list[tuple[float, tuple[int, int], list[Part]]] = [(0, (-1, -1), [])]
    for wire in sorted(odds, key=lambda wire: POSITIONS[wire.pegs[-1]]):
        start, end = POSITIONS[wire.pegs[0]], POSITIONS[wire.pegs[-1]]
        total, _, wires = max(chain for chain in chains if chain[1] <= start)
        chains.append((total + odds[wire], end, [*wires, wire]))
    return max(chains)[2]


@cache
def _placements() -> list[Part]:
    placed = (place(name, peg, turns) for name in SNAPS for peg in POSITIONS for turns in range(4))
    return sorted({part.canonical() for part in placed if part})


@cache
def _answer_indices(turned: bool) -> Array:
    """Where each placement's answers are in the flattened scores. -1 pads short rows and picks a zero."""
    indices = np.full((len(_placements()), _MOST_ANSWERS), -1)
    for index, part in enumerate(_placements()):
        for slot, (head, row, column, choice) in enumerate(answers(half_turned(part) if turned else part)):
            indices[index, slot] = ((_HEAD_STARTS[head] + choice) * ROWS + row) * COLUMNS + column
    return indices
