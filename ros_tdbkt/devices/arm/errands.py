"""A request for a part, how it can end, and the parts that are left."""

from dataclasses import dataclass
from enum import IntEnum

from ros_tdbkt.devices.arm.cell import Slot


class Ending(IntEnum):
    """As in HandOver.action."""

    GIVEN = 1
    CANCELLED = 2
    UNAVAILABLE = 3
    BUSY = 4
    OUT_OF_STOCK = 5
    EMPTY_SLOT = 6
    DROPPED = 7
    BLOCKED = 8
    STOPPED = 9


@dataclass(eq=False)
class Errand:
    part: str
    ending: Ending | None = None
    detail: str = ""
    blocked_sec: float = 0.0

    def end(self, ending: Ending, detail: str = "") -> None:
        """The first ending stands."""
        if self.ending is None:
            self.ending, self.detail = ending, detail


class Tray:
    def __init__(self, slots: list[Slot]) -> None:
        self._slots = slots
        self.emptied: set[Slot] = set()
        self.carried: Slot | None = None  # Whose part is in the gripper.

    @property
    def stock(self) -> list[str]:
        return [slot.part for slot in self._slots if slot not in self.emptied]

    def slot_of(self, part: str) -> Slot | None:
        return next((slot for slot in self._slots if slot.part == part and slot not in self.emptied), None)
