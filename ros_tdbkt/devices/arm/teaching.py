"""Takes an operator through the poses, with the arm in freedrive. It commands no move but the fingers'."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any

import numpy as np

from ros_tdbkt.circuit.board import SNAPS
from ros_tdbkt.devices.arm.cell import edge_fault, pegs_fault
from ros_tdbkt.devices.arm.kinematics import Body
from ros_tdbkt.devices.arm.link import Link
from ros_tdbkt.devices.arm.messages import Freedrive, Grip, TakeControl
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.grid import CORNER_PEGS
from ros_tdbkt.vision.images import Array

PLACES, POSES = ("pegs", "lens", "edge"), ("spot", "home")
_LENS_HEIGHTS_MM = 400, 3000


def chosen_steps(only: str, parts: Sequence[str]) -> list[str]:
    """In the order in which they are taught. A part that is named twice gets two slots."""
    if not only.strip():
        return [*PLACES, *parts, *POSES, "workspace"]
    order = [*PLACES, *SNAPS, *POSES, "workspace"]
    steps = [
        word.upper() if word.upper() in SNAPS else word.lower() for word in only.replace(",", " ").split()
    ]
    if unknown := [step for step in steps if step not in order]:
        raise InputError(f"--only {unknown[0]}: choose from {', '.join(order)}")
    return sorted(steps, key=order.index)


class Teacher:
    def __init__(
        self, link: Link, tool_length_mm: float, ask: Callable[[str], str], taught: dict[str, Any]
    ) -> None:
        """`ask` shows a request and waits for a line. Poses go into `taught` as bench.yaml holds them."""
        self._link, self._ask_operator, self._taught = link, ask, taught
        self._body = Body(tool_length_mm / 1000)
        self._closed: bool | None = None

    def teach(self, steps: Sequence[str]) -> None:
        self._link.wait(lambda: self._link.answered)
        self._ask("Take hold of the arm, clear of its fingers, which may close. It will go into freedrive.")
        for command in (TakeControl(fingers_free=True), Freedrive()):
            self._link.send(command)
            self._link.wait(lambda: self._link.answered)
        slots: dict[str, list[list[float]]] = {}
        for step in steps:
            self._set_fingers(closed=step in PLACES)
            if step in SNAPS:
                slots.setdefault(step, []).append(
                    self._pose(f"Put the open fingers around the {step} in its slot.")
                )
                self._taught["slots"] = self._taught["slots"] | slots
            else:
                self._taught[step] = getattr(self, f"_{step}")()

    def _pegs(self) -> list[list[float]]:
        requests = [
            f"Touch peg {peg}, as calibration.png labels it, with the fingertips." for peg in CORNER_PEGS
        ]
        return self._places(requests, pegs_fault)

    def _edge(self) -> list[list[float]]:
        line = "end of the line that the arm must never cross towards the learner."
        return self._places(
            [f"Touch the table at one {line}", f"Touch the table at the other {line}"], edge_fault
        )

    def _lens(self) -> list[float]:
        ((x, y, z),) = self._places(["Touch the table straight under the camera's lens."], lambda _: "")
        low, high = _LENS_HEIGHTS_MM
        while True:
            typed = self._ask(f"Type the lens's height above the table, from {low} to {high} mm.")
            with suppress(ValueError):
                height = float(typed.lower().strip().removesuffix("mm").replace(",", "."))
                if low <= height <= high:
                    return [x, y, round(z + height, 1)]

    def _spot(self) -> list[float]:
        return self._pose("Hold the gripper as if to set a part down on the hand-over spot.")

    def _home(self) -> list[float]:
        return self._pose("Put the arm where it should rest: raised, and away from the base and the spot.")

    def _places(self, requests: Sequence[str], fault_of: Callable[[Array], str]) -> list[list[float]]:
        preface = ""
        while True:
            joints = [self._pose(preface * (not n) + request) for n, request in enumerate(requests)]
            if not (fault := fault_of(places := self._body.tip(np.radians(joints)))):
                return list(np.round(1000 * places, 1).tolist())
            preface = f"Again, since {fault}. "

    def _pose(self, request: str) -> list[float]:
        self._ask(request)
        heard = self._link.status
        status = self._link.wait(lambda: self._link.status is not heard and self._link.settled)
        return list(np.degrees(status.joints).round(2).tolist())

    def _set_fingers(self, closed: bool) -> None:
        if closed != self._closed:
            self._ask(f"Keep clear of the fingers, which will {'close' if closed else 'open'}.")
            self._link.send(Grip(closed))
            self._link.wait(lambda: self._link.settled)
            self._closed = closed

    def _ask(self, request: str) -> str:
        """The link's pulse has to go on while the operator takes their time."""
        answer: Future[str] = Future()

        def listen() -> None:
            try:
                answer.set_result(self._ask_operator(request))
            except InputError as error:
                answer.set_exception(error)

        Thread(target=listen, daemon=True).start()
        self._link.wait(answer.done)
        return answer.result()
