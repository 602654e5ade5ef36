"""An operator's correction of the camera's reading."""

from msgspec.structs import replace

from ros_tdbkt.circuit.board import Board, Part
from ros_tdbkt.events.types import BoardSeen


class Correction:
    """A false part is left out while it is read. A missed one is put in until one of its neighbours goes."""

    def __init__(self, reading: BoardSeen, truth: Board) -> None:
        read, true = set(reading.parts), set(truth.canonical().parts)
        self._false, self._false_unknown = read - true, set(reading.unknown)
        # For a part with no neighbours, the rest of the board has to do.
        self._missed = {part: _around(part, reading) or read for part in true - read}

    def applied_to(self, reading: BoardSeen) -> BoardSeen:
        self._false &= set(reading.parts)
        self._false_unknown &= set(reading.unknown)
        self._missed = {
            part: then or set(reading.parts)
            for part, then in self._missed.items()
            if then <= set(reading.parts) and part not in reading.parts
        }
        parts = tuple(sorted({*reading.parts, *self._missed} - self._false))
        return replace(
            reading, parts=parts, unknown=tuple(p for p in reading.unknown if p not in self._false_unknown)
        )


def _around(part: Part, reading: BoardSeen) -> set[Part]:
    return {other for other in reading.parts if set(other.pegs) & set(part.pegs)}
