"""The two kinds of gripper. They run in the driver process, whose deadline covers their waits."""

import socket
import time
from typing import Any, Protocol

from ros_tdbkt.devices.arm.messages import ROBOTIQ_PORT, SILENCE_SEC, TOOL_INPUT_0

_ACTIVE, _MOVING, _CLOSED_ON_OBJECT = 3, 0, 2
_ACTIVATION_SEC, _STROKE_SEC = 5.0, 0.6


class GripperError(Exception):
    pass


class Gripper(Protocol):
    def grip(self, close: bool) -> None: ...

    def feel(self) -> tuple[bool, bool | None]:
        """Whether the fingers are still, and whether they hold something, if that can be told."""


class Robotiq:
    """Through the socket of Robotiq's URCap."""

    def __init__(self, address: str) -> None:
        self._wanted: int | None = None
        try:
            self._socket = socket.create_connection((address, ROBOTIQ_PORT), SILENCE_SEC)
        except OSError:
            raise GripperError(
                "the Robotiq gripper does not answer; install its URCap, or set arm.gripper in bench.yaml"
            ) from None
        self.active = self._get("STA") == _ACTIVE

    def activate(self) -> None:
        """The fingers close and open, unless it is active already."""
        if not self.active:
            self._ask("SET ACT 0")
            self._ask("SET ACT 1")
        deadline = time.monotonic() + _ACTIVATION_SEC
        while self._get("STA") != _ACTIVE:
            if time.monotonic() > deadline:
                raise GripperError("the Robotiq gripper does not activate; try it on the pendant")
            time.sleep(0.05)

    def grip(self, close: bool) -> None:
        self._wanted = 255 if close else 0
        self._ask(f"SET POS {self._wanted} SPE 100 FOR 0 GTO 1")  # The least force that it has.

    def feel(self) -> tuple[bool, bool | None]:
        # Until the gripper echoes the request, OBJ still describes the last one.
        begun = self._wanted in (None, self._get("PRE"))
        state = self._get("OBJ")
        return self._wanted is None or (begun and state != _MOVING), state == _CLOSED_ON_OBJECT

    def _get(self, variable: str) -> int:
        value = self._ask(f"GET {variable}").removeprefix(variable).strip()
        if not value.isdecimal():
            raise GripperError("the Robotiq gripper has no power; check its cable and the emergency stop")
        return int(value)

    def _ask(self, line: str) -> str:
        try:
            self._socket.sendall(f"{line}\n".encode())
            if answer := self._socket.recv(64):
                return answer.decode(errors="replace")
        except OSError:
            pass
        raise GripperError("the Robotiq gripper stopped answering")


class ToolOutput:
    """Closes while tool output 0 is high. A sensor, if there is one, holds tool input 0 high on a part."""

    def __init__(self, io: Any, receiver: Any, has_sensor: bool) -> None:
        self._io, self._receiver, self._has_sensor = io, receiver, has_sensor
        self._still_from = 0.0

    def grip(self, close: bool) -> None:
        self._io.setToolDigitalOut(0, close)
        self._still_from = time.monotonic() + _STROKE_SEC

    def feel(self) -> tuple[bool, bool | None]:
        sensed = bool(self._receiver.getActualDigitalInputBits() >> TOOL_INPUT_0 & 1)
        return time.monotonic() > self._still_from, sensed if self._has_sensor else None
