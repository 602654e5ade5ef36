"""A move, in words."""

from string import Template

from ros_tdbkt.circuit.board import WIRES, Board, Part
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.repair.moves import Move
from ros_tdbkt.circuit.repair.surface import body, snaps
from ros_tdbkt.circuit.schematic import PINS
from ros_tdbkt.files import Section, Text, require_slots


class StepPhrases(Section, frozen=True, kw_only=True):
    """$first and $last are the pegs at a part's two ends, or at opposite corners of a chip."""

    join: Text = "Join $first to $last with a $new."
    put: Text = "Put the $new $where."
    take: Text = "Take the $old off the board."
    turn: Text = "Turn the $old around."
    move: Text = "Move the $old so that it lies $where."
    swap: Text = "Take off the $old, and put the $new $where."
    take_batteries: Text = "Take the batteries off the board."
    which: Text = "$name between $first and $last"
    which_spacer: Text = "$name on $first"
    where: Text = "between $first and $last"
    where_plus: Text = "between $first and $last, with its plus on $plus"
    where_chip: Text = "with its plus on $plus, and opposite corners on $first and $last"

    def __post_init__(self) -> None:
        for key, allowed in _SLOTS.items():
            require_slots(key, getattr(self, key), allowed, ", ".join(f"${slot}" for slot in sorted(allowed)))


_SLOTS = {
    "join": {"first", "last", "new"},
    "put": {"new", "where"},
    "take": {"old"},
    "turn": {"old"},
    "move": {"old", "where"},
    "swap": {"old", "new", "where"},
    "take_batteries": set(),
    "which": {"name", "first", "last"},
    "which_spacer": {"name", "first"},
    "where": {"first", "last"},
    "where_plus": {"first", "last", "plus"},
    "where_chip": {"first", "last", "plus"},
}


def spoken(move: Move, board: Board, kit: Kit, phrases: StepPhrases) -> str:
    slots: dict[str, str] = {}
    if move.taken:
        old = move.taken[0]
        slots["old"] = kit[old.part].name
        if old.part in WIRES or sum(part.part == old.part for part in board.parts) > 1:
            which = phrases.which if len(old.pegs) > 1 else phrases.which_spacer
            slots["old"] = Template(which).substitute(_ends(old), name=slots["old"])
    if new := move.placed:
        ends = _ends(new)
        polar = phrases.where_chip if len(new.pegs) > 2 else phrases.where_plus
        where = Template(polar if "plus" in ends else phrases.where).substitute(ends)
        slots |= {**ends, "new": kit[new.part].name, "where": where}
    return Template(getattr(phrases, _verb(move))).substitute(slots)


def _verb(move: Move) -> str:
    new = move.placed
    if new is None:
        return "take_batteries" if len(move.taken) > 1 else "take"
    if not move.taken:
        return "join" if new.part in WIRES else "put"
    if (old := move.taken[0]).part != new.part:
        return "swap"
    return "turn" if snaps(old) | body(old) == snaps(new) | body(new) else "move"


def _ends(part: Part) -> dict[str, str]:
    pins, pegs = PINS.get(part.part, ()), part.canonical().pegs
    plus = {"plus": pegs[pins.index("+")]} if "+" in pins else {}
    return {"first": pegs[0], "last": pegs[-1], **plus}
