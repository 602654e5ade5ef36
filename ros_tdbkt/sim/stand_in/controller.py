"""What a UR5e controller does while ur-rtde's script runs on it."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ros_tdbkt.devices.arm.kinematics import frames
from ros_tdbkt.vision.images import Array

CYCLE_SEC = 0.008
Stop = Literal["protective_stop", "safeguard_stop", "emergency_stop"]

_MOVE_J, _TEACH, _END_TEACH, _STOP_L, _STOP_J, _SET_WATCHDOG = 1, 18, 19, 33, 34, 35
_READY, _DONE = 1, 2
_STOPPED, _PLAYING, _PAUSED = 1, 2, 4
_POWER_OFF, _RUNNING = 3, 7
_NORMAL_BIT, _STOP_BITS = 0, {"protective_stop": 2, "safeguard_stop": 4, "emergency_stop": 7}
_FASTEST_RAD_S, _HARD_BRAKING_RAD_S2 = math.pi, 10.0
_SCRIPT_START_SEC = 0.1
_GENTLEST, _HARDEST_RAD_S2 = 0.005, 40.0  # It plans a whole move at once, so none may take hours.


@dataclass
class Record:
    """By the controller's own clock. It holds the pose at every cycle in which the arm moved."""

    times: list[float] = field(default_factory=list)
    poses: list[Array] = field(default_factory=list)
    moves: list[tuple[float, Array]] = field(default_factory=list)  # When each was commanded, and where to.


