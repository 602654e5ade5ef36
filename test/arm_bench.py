"""The lab's arm code and the real ur-rtde, against a stand-in controller that keeps a record."""

import gc
import time
import uuid

import numpy as np
from msgspec.structs import replace

from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.supervisor import Arm
from ros_tdbkt.sim.stand_in.controller import CYCLE_SEC, Record
from ros_tdbkt.sim.stand_in.server import StandIn, address_of
from ros_tdbkt.tutor.config import SIMULATED_BENCH, config_files, load_bench

BENCH = load_bench(config_files(SIMULATED_BENCH))
CELL = Cell(BENCH)
TIMEOUT_SEC = 60


def bench_with(section="arm", **changes):
    return replace(BENCH, **{section: replace(getattr(BENCH, section), **changes)})


def recording_stand_in(pace=1):
    gc.collect()
    gc.freeze()  # Collecting all that earlier tests left would pause the stand-in, and stop the arm.
    return StandIn(address_of(uuid.uuid4().hex), CELL, pace, Record())


def landmarks(joints, tool=0.16):
    """The elbow, wrist, flange and tip, from the arm's closed form and not from the package's matrices."""
    q1, q2, q3, q4, q5, _ = np.asarray(joints).T
    out = np.stack([np.cos(q1), np.sin(q1), 0 * q1], axis=-1)
    side, up = np.stack([np.sin(q1), -np.cos(q1), 0 * q1], axis=-1), np.array([0, 0, 1])

    def along(angle):
        return np.cos(angle)[..., None] * out + np.sin(angle)[..., None] * up

    elbow = 0.1625 * up - 0.425 * along(q2)
    wrist = elbow - 0.3922 * along(q2 + q3) + 0.1333 * side + 0.0997 * along(q2 + q3 + q4 - np.pi / 2)
    pointing = np.cos(q5)[..., None] * side - np.sin(q5)[..., None] * along(q2 + q3 + q4)
    return np.stack([elbow, wrist, wrist + 0.0996 * pointing, wrist + (0.0996 + tool) * pointing], axis=-2)


def top_speed(record):
    return np.linalg.norm(np.diff(landmarks(record.poses), axis=0), axis=-1).max() / CYCLE_SEC


def is_moving(stand_in):
    return np.abs(stand_in.controller.speeds).max() > 0.1


def last_motion(stand_in):
    return stand_in.controller.record.times[-1]


def assert_stopped_for_good(stand_in, fault_time, within_sec):
    record = stand_in.controller.record
    assert [target for at, target in record.moves if at > fault_time + 0.1] == []
    assert last_motion(stand_in) < fault_time + within_sec


class Rig:
    def __init__(self, pace=1, seed=0, bench=BENCH, **settings):
        self.stand_in = recording_stand_in(pace)
        self.record, self.spot_clear, self.camera_on = self.stand_in.controller.record, True, True
        bench = replace(bench, arm=replace(bench.arm, **{"idle": False, "stale_view_sec": 0.3} | settings))

        self.arm = Arm(self.stand_in.address, bench, np.random.default_rng(seed), time.monotonic())

    def until(self, condition):
        deadline = time.monotonic() + TIMEOUT_SEC
        while not condition():
            assert time.monotonic() < deadline, self.arm.trouble
            now = time.monotonic()
            if self.camera_on:
                self.arm.see_spot(self.spot_clear, now)
            self.arm.tick(now)
            assert time.monotonic() - now < 1.5, "a tick blocked"
            time.sleep(0.005)

    def watch_for(self, seconds):
        """To see that nothing happens."""
        until = self.stand_in.controller.time + seconds
        self.until(lambda: self.stand_in.controller.time > until)

    def try_to_enable(self):
        self.until(lambda: self.arm.status)
        self.arm.enable()
        self.until(lambda: self.arm.mode != "enabling")
        return self.arm.trouble

    def enable(self):
        assert self.try_to_enable() == "", self.arm.trouble
        self.come_home()

    def come_home(self):
        self.until(lambda: self.arm.at_work is False or self.arm.trouble)
        assert self.arm.trouble == ""

    def fetch(self, part):
        errand = self.arm.fetch(part)
        self.until(lambda: errand.ending)
        return errand

    def carrying(self, part):
        """An errand that is on its way across to the spot, at full speed."""
        errand, pace = self.arm.fetch(part), self.stand_in.pace
        self.stand_in.pace = 10
        self.until(lambda: self.stand_in.gripper.held)
        self.stand_in.pace = pace
        self.until(lambda: self.stand_in.gripper.held and self.stand_in.controller.speeds[0] < -0.2)
        return errand

    def parts_at(self, place):
        pieces = self.stand_in.gripper.pieces
        return [piece.part for piece in pieces if np.linalg.norm(piece.place - place) < 0.003]

    def close(self):
        self.arm.close()
        self.stand_in.close()
