"""Steadies readings over time."""

from collections.abc import Hashable, Iterable
from itertools import product

from ros_tdbkt.circuit.board import POSITIONS, Board, Part
from ros_tdbkt.vision.detector import Reading
from ros_tdbkt.vision.encoding import footprint

SETTLE_SEC = 0.15

_PLAIN_CONFIDENCE = 0.9
_ROUNDING_SEC = 1e-6


class Tracker:
    """The first reading is taken as it is. After that a change counts once it has lasted `SETTLE_SEC`.

    Parts that are plain to see in a picture at rest do not wait, since more frames would say the same.
    """

    def __init__(self) -> None:
        self._parts: _SteadySet[Part] = _SteadySet()
        self._hidden: _SteadySet[str] = _SteadySet()
        self._unknown: _SteadySet[str] = _SteadySet()
        self._confidence: dict[Part, float] = {}
        self._hand: _SteadySet[bool] = _SteadySet()

    def update(self, reading: Reading, time_sec: float, at_rest: bool = False) -> Reading:
        """`at_rest` says that the picture is as in the last frame, and has been checked for a bump."""
        in_full_view = not (reading.hand or reading.hidden or self._hand.members or self._hidden.members)
        plain = at_rest and in_full_view and min(reading.confidence, default=1) >= _PLAIN_CONFIDENCE
        parts = self._parts.update(self._believed_parts(reading), time_sec, 0 if plain else SETTLE_SEC)
        hidden = self._hidden.update(reading.hidden, time_sec)
        hand = self._hand.update([True] if reading.hand else [], time_sec)
        remembered = (self._unknown.members or set()) & set(reading.hidden)
        unknown = self._unknown.update({*reading.unknown, *remembered}, time_sec)
        self._confidence |= zip(reading.board.parts, reading.confidence, strict=False)
        self._confidence = {part: self._confidence.get(part, 0.0) for part in sorted(parts)}
        hidden_pegs, unknown_pegs = (
            tuple(sorted(pegs, key=POSITIONS.__getitem__)) for pegs in (hidden, unknown)
        )
        board = Board(tuple(self._confidence))
        return Reading(board, bool(hand), hidden_pegs, unknown_pegs, tuple(self._confidence.values()))

    def _believed_parts(self, reading: Reading) -> Iterable[Part]:
        """What is remembered where the view is blocked, and what is seen elsewhere."""
        seen = reading.board.canonical().parts
        if self._parts.members is None:
            return seen
        blocked = _blocked(reading)
        kept = [part for part in self._parts.members if footprint(part) & blocked]
        # The visible end of a half-covered wire looks like a shorter wire.
        return kept + [
            part
            for part in seen
            if not footprint(part) & blocked
            and (
                part in self._parts.members or all(len(footprint(part) & footprint(old)) < 2 for old in kept)
            )
        ]


def _blocked(reading: Reading) -> set[tuple[int, int]]:
    """Hidden pegs, and around a hand their neighbours too, since fingers reach between pegs."""
    reach = (-1, 0, 1) if reading.hand else (0,)
    hidden = (POSITIONS[peg] for peg in reading.hidden)
    return {(row + down, column + right) for (row, column), down, right in product(hidden, reach, reach)}


class _SteadySet[Item: Hashable]:
    """A set that an item joins or leaves only after every frame for a while has said so."""

    def __init__(self) -> None:
        self.members: set[Item] | None = None
        self._differs_since_sec: dict[Item, float] = {}

    def update(self, seen: Iterable[Item], time_sec: float, settle_sec: float = SETTLE_SEC) -> set[Item]:
        now = set(seen)
        if self.members is None:
            self.members = now
        # The minimum restarts the wait if the clock has jumped back.
        waiting = {
            item: min(self._differs_since_sec.get(item, time_sec), time_sec) for item in now ^ self.members
        }
        settled = {item for item, since in waiting.items() if time_sec - since > settle_sec - _ROUNDING_SEC}
        self._differs_since_sec = {item: since for item, since in waiting.items() if item not in settled}
        self.members = self.members ^ settled
        return self.members
