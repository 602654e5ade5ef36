"""What the network takes in and what its outputs mean. Training and decoding both go through here.

At every peg the network answers eight multiple-choice questions, its heads. Choice 0 is always "nothing".
"""

from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import cv2
import numpy as np

from ros_tdbkt.circuit.board import COLUMNS, POLARISED, POSITIONS, ROWS, SNAPS, WIRES, Part, half_turned
from ros_tdbkt.vision.images import Array

FOREIGN = "foreign"
"""A part from another kit, shaped like a two-snap part or an IC. It has a choice of its own."""

COMPONENTS = tuple(name for name in SNAPS if name not in WIRES)

# (part, whether its first snap is its right or lower one)
_BODIES = (
    None,
    (FOREIGN, False),
    *((name, False) for name in COMPONENTS),
    *((name, True) for name in COMPONENTS if name in POLARISED),
)
# (wire, which of its spans, counted from the left or the top)
_SPANS = (None, *((wire, span) for spans, wire in enumerate(WIRES) for span in range(spans)))
FOREIGN_CHOICE = _BODIES.index((FOREIGN, False))
SWITCH_CHOICES = [_BODIES.index((name, False)) for name in ("S1", "S2")]

# Each direction has its own heads, so that parts can cross.
BODY_ACROSS, BODY_DOWN, SPAN_ACROSS, SPAN_DOWN, SPACER, HIDDEN, HAND, LEAD = range(8)
_CROSSWISE = (BODY_DOWN, BODY_ACROSS, SPAN_DOWN, SPAN_ACROSS, SPACER)
HEAD_SIZES = (len(_BODIES), len(_BODIES), len(_SPANS), len(_SPANS), 2, 2, 2, 2)
HEAD_STARTS = np.cumsum((0, *HEAD_SIZES[:-1]))
SCORES, FEATURES = sum(HEAD_SIZES), 128


class Answer(NamedTuple):
    head: int
    row: int
    column: int
    choice: int


def answers(part: Part) -> list[Answer]:
    """What the network says when it sees this part: one answer for a body, one per span for a wire."""
    positions = [POSITIONS[peg] for peg in part.pegs]
    if part.part == "W1":
        return [Answer(SPACER, *positions[0], 1)]
    down = positions[0][1] == positions[1][1]
    if part.part in WIRES:
        return [
            Answer(SPAN_DOWN if down else SPAN_ACROSS, *start, _SPANS.index((part.part, span)))
            for span, (start, _) in enumerate(pairwise(sorted(positions)))
        ]
    backwards = part.part in POLARISED and positions[0] > positions[1]
    return [Answer(BODY_DOWN if down else BODY_ACROSS, *centre(part), _BODIES.index((part.part, backwards)))]


def turned_answers(part: Part, quarter_turns: int) -> list[Answer]:
    """What it says of the part in a view turned clockwise, each at the peg's own row and column."""
    said = answers(part)
    # A quarter turn takes left-to-right to top-to-bottom, but top-to-bottom to right-to-left.
    if quarter_turns + (said[0].head in (BODY_DOWN, SPAN_DOWN)) in (2, 3):
        turned = answers(half_turned(part))
        said = [each._replace(row=ROWS - 1 - each.row, column=COLUMNS - 1 - each.column) for each in turned]
    return [each._replace(head=_CROSSWISE[each.head]) for each in said] if quarter_turns % 2 else said


@cache
def centre(component: Part) -> tuple[int, int]:
    """The one peg that an IC or a two-snap part lies over without snapping to it."""
    (position,) = footprint(component) - {POSITIONS[peg] for peg in component.pegs}
    return position


@cache
def footprint(part: Part) -> frozenset[tuple[int, int]]:
    """The (row, column) of each peg in the rectangle that the part's snaps span."""
    rows, columns = zip(*(POSITIONS[peg] for peg in part.pegs), strict=True)
    return frozenset(product(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)))


def network_input(view: Array, block: int = 1) -> Array:
    """Channels-first floats, with the exposure divided out, and blocks of pixels as channels."""
    grey = sum(cv2.mean(view)[:3]) / 3 + 8
    down, across = (-size % block for size in view.shape[:2])
    whole = cv2.copyMakeBorder(view, 0, down, 0, across, cv2.BORDER_CONSTANT, value=(grey,) * 3)
    rows = len(whole) // block
    planes = whole.reshape(rows, block, -1, 3 * block).transpose(1, 3, 0, 2).reshape(3 * block**2, rows, -1)
    scaled = np.multiply(planes, np.float32(1 / grey), dtype=np.float32)
    scaled -= 1
    return scaled
