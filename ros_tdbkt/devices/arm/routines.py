"""What an enabled arm does. Each routine is a generator that yields once a tick, and never blocks."""

import math
from collections.abc import Callable, Generator, Iterator

import numpy as np

from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.errands import Ending, Errand, Tray
from ros_tdbkt.devices.arm.link import Link
from ros_tdbkt.devices.arm.messages import Brake, Grip, MoveTo, Status
from ros_tdbkt.devices.arm.motion import UnsafeMoveError, glance, plan
from ros_tdbkt.vision.images import Array

Routine = Iterator[None]

_CLEAR_SEC = 0.5  # That the spot must have been clear, so that a hand that hovers does not jerk the arm.
_STEADY_SEC, _HOLD_OUT_SEC = 0.4, 15.0
_ARRIVED_RAD, _SHORT_SEC = 0.003, 1.0


class Routines:
    """Lasts from one enabling to the next stop, so nothing that was under way can carry on."""

    def __init__(self, cell: Cell, tray: Tray, link: Link, rng: np.random.Generator) -> None:
        self._cell, self._tray, self._link, self._rng = cell, tray, link, rng
        self._now, self._clear_from = 0.0, math.inf
        self._errand: Errand | None = None
        self.at_work = True  # As against resting or glancing around.
        self._running = self._run()

    def tick(self, now: float, spot_clear: bool, errand: Errand | None) -> None:
        self._now, self._errand = now, errand
        self._clear_from = min(self._clear_from, now) if spot_clear else math.inf
        next(self._running)

    @property
    def _status(self) -> Status:
        assert self._link.status
        return self._link.status

    @property
    def _joints(self) -> Array:
        return np.array(self._status.joints)

    def _run(self) -> Routine:
        yield from self._wait(lambda: self._link.settled)
        while True:
            yield from self._tidy_up()
            self.at_work = False
            while self._errand is None:
                yield from self._while_wanted(self._idle())
            self.at_work = True
            yield from self._while_wanted(self._hand_over(self._errand))
            yield

    def _while_wanted(self, routine: Routine) -> Routine:
        """Breaks it off when an errand comes or ends."""
        errand = self._errand
        for _ in routine:
            yield
            if self._errand is not errand:
                yield from self._brake()
                return

    def _idle(self) -> Routine:
        yield from self._pause(self._rng.uniform(*self._cell.settings.idle_pause_sec))
        if self._cell.settings.idle and (move := glance(self._cell, self._joints, self._rng)):
            yield from self._move(move.target)

    def _hand_over(self, errand: Errand) -> Routine:
        tray, cell = self._tray, self._cell
        if (slot := tray.slot_of(errand.part)) is None:
            errand.end(Ending.OUT_OF_STOCK, f"the tray has no {errand.part}")
            return
        yield from self._grip(close=False)
        yield from self._reach(slot.joints)
        tray.carried = slot
        yield from self._grip(close=True)
        tray.emptied.add(slot)
        if not self._status.holding:
            tray.carried = None
            errand.end(Ending.EMPTY_SLOT, f"the slot of {errand.part} was empty")
            return
        for pose in (cell.above(slot.joints), cell.above(cell.spot)):
            yield from self._carry(pose, errand)
        if not (cell.settings.give == "hold_out" and (yield from self._hold_out())):
            yield from self._carry(cell.spot, errand)
        tray.carried = None
        errand.end(Ending.GIVEN, errand.part)  # From here on it is too late to cancel.
        yield from self._grip(close=False)

    def _carry(self, pose: Array, errand: Errand) -> Routine:
        for _ in self._move(pose):
            if not self._status.holding:
                errand.end(Ending.DROPPED, f"{errand.part} was dropped")
            yield

    def _hold_out(self) -> Generator[None, None, bool]:
        """Whether the learner took it in time."""
        yield from self._pause(_STEADY_SEC)
        at_rest, until = self._status.force, self._now + _HOLD_OUT_SEC

        def taken() -> bool:
            pull = math.dist(self._status.force, at_rest)
            return pull > self._cell.settings.pull_newtons or not self._status.holding

        yield from self._wait(lambda: taken() or self._now > until)
        return taken()

    def _tidy_up(self) -> Routine:
        """From wherever the arm is. A part goes back to its slot, or if that is not known, to the spot."""
        tray, cell = self._tray, self._cell
        if self._status.holding:
            yield from self._reach(tray.carried.joints if tray.carried else cell.spot)
            if self._status.holding:
                tray.emptied -= {tray.carried}
            yield from self._grip(close=False)
        tray.carried = None
        yield from self._move(cell.above(self._joints))
        yield from self._move(cell.home)

    def _reach(self, pose: Array) -> Routine:
        """Up, across and down."""
        for leg in (self._cell.above(self._joints), self._cell.above(pose), pose):
            yield from self._move(leg)

    def _move(self, target: Array) -> Routine:
        while not self._is_at(target):
            move = plan(self._cell, self._joints, target)
            if move.in_zone and self._now - self._clear_from < _CLEAR_SEC:
                yield from self._wait(lambda: self._now - self._clear_from >= _CLEAR_SEC)
                continue
            self._link.send(MoveTo(target.tolist(), move.speed, move.acceleration))
            moving_at = self._now
            while not (self._link.settled and self._is_at(target)):
                if move.in_zone and self._clear_from == math.inf:
                    yield from self._brake()
                    break
                if not self._link.settled:
                    moving_at = self._now
                elif self._now - moving_at > _SHORT_SEC:
                    raise UnsafeMoveError("the arm stopped short of its target")
                yield

    def _is_at(self, target: Array) -> bool:
        return bool(np.abs(self._joints - target).max() < _ARRIVED_RAD)

    def _brake(self) -> Routine:
        if not self._link.settled:
            self._link.send(Brake())
        yield from self._wait(lambda: self._link.settled)

    def _grip(self, close: bool) -> Routine:
        self._link.send(Grip(close))
        yield from self._wait(lambda: self._link.settled)

    def _pause(self, seconds: float) -> Routine:
        until = self._now + seconds
        yield
        yield from self._wait(lambda: self._now >= until)

    def _wait(self, condition: Callable[[], bool]) -> Routine:
        while not condition():
            yield
