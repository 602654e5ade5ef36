"""The base grid, the shapes of the parts, and a board of placed parts."""

from collections.abc import Iterable
from functools import cache, lru_cache

from msgspec import Struct

from ros_tdbkt.errors import InputError

ROWS, COLUMNS = 7, 10
MAX_PARTS = 200

Offsets = tuple[tuple[int, int], ...]

POSITIONS = {
    f"{'ABCDEFG'[row]}{column + 1}": (row, column) for row in range(ROWS) for column in range(COLUMNS)
}
PEGS = {position: peg for peg, position in POSITIONS.items()}

WIRES = tuple(f"W{length}" for length in range(1, 7))
BATTERIES = ("B1", "B3")
POLARISED = frozenset({*BATTERIES, "D1", "M1", "U1", "U2", "U3"})

# (row, column) of each snap with the label upright, in the order that boards list them.
SNAPS: dict[str, Offsets] = {
    **{wire: tuple((0, column) for column in range(length)) for length, wire in enumerate(WIRES, 1)},
    **dict.fromkeys(("B1", "B3", "S1", "S2", "D1", "R1", "RP", "L1", "M1", "SP"), ((0, 0), (0, 2))),
    **dict.fromkeys(("U1", "U2"), ((0, 0), (0, 1), (0, 2), (1, 0), (1, 2))),
    "U3": ((0, 0), (0, 2), (1, 0), (1, 1), (1, 2)),
}


class Part(Struct, frozen=True, order=True):
    """One part on the board. `pegs` lists every snap, `+` first."""

    part: str
    pegs: tuple[str, ...]

    def reversed(self) -> "Part":
        """The same two-snap part or wire, turned end for end."""
        return Part(self.part, self.pegs[::-1])

    def canonical(self) -> "Part":
        """One spelling for a part that is the same either way round."""
        if self.part in POLARISED or POSITIONS[self.pegs[0]] <= POSITIONS[self.pegs[-1]]:
            return self
        return self.reversed()


class Board(Struct, frozen=True):
    """Parts that share a peg are connected. Where it matters, later parts lie on top."""

    parts: tuple[Part, ...]

    def canonical(self) -> "Board":
        """Equal for equal boards, however their parts were listed."""
        return Board(tuple(sorted(part.canonical() for part in self.parts)))

    def has(self, part: str) -> bool:
        return any(placed.part == part for placed in self.parts)


def turned(offsets: Offsets, quarter_turns: int) -> Offsets:
    """Offsets after turning clockwise, as seen from above, about the origin."""
    for _ in range(quarter_turns % 4):
        offsets = tuple((column, -row) for row, column in offsets)
    return offsets


def place(part: str, first_peg: str, quarter_turns: int = 0) -> Part | None:
    """The part with its first snap on a peg, or None if it would leave the base."""
    row, column = POSITIONS[first_peg]
    positions = [(row + down, column + right) for down, right in turned(SNAPS[part], quarter_turns)]
    if all(position in PEGS for position in positions):
        return Part(part, tuple(PEGS[position] for position in positions))
    return None


def under_cells(part: Part) -> set[tuple[int, int]]:
    """Where a battery's cells lie, on the left as one walks from + to -. They may overhang the base."""
    if part.part not in BATTERIES:
        return set()
    (top, left), (bottom, right) = (POSITIONS[peg] for peg in part.pegs)
    down, across = (bottom - top) // 2, (right - left) // 2
    return {
        (top + along * down - aside * across, left + along * across + aside * down)
        for along in range(3)
        for aside in (1, 2)
    }


def checked(parts: Iterable[Part]) -> Board:
    """A board from parts as people type them. Refuses what could not be built."""
    tidy = tuple(Part(p.part.strip().upper(), tuple(peg.strip().upper() for peg in p.pegs)) for p in parts)
    if len(tidy) > MAX_PARTS:
        raise InputError(f"parts: {len(tidy)} parts is more than the limit of {MAX_PARTS}")
    require_buildable(tidy)
    return Board(tidy)


def require_buildable(parts: Iterable[Part]) -> None:
    for index, part in enumerate(parts):
        if fault := _fault(part):
            raise InputError(f"parts[{index}]: {fault}")


@lru_cache(4096)
def _fault(part: Part) -> str | None:
    if part.part not in SNAPS:
        return f"unknown part {part.part!r}; the parts are {', '.join(SNAPS)}"
    if len(part.pegs) != len(SNAPS[part.part]):
        return f"{part.part} has {len(SNAPS[part.part])} snaps, but {len(part.pegs)} pegs are listed"
    for peg in part.pegs:
        if peg not in POSITIONS:
            return f"{peg!r} is not a peg; rows are A to G and columns 1 to 10"
    row, column = POSITIONS[part.pegs[0]]
    offsets = tuple((down - row, right - column) for down, right in map(POSITIONS.__getitem__, part.pegs))
    if offsets not in _fits(part.part):
        example = place(part.part, "A1")
        assert example
        return f"{part.part} cannot reach {' '.join(part.pegs)}; its snaps lie like {' '.join(example.pegs)}"
    return None


@cache
def _fits(part: str) -> set[Offsets]:
    # Mirror images count, so that the mirror image of any board is a board.
    mirrored = tuple((-row, column) for row, column in SNAPS[part])
    return {turned(offsets, turns) for offsets in (SNAPS[part], mirrored) for turns in range(4)}


def half_turned(part: Part) -> Part:
    """The part as it appears once the whole base is turned 180 degrees."""
    positions = (POSITIONS[peg] for peg in part.pegs)
    return Part(part.part, tuple(PEGS[ROWS - 1 - row, COLUMNS - 1 - column] for row, column in positions))
