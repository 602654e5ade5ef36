"""The process that runs ur-rtde, which can hang or crash, and so is kept apart. It never reconnects.

Arguments: address, kind of gripper, and `stop` to end a program that an earlier driver left. It reads
commands, or empty lines as a pulse, and writes reports. It ends when the pulse does.
"""

import math
import os
import re
import select
import signal
import sys
import time
from contextlib import suppress
from typing import Any

import msgspec
from dashboard_client import DashboardClient
from rtde_control import RTDEControlInterface
from rtde_io import RTDEIOInterface
from rtde_receive import RTDEReceiveInterface

from ros_tdbkt.devices.arm import messages
from ros_tdbkt.devices.arm.grippers import Gripper, GripperError, Robotiq, ToolOutput
from ros_tdbkt.devices.arm.messages import CONNECT_SEC, SILENCE_SEC, Command, Report, Status

_RATE_HZ, _REPORT_SEC = 125.0, 0.02
_OUTPUTS = [
    "timestamp",
    "actual_q",
    "actual_qd",
    "actual_TCP_force",
    "actual_digital_input_bits",
    "actual_digital_output_bits",
    "robot_mode",
    "safety_status_bits",
]
_PROTECTIVE_STOP = "a protective stop; find what it touched"
# By bit of the safety status, in the order in which they must be mended.
_STOPS = {
    7: "an emergency stop; release the button and start the robot on the pendant",
    4: "a safeguard stop; clear the safeguard",
    8: "a safety violation; see the pendant",
    9: "a safety fault; see the pendant",
    2: _PROTECTIVE_STOP,
}
_RUNNING = 7
_VERSIONS = "this package needs PolyScope 5, from 5.6 on"
_BRAKING_M_S2, _STILL_RAD_S = 2.0, 0.005


class DriverError(Exception):
    pass


class Driver:
    def __init__(self, address: str, gripper: str) -> None:
        self._address, self._gripper_kind = address, gripper
        try:
            self._receiver = RTDEReceiveInterface(address, _RATE_HZ, _OUTPUTS)
        except RuntimeError:
            raise DriverError(
                f"no controller answers at {address}; check the address and the cable"
            ) from None
        self._control: Any = None
        self._gripper: Gripper | None = None
        self._commands_done = 0
        self._last_operation: int | None = None
        self._timestamp, self._timestamp_at = math.nan, 0.0

    def obey(self, command: Command) -> None:
        match command:
            case messages.CheckController():
                self._require_remote_control()
                RTDEIOInterface(self._address)  # Claims registers, and starts no program.
            case messages.CheckGripper():
                Robotiq(self._address)
            case messages.TakeControl(fingers_free):
                self._take_control(fingers_free)
            case messages.MoveTo(joints, speed, acceleration):
                self._last_operation = self._control.getAsyncOperationProgressEx().operationId()
                # Never a blocking move: it cannot be stopped, and starves the watchdog.
                self._control.moveJ(joints, speed, acceleration, True)
            case messages.Brake():  # The script would start a move beside a stop that is still running.
                self._last_operation = self._control.getAsyncOperationProgressEx().operationId()
                self._control.stopL(_BRAKING_M_S2, True)
            case messages.Grip(close):
                assert self._gripper
                self._gripper.grip(close)
            case messages.Freedrive():
                self._control.teachMode()
        self._commands_done += 1

    def status(self) -> Status:
        receiver, now = self._receiver, time.monotonic()
        # After a lost link the getters go on giving the last values.
        if self._timestamp != (timestamp := receiver.getTimestamp()):
            self._timestamp, self._timestamp_at = timestamp, now
        if not receiver.isConnected() or now - self._timestamp_at > SILENCE_SEC / 2:
            raise DriverError("the controller's data stopped")
        joints, speeds, force = (
            receiver.getActualQ(),
            receiver.getActualQd(),
            receiver.getActualTCPForce()[:3],
        )
        if not all(map(math.isfinite, joints + speeds + force)):
            raise DriverError("the controller reports a pose that is not a number")
        stopped_by, still, holding = self._stopped_by(), max(map(abs, speeds)) < _STILL_RAD_S, False
        if self._control and self._gripper:
            if stopped_by or not self._control.isProgramRunning():
                time.sleep(3 / _RATE_HZ)  # For the other stream to bring the reason.
                raise DriverError(self._stopped_by() or "the controller's program was stopped")
            self._control.kickWatchdog()
            operation = self._control.getAsyncOperationProgressEx()
            moving = operation.isAsyncOperationRunning() or operation.operationId() == self._last_operation
            fingers_still, holding = self._gripper.feel()
            still = still and fingers_still and not moving
        return Status(
            joints, speeds, force, stopped_by, bool(self._control), self._commands_done, still, holding
        )

    def end_program(self) -> None:
        """A program that is only paused would resume its move when the stop is lifted."""
        with suppress(RuntimeError):
            self._dashboard().stop()

    def let_go(self) -> None:
        if self._control:
            self.end_program()

    def _dashboard(self) -> Any:
        """A new one each time: a connection that has been through local control refuses commands for good."""
        dashboard = DashboardClient(self._address)
        dashboard.connect()
        return dashboard

    def _stopped_by(self) -> str:
        bits = self._receiver.getSafetyStatusBits()
        off = "" if self._receiver.getRobotMode() == _RUNNING else "the robot is off; start it on the pendant"
        return next((stop for bit, stop in _STOPS.items() if bits >> bit & 1), off)

    def _require_remote_control(self) -> None:
        try:
            dashboard = self._dashboard()
        except RuntimeError:
            raise DriverError(f"the controller's dashboard does not answer; {_VERSIONS}") from None
        # On any other version, ur-rtde says "local control" without asking.
        if not re.match(r"5\.([6-9]|\d\d)", version := dashboard.polyscopeVersion()):
            raise DriverError(f"the controller has version {version}; {_VERSIONS}")
        if not dashboard.isInRemoteControl():
            raise DriverError("the robot is in local control; choose Remote Control on the pendant")

    def _take_control(self, fingers_free: bool) -> None:
        _die_in(CONNECT_SEC)
        self._require_remote_control()
        if self._stopped_by() == _PROTECTIVE_STOP:
            self._unlock()
        if stopped_by := self._stopped_by():
            raise DriverError(stopped_by)
        if self._gripper_kind == "robotiq":
            self._gripper = robotiq = Robotiq(self._address)
            if not (robotiq.active or fingers_free):
                raise DriverError(
                    "the gripper must close and open to activate, and the spot is not seen to be clear"
                )
            if not robotiq.active:
                robotiq.activate()
        else:
            sensed = self._gripper_kind == "tool_output_with_sensor"
            self._gripper = ToolOutput(RTDEIOInterface(self._address), self._receiver, sensed)
        self._control = RTDEControlInterface(self._address, _RATE_HZ)
        if not self._control.setWatchdog(1 / SILENCE_SEC):
            raise DriverError("the controller did not start its watchdog")
        _die_on_any_complaint()

    def _unlock(self) -> None:
        self.end_program()
        try:
            self._dashboard().unlockProtectiveStop()
        except RuntimeError:
            raise DriverError("a protective stop, which cannot be lifted in its first 5 seconds") from None
        deadline = time.monotonic() + CONNECT_SEC / 4
        while self._stopped_by() and time.monotonic() < deadline:
            time.sleep(_REPORT_SEC)


