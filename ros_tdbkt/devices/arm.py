"""A simulated arm, which takes as long over a hand-over as a slow real one."""

from ros_tdbkt.circuit.board import SNAPS
from ros_tdbkt.circuit.kit import Kit

HAND_OVER_SEC = 6.0


class ArmError(Exception):
    pass


class SimulatedArm:
    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._arrival: float | None = None

    def fetch(self, part: str, time: float) -> None:
        if self._arrival is not None:
            raise ArmError("the arm is already carrying a part")
        if part not in SNAPS or not self._kit[part].count:
            raise ArmError(f"the kit has no {part}")
        self._arrival = time + HAND_OVER_SEC

    def has_arrived(self, time: float) -> bool:
        return self._arrival is not None and time >= self._arrival

    def go_home(self) -> None:
        self._arrival = None