class Controller:
    """`now` is the wall's clock, which the watchdog runs on. Motion runs on `time`, which may be faster."""

    def __init__(self, joints: Array, record: Record | None = None) -> None:
        self.joints, self.speeds, self.time, self.record = joints, np.zeros(6), 0.0, record
        self.stop: Stop | None = None
        self.freedrive = False
        self._inputs: dict[str, Any] = defaultdict(int)
        self._runtime, self._handshake = _STOPPED, 0
        self._path = np.empty((0, 6))  # A pose for each coming cycle.
        self._interrupted: tuple[Array, float, float] | None = None
        self._operation, self._blocking = 0, False
        self._starts_at = self._watchdog_sec = math.inf
        self._written_at = 0.0
        self._note([joints])

    def outputs(self) -> dict[str, Any]:
        running = 0x8000 * bool(len(self._path) and not self._blocking)
        return {
            "timestamp": self.time,
            "actual_q": self.joints,
            "actual_qd": self.speeds,
            "robot_mode": _POWER_OFF if self.stop == "emergency_stop" else _RUNNING,
            "robot_status_bits": 1 | 2 * (self._runtime == _PLAYING),
            "safety_status_bits": 1 << (_STOP_BITS[self.stop] if self.stop else _NORMAL_BIT),
            "runtime_state": self._runtime,
            "output_int_register_0": self._handshake,
            "output_int_register_2": (self._operation % 128) << 24 | running,
        }

    def write(self, values: dict[str, Any], now: float) -> None:
        self._inputs |= values
        if "input_int_register_0" in values:
            self._written_at = now

    def load_script(self, now: float) -> None:
        self.end_program()
        self._starts_at = now + _SCRIPT_START_SEC

    def end_program(self) -> None:
        self._brake(_HARD_BRAKING_RAD_S2)
        self._runtime, self._interrupted, self.freedrive = _STOPPED, None, False
        self._starts_at = self._watchdog_sec = math.inf

    def halt(self, stop: Stop) -> None:
        """The program is only paused, and keeps its move."""
        self._brake(_HARD_BRAKING_RAD_S2)
        self.stop, self.freedrive = stop, False
        self._runtime = _PAUSED if self._runtime == _PLAYING else self._runtime

    def release(self, now: float) -> None:
        """Lifts the stop. As after a safeguard stop on a real arm, a paused program carries on by itself."""
        self.stop = None
        if self._runtime == _PAUSED:
            self._runtime, self._written_at = _PLAYING, now
            if self._interrupted:
                self._move(*self._interrupted)

    def step(self, now: float, cycles: int) -> None:
        if now >= self._starts_at and not self.stop:
            self._runtime, self._handshake, self._starts_at = _PLAYING, _READY, math.inf
        if self._runtime == _PLAYING and now - self._written_at > self._watchdog_sec:
            self.end_program()
            self.stop = "protective_stop"
        if self._runtime == _PLAYING:
            self._run_script()
        passed, self._path = self._path[:cycles], self._path[cycles:]
        self._note(passed)
        *_, before, self.joints = self.joints, self.joints, *passed
        self.speeds = (self.joints - before) / CYCLE_SEC * bool(len(self._path))
        self.time += cycles * CYCLE_SEC
        if self._runtime == _PLAYING and not len(self._path):
            self._interrupted = None

    def _note(self, poses: Any) -> None:
        if self.record:
            self.record.poses.extend(poses)
            self.record.times.extend(self.time + CYCLE_SEC * np.arange(1, len(poses) + 1))

    def _run_script(self) -> None:
        command = self._inputs["input_int_register_0"]
        if self._blocking:
            if not len(self._path):
                self._blocking, self._handshake = False, _DONE
        elif not command:
            self._handshake = _READY
        elif self._handshake == _READY:
            self._execute(command, [self._inputs[f"input_double_register_{n}"] for n in range(8)])
            self._handshake = _READY if self._blocking else _DONE

    def _execute(self, command: int, numbers: list[float]) -> None:
        if not np.isfinite(numbers).all():
            self.end_program()
            return
        if command == _MOVE_J:
            target = np.array(numbers[:6])
            if self.record:
                self.record.moves.append((self.time, target))
            if not (np.abs(target) <= 2 * math.pi).all() or min(numbers[6:]) < _GENTLEST:
                self.end_program()
                return
            self._move(target, min(numbers[6], _FASTEST_RAD_S), min(numbers[7], _HARDEST_RAD_S2))
        elif command in (_STOP_L, _STOP_J):
            ahead = frames([self.joints, self.joints + self.speeds * CYCLE_SEC])[:, -1, :3, 3]
            flange_m_s, leading = math.dist(*ahead) / CYCLE_SEC, np.abs(self.speeds).max()
            self._brake(numbers[0] * (float(leading) / max(flange_m_s, 1e-3) if command == _STOP_L else 1))
            self._interrupted = None
        elif command in (_TEACH, _END_TEACH):
            self.freedrive = command == _TEACH
        elif command == _SET_WATCHDOG:
            self._watchdog_sec = 1 / max(numbers[0], 1e-9)
        else:  # Stop the script, or something that the stand-in cannot do.
            self.end_program()
        if command in (_MOVE_J, _STOP_L, _STOP_J):
            self._blocking = not self._inputs["input_int_register_1"]
            self._operation += not self._blocking

    def _move(self, target: Array, speed: float, acceleration: float) -> None:
        """The joint that turns furthest follows a trapezoid of speed, and the rest keep in step."""
        self._interrupted = target, speed, acceleration
        turn = np.abs(target - self.joints).max() + 1e-12
        peak = min(speed, math.sqrt(turn * acceleration))
        duration = turn / peak + peak / acceleration
        times = np.arange(CYCLE_SEC / 2, max(duration, CYCLE_SEC) + CYCLE_SEC / 2, CYCLE_SEC)
        gone = np.cumsum((acceleration * np.minimum(times, duration - times)).clip(1e-12, peak))
        self._path = self.joints + np.outer(gone / gone[-1], target - self.joints)

    def _brake(self, deceleration: float) -> None:
        cycles = math.ceil(np.abs(self.speeds).max() / max(deceleration, 0.1) / CYCLE_SEC)
        fading = np.linspace(1, 0, cycles, endpoint=False)
        self._path = self.joints + np.outer(np.cumsum(fading) * CYCLE_SEC, self.speeds)