def _die_in(seconds: float) -> None:
    """The signal's default action works even while ur-rtde hangs with the GIL."""
    signal.setitimer(signal.ITIMER_REAL, seconds)


def _die_on_any_complaint() -> None:
    """After a lost link ur-rtde reconnects and sends its last move again. But first it prints."""
    reading, writing = os.pipe()
    os.close(reading)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(writing, stream.fileno())


def _serve(driver: Driver, reports: int) -> None:
    unread, pulse_at = b"", time.monotonic()
    while True:
        _die_in(2 * SILENCE_SEC)
        if select.select([sys.stdin], [], [], _REPORT_SEC)[0]:
            if not (arrived := os.read(sys.stdin.fileno(), 1 << 16)):
                return
            *lines, unread = (unread + arrived).split(b"\n")
            for line in filter(None, lines):
                driver.status()  # No command goes to a controller that has just stopped.
                driver.obey(msgspec.json.decode(line, type=Command))
            pulse_at = time.monotonic()
        status = driver.status()
        if status.in_control and time.monotonic() - pulse_at > SILENCE_SEC:
            raise DriverError("the process that commands the arm stalled")
        os.write(reports, msgspec.json.encode(Report(status)) + b"\n")


def _explained(error: Exception) -> str:
    if "already in use" in str(error):
        return (
            "the controller's registers are in use; disable EtherNet/IP, PROFINET and MODBUS on the pendant"
        )
    return str(error)


def main(address: str, gripper: str, stop: str) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # It ends with its input, and stops the arm first.
        signal.signal(number, signal.SIG_IGN)
    reports, driver, fault = os.dup(sys.stdout.fileno()), None, ""
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    _die_in(CONNECT_SEC / 2)
    try:
        driver = Driver(address, gripper)
        if stop:
            driver.end_program()
        _serve(driver, reports)
    except (DriverError, GripperError, RuntimeError, ValueError) as error:
        fault = _explained(error)
    finally:
        if driver:
            driver.let_go()
    os.write(reports, msgspec.json.encode(Report(fault=fault)) + b"\n")
    os._exit(0)  # ur-rtde's destructors can hang.


if __name__ == "__main__":
    main(*sys.argv[1:])
