"""From the network's scores to parts that could be on a real base."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, SNAPS, WIRES, Part, place, under_cells
from ros_tdbkt.vision.encoding import (
    BODY_ACROSS,
    BODY_DOWN,
    FOREIGN_CHOICE,
    HAND,
    HEAD_SIZES,
    HEAD_STARTS,
    HIDDEN,
    LEAD,
    SPAN_ACROSS,
    SWITCH_CHOICES,
    answers,
    centre,
    footprint,
    turned_answers,
)
from ros_tdbkt.vision.images import Array

_SWITCH_LOG_ODDS = 3.0
_LEAD_LOG_ODDS = 1.5  # Leads are rarer on a bench than in training, and a false one stops the tutor.
_MOST_ANSWERS = len(WIRES) - 1


class Evidence(NamedTuple):
    """Log odds for every way that a part can lie, and for the state of every peg."""

    parts: Array  # Against nothing being there.
    certainty: Array  # Against every other answer, where the part is least sure.
    hidden: Array
    hand: Array
    unknown: Array  # A part from another kit is centred here, or a jumper lead is snapped on.

    @classmethod
    def from_scores(cls, scores: Array, quarter_turns: int = 0) -> "Evidence":
        """`scores` is the network's output at each peg, from a view turned clockwise by `quarter_turns`."""
        scores = _with_priors(scores)
        chances = np.exp(scores - np.repeat(np.maximum.reduceat(scores, HEAD_STARTS), HEAD_SIZES, axis=0))
        chances /= np.repeat(np.add.reduceat(chances, HEAD_STARTS), HEAD_SIZES, axis=0)
        alone = np.log((chances + 1e-7) / (1 - chances + 1e-7))
        nothing = scores[HEAD_STARTS]
        foreign = HEAD_STARTS[[BODY_ACROSS, BODY_DOWN]] + FOREIGN_CHOICE
        nothing[[BODY_ACROSS, BODY_DOWN]] = np.logaddexp(nothing[[BODY_ACROSS, BODY_DOWN]], scores[foreign])
        odds = scores - np.repeat(nothing, HEAD_SIZES, axis=0)
        hidden, hand, lead = odds[HEAD_STARTS[[HIDDEN, HAND, LEAD]] + 1]
        indices = _answer_indices(quarter_turns)
        return cls(
            np.append(odds, np.float32(0)).take(indices).sum(axis=0),
            np.append(alone, np.float32(np.inf)).take(indices).min(axis=0),
            hidden,
            hand,
            np.maximum(lead - _LEAD_LOG_ODDS, alone[foreign].max(axis=0)),
        )

    @property
    def covered(self) -> Array:
        return np.asarray(np.maximum(self.hidden, self.hand) > 0)

    def doubts(self, margin: float) -> Array:
        """Marks the pegs of each part that is neither likely nor unlikely, where another look could tell."""
        doubtful = np.zeros((ROWS, COLUMNS), bool)
        doubtful.put(_far_corners()[:, np.abs(self.certainty) < margin], True)
        doubtful[cv2.dilate(self.covered.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0] = False
        return doubtful

    def averaged_with(self, other: "Evidence", seen: Array, share: float) -> "Evidence":
        """`other` counts only in the rectangle of pegs that `seen` marks, and for parts wholly inside it."""
        whole = seen.take(_far_corners()).all(axis=0)
        fields = zip(self, other, (whole, whole, seen, seen, seen), strict=True)
        return Evidence(*(np.where(counts, one + share * (two - one), one) for one, two, counts in fields))


def _with_priors(scores: Array) -> Array:
    """Training gives foreign parts any colour. Real kits keep green for switches, so doubt favours one."""
    weighted = scores.copy()
    for start in HEAD_STARTS[[BODY_ACROSS, BODY_DOWN]]:
        bodies = weighted[start : start + HEAD_SIZES[BODY_ACROSS]]
        likeliest_of_ours = FOREIGN_CHOICE + 1 + bodies[FOREIGN_CHOICE + 1 :].argmax(axis=0)
        bodies[FOREIGN_CHOICE] -= _SWITCH_LOG_ODDS * np.equal.outer(SWITCH_CHOICES, likeliest_of_ours).any(
            axis=0
        )
    return weighted


def decode(evidence: Evidence) -> dict[Part, float]:
    """The likeliest parts that do not lie in one another's place, each with its confidence."""
    places = {_placements()[index]: index for index in np.flatnonzero(evidence.parts > 0)}
    likely = {part: float(evidence.parts[index]) for part, index in places.items()}
    lines: dict[tuple[int, int], dict[Part, float]] = defaultdict(dict)
    bodies: list[Part] = []
    for part in sorted(likely, key=likely.__getitem__, reverse=True):
        if part.part in WIRES[1:]:
            head, row, column, _ = answers(part)[0]
            lines[head, row if head == SPAN_ACROSS else column][part] = likely[part]
        elif not any(_clash(part, other) for other in bodies):
            bodies.append(part)
    chosen = bodies + [wire for line in lines.values() for wire in _best_wires(line)]
    return {
        part: round(float(1 / (1 + np.exp(-evidence.certainty[places[part]]))), 3) for part in sorted(chosen)
    }


def _clash(one: Part, other: Part) -> bool:
    """Parts may meet at a snap or along an IC's edge; any closer and one would hide the other."""
    first, second = footprint(one), footprint(other)
    if "W1" in (one.part, other.part):
        return False
    if centre(one) == centre(other) or under_cells(one) & under_cells(other):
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
def _far_corners() -> Array:
    """The first and the last peg, counted in reading order, at which each placement is answered for."""
    pegs = [[row * COLUMNS + column for _, row, column, _ in answers(part)] for part in _placements()]
    return np.array([(each[0], each[-1]) for each in pegs]).T


@cache
def _answer_indices(quarter_turns: int) -> Array:
    """Where each placement's answers are in the flattened scores. -1 pads the rest, and picks a zero."""
    indices = np.full((_MOST_ANSWERS, len(_placements())), -1)
    for index, part in enumerate(_placements()):
        for slot, (head, row, column, choice) in enumerate(turned_answers(part, quarter_turns)):
            indices[slot, index] = ((HEAD_STARTS[head] + choice) * ROWS + row) * COLUMNS + column
    return indices
