"""The two kinds of gripper. They run in the driver process, whose deadline covers their waits."""

import socket
import time
from typing import Any, Protocol

from ros_tdbkt.devices.arm.messages import ROBOTIQ_PORT, SILENCE_SEC, TOOL_BIT_0

_RESET, _ACTIVE = 0, 3
_MOVING, _CLOSED_ON_OBJECT = 0, 2
_RESET_SEC, _ACTIVATION_SEC, _SLOWEST_GRIP_SEC, _STROKE_SEC = 0.5, 4.0, 3.0, 0.6


class GripperError(Exception):
    pass


class Gripper(Protocol):
    def grip(self, close: bool) -> None: ...

    def feel(self) -> tuple[bool, bool]:
        """Whether the fingers are still, and whether they hold something."""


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
        self._gripped_at = 0.0
        self.active = self._get("STA") == _ACTIVE

    def activate(self) -> None:
        """The fingers close and open."""
        self._ask("SET ACT 0")
        self._ask("SET ATR 0")
        self._await_state(_RESET)
        time.sleep(_RESET_SEC)
        self._ask("SET ACT 1")
        self._await_state(_ACTIVE)

    def grip(self, close: bool) -> None:
        self._wanted, self._gripped_at = 255 if close else 0, time.monotonic()
        self._ask(f"SET POS {self._wanted} SPE 100 FOR 0 GTO 1")  # The least force that it has.

    def feel(self) -> tuple[bool, bool]:
        # Until the gripper echoes the request, OBJ still describes the last one.
        begun = self._wanted == self._get("PRE")
        state = self._get("OBJ")
        if begun and state != _MOVING:
            self._wanted = None
        if self._wanted is not None and time.monotonic() - self._gripped_at > _SLOWEST_GRIP_SEC:
            raise GripperError("the Robotiq gripper does not obey; try it on the pendant")
        return self._wanted is None, state == _CLOSED_ON_OBJECT

    def _await_state(self, state: int) -> None:
        deadline = time.monotonic() + _ACTIVATION_SEC
        while self._get("STA") != state:
            if time.monotonic() > deadline:
                raise GripperError("the Robotiq gripper does not activate; try it on the pendant")
            time.sleep(0.05)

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

    def feel(self) -> tuple[bool, bool]:
        read = (
            self._receiver.getActualDigitalInputBits
            if self._has_sensor
            else self._receiver.getActualDigitalOutputBits
        )
        return time.monotonic() > self._still_from, bool(read() >> TOOL_BIT_0 & 1)
