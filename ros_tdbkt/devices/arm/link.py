"""One driver process, seen from outside."""

import ipaddress
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec

import msgspec

from ros_tdbkt.devices.arm.messages import CONNECT_SEC, SILENCE_SEC, Command, Report, Status, TakeControl
from ros_tdbkt.errors import InputError


class LinkError(Exception):
    pass


def checked_address(text: str) -> str:
    with suppress(ValueError):
        if not (address := ipaddress.IPv4Address(text.strip())).is_unspecified:
            return str(address)
    raise InputError(
        f"robot_ip {text!r}: give the controller's IPv4 address; the pendant shows it under About"
    )


class Link:
    """Call `poll` several times in each `SILENCE_SEC`: it is the pulse that lets the arm move."""

    def __init__(self, address: str, gripper: str, now: float, stop_first: bool = False) -> None:
        if not find_spec("rtde_control"):
            raise InputError('the arm needs ur-rtde: pip install ".[arm]"')
        self._address, self._unread = address, b""
        self._process = subprocess.Popen(
            [sys.executable, "-m", "ros_tdbkt.devices.arm.driver", address, gripper, "stop" * stop_first],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._commands, self._reports = self._process.stdin, self._process.stdout
        os.set_blocking(self._reports.fileno(), False)
        self.status: Status | None = None
        self._sent, self._heard_at, self._connecting = 0, now, True

    @property
    def answered(self) -> bool:
        return bool(self.status and self.status.commands_done == self._sent)

    @property
    def settled(self) -> bool:
        """Every command has been carried out, and nothing moves."""
        return self.answered and bool(self.status and self.status.still)

    def send(self, command: Command) -> None:
        self._sent += 1
        self._connecting |= isinstance(command, TakeControl)
        self._write(msgspec.json.encode(command))

    def poll(self, now: float) -> None:
        """Brings `status` up to date, or raises LinkError, after which the link is of no more use."""
        self._write(b"")
        while arrived := self._reports.read(1 << 16):
            *lines, self._unread = (self._unread + arrived).split(b"\n")
            if lines:
                report = msgspec.json.decode(lines[-1], type=Report)
                if report.status is None:
                    raise LinkError(report.fault)
                self.status, self._heard_at = report.status, now
                self._connecting &= report.status.commands_done < self._sent
        if arrived is not None or now - self._heard_at > (
            CONNECT_SEC if self._connecting else 2 * SILENCE_SEC
        ):
            raise LinkError(
                "the link to the controller was lost"
                if self.status
                else f"no controller answers at {self._address}; check the address and the cable"
            )

    def wait(self, condition: Callable[[], bool]) -> Status:
        """For a command that has nothing else to do."""
        while not (self.status and condition()):
            time.sleep(SILENCE_SEC / 20)
            self.poll(time.monotonic())
        return self.status

    def close(self) -> None:
        """The driver stops the arm as it ends. If it cannot, the controller's watchdog does."""
        self._commands.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(SILENCE_SEC if self.status else 0)
        self._process.kill()
        self._process.wait()
        self._reports.close()

    def _write(self, line: bytes) -> None:
        with suppress(BrokenPipeError):
            self._commands.write(line + b"\n")
