"""The arm as the robot uses it: disabled until an operator enables it, and again after any fault."""

import math
from typing import Literal

import numpy as np

from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.errands import Ending, Errand, Tray
from ros_tdbkt.devices.arm.link import Link, LinkError
from ros_tdbkt.devices.arm.messages import Status, TakeControl
from ros_tdbkt.devices.arm.motion import UnsafeMoveError, check_routes
from ros_tdbkt.devices.arm.routines import Routines
from ros_tdbkt.devices.bench import Bench
from ros_tdbkt.errors import InputError

BLOCKED_SEC = 15.0
_RECONNECT_SEC = 1.0


class Arm:
    """Call `tick` about 25 times a second, with monotonic time. The arm stops if the ticks do."""

    def __init__(self, address: str, bench: Bench, rng: np.random.Generator, now: float) -> None:
        self._address, self._settings, self._rng, self._now = address, bench.arm, rng, now
        self._cell: Cell | None = None
        self._cause = "no operator has enabled it"
        try:
            check_routes(cell := Cell(bench))
            self._cell = cell
        except InputError as error:
            self._cause = str(error)
        self.tray = Tray(self._cell.slots if self._cell else [])
        self.mode: Literal["disabled", "enabling", "enabled"] = "disabled"
        self._link: Link | None = Link(address, bench.arm.gripper, now)
        self._link_trouble, self._reconnect_at, self._left_a_program = "", now, False
        self._routines: Routines | None = None
        self._errand: Errand | None = None
        self._clear_until, self._blocked_since_tick = -math.inf, False

    @property
    def status(self) -> Status | None:
        return self._link.status if self._link else None

    @property
    def at_work(self) -> bool:
        return bool(self._routines and self._routines.at_work)

    @property
    def trouble(self) -> str:
        """Why it is disabled."""
        if self.mode != "disabled":
            return ""
        return (self.status.stopped_by if self.status else self._link_trouble) or self._cause

    def see_spot(self, clear: bool, now: float) -> None:
        """Call for each new camera frame. Without them the spot counts as blocked."""
        self._clear_until = now + self._settings.stale_view_sec if clear else -math.inf
        self._blocked_since_tick |= not clear  # Frames can come faster than ticks.

    def enable(self) -> None:
        """One attempt, now. A request never waits for a fault to clear, when nobody would expect a move."""
        if self.mode == "disabled" and self._cell and self._link and self._link.status:
            at_spot = self._cell.in_zone(self._cell.body.centres(self._link.status.joints))
            self._link.send(TakeControl(fingers_free=self._now < self._clear_until or not at_spot))
            self.mode = "enabling"

    def disable(self, cause: str) -> None:
        if self.mode != "disabled":
            self._cause, self._left_a_program = cause, self._left_a_program or self.mode == "enabled"
            self.close()
            self.mode, self._routines, self._link_trouble = "disabled", None, ""
            if self._errand:
                self._errand.end(Ending.STOPPED, cause)

    def restock(self) -> None:
        """A working arm keeps a slot free for the part that it carries. A stopped one does not."""
        if self.mode == "disabled":
            self.tray.carried = None
        self.tray.emptied &= {self.tray.carried}

    def fetch(self, part: str) -> Errand:
        errand = Errand(part)
        if self.mode != "enabled":
            errand.end(Ending.UNAVAILABLE, f"the arm is disabled: {self.trouble or 'it is starting'}")
        elif self._errand and self._errand.ending is None:
            errand.end(Ending.BUSY, f"the arm is fetching {self._errand.part}")
        elif not (self.tray.slot_of(part) or (self.tray.carried and self.tray.carried.part == part)):
            errand.end(Ending.OUT_OF_STOCK, f"the tray has no {part}")
        else:
            self._errand = errand
        return errand

    def tick(self, now: float) -> None:
        elapsed, self._now = now - self._now, now
        if self._link is None and now >= self._reconnect_at:
            self._link = Link(self._address, self._settings.gripper, now, self._left_a_program)
        if self._link is None:
            return
        try:
            self._link.poll(now)
            if self._link.status:
                self._left_a_program = False
                self._act(self._link, self._link.status, elapsed)
        except UnsafeMoveError as error:
            self.disable(f"{error}; guide it back near home with the pendant")
        except LinkError as error:
            if self.mode == "disabled":
                self.close()
                self._link_trouble, self._reconnect_at = str(error), now + _RECONNECT_SEC
            self.disable(str(error))

    def close(self) -> None:
        if self._link:
            self._link.close()
        self._link = None

    def _act(self, link: Link, status: Status, elapsed: float) -> None:
        if self.mode == "enabling" and status.in_control and self._cell:
            self.mode, self._routines = "enabled", Routines(self._cell, self.tray, link, self._rng)
        if self._routines is None:
            return
        clear = self._now < self._clear_until and not self._blocked_since_tick
        self._blocked_since_tick = False
        if self._errand and not clear:
            self._errand.blocked_sec += elapsed
            if self._errand.blocked_sec > BLOCKED_SEC:
                self._errand.end(Ending.BLOCKED, "the hand-over spot was not seen to be clear")
        if self._errand and self._errand.ending:
            self._errand = None
        self._routines.tick(self._now, clear, self._errand)
