import os
import signal
import time

import numpy as np
import psutil
import pytest
from arm_bench import (
    CELL,
    Rig,
    assert_stopped_for_good,
    bench_with,
    is_moving,
    landmarks,
    last_motion,
    top_speed,
)

from ros_tdbkt.devices.arm import routines, supervisor
from ros_tdbkt.devices.arm.errands import Ending
from ros_tdbkt.devices.arm.kinematics import aimed, shifted

SPOT, SLOT_OF_D1 = (0.15, -0.522, 0.012), (0.38, -0.3, 0.012)


@pytest.fixture
def rig():
    rigs = []
    yield lambda *arguments, **settings: rigs.append(Rig(*arguments, **settings)) or rigs[-1]
    for each in rigs:
        each.close()


def driver_of(rig):
    return next(child for child in psutil.Process().children() if rig.stand_in.address in child.cmdline())


def test_a_part_is_set_down_on_the_spot_at_the_speed_cap(rig):
    rig = rig()
    rig.enable()
    assert rig.fetch("D1").ending == Ending.GIVEN
    rig.come_home()
    assert rig.parts_at(SPOT) == ["D1"]
    assert rig.stand_in.controller.joints == pytest.approx(CELL.home, abs=1e-3)
    assert 0.22 < top_speed(rig.record) <= 0.25
    assert "D1" not in rig.arm.tray.stock
    assert rig.fetch("D1").ending == Ending.OUT_OF_STOCK
    rig.arm.restock()
    assert "D1" in rig.arm.tray.stock


@pytest.mark.parametrize("gripper", ["robotiq", "tool_output_with_sensor"])
def test_an_empty_slot_and_a_dropped_part_are_noticed(gripper, rig):
    rig = rig(4, gripper=gripper)
    rig.enable()
    errand = rig.carrying("D1")
    assert rig.arm.fetch("R1").ending == Ending.BUSY
    rig.stand_in.inject("dropped_part")
    rig.until(lambda: errand.ending)
    rig.stand_in.inject("empty_tray")
    assert (errand.ending, rig.fetch("R1").ending) == (Ending.DROPPED, Ending.EMPTY_SLOT)
    rig.come_home()
    assert sorted(rig.arm.tray.stock) == ["M1", "RP", "S1", "S2", "SP", "U1"]


@pytest.mark.parametrize("gripper", ["robotiq", "tool_output"])
def test_a_cancelled_part_goes_back_to_its_slot(gripper, rig):
    rig = rig(4, gripper=gripper)
    rig.enable()
    rig.carrying("D1").end(Ending.CANCELLED)
    rig.come_home()
    assert (rig.parts_at(SLOT_OF_D1), rig.stand_in.gripper.held) == (["D1"], None)
    assert rig.fetch("D1").ending == Ending.GIVEN


def test_a_part_is_held_out_until_it_is_pulled_or_else_set_down(rig, monkeypatch):
    rig = rig(4, give="hold_out")
    rig.enable()
    errand = rig.carrying("D1")
    rig.until(lambda: not is_moving(rig.stand_in))
    rig.spot_clear = False  # A hand may approach an arm that stands still.
    rig.watch_for(6)
    assert rig.stand_in.gripper.held
    rig.stand_in.inject("pull")
    rig.until(lambda: errand.ending and not rig.stand_in.gripper.held)
    assert (errand.ending, rig.parts_at(np.add(SPOT, (0, 0, 0.1)))) == (Ending.GIVEN, ["D1"])
    given_at = rig.stand_in.controller.time
    rig.watch_for(4)
    assert last_motion(rig.stand_in) < given_at

    rig.stand_in.mend()
    rig.spot_clear = True
    monkeypatch.setattr(routines, "_HOLD_OUT_SEC", 0.2)
    assert (rig.fetch("R1").ending, rig.parts_at(SPOT)) == (Ending.GIVEN, ["R1"])


def test_nothing_moves_until_it_is_taught_and_enabled(rig):
    taught = rig(idle=True, idle_pause_sec=(0, 0))
    untaught = rig(bench=bench_with("poses", spot=None), idle=True, idle_pause_sec=(0, 0))
    assert "tdbkt teach" in untaught.try_to_enable()
    taught.until(lambda: taught.arm.status)
    for each in (taught, untaught):
        assert each.fetch("D1").ending == Ending.UNAVAILABLE
        each.watch_for(0.5)
        assert (each.record.moves, each.stand_in.controller.outputs()["runtime_state"]) == ([], 1)
    taught.enable()
    taught.until(lambda: is_moving(taught.stand_in))


@pytest.mark.parametrize("how", ["hand", "stale view"])
def test_the_arm_stands_still_while_the_spot_is_not_seen_clear(how, rig):
    rig = rig()
    rig.enable()
    errand = rig.carrying("D1")
    rig.spot_clear, rig.camera_on = how != "hand", how == "hand"
    blocked_at = rig.stand_in.controller.time
    rig.watch_for(1.5)
    assert_stopped_for_good(rig.stand_in, blocked_at, within_sec=0.4 if how == "hand" else 0.7)
    rig.spot_clear, rig.camera_on, rig.stand_in.pace = True, True, 10
    rig.until(lambda: errand.ending)
    assert (errand.ending, rig.parts_at(SPOT)) == (Ending.GIVEN, ["D1"])


def test_a_hand_in_one_frame_between_two_ticks_brakes_the_arm(rig):
    rig = rig()
    rig.enable()
    errand, controller = rig.carrying("D1"), rig.stand_in.controller
    moves, target = len(rig.record.moves), rig.record.moves[-1][1]
    rig.arm.see_spot(False, time.monotonic())  # The rig shows a clear frame before it ticks.
    rig.until(lambda: not is_moving(rig.stand_in))
    assert np.abs(controller.joints - target).max() > 0.1
    rig.stand_in.pace = 10
    rig.until(lambda: errand.ending)
    assert (errand.ending, rig.record.moves[moves][1].tolist()) == (Ending.GIVEN, target.tolist())


def test_a_spot_that_stays_blocked_is_never_approached(rig, monkeypatch):
    monkeypatch.setattr(supervisor, "BLOCKED_SEC", 3)
    rig = rig(4)
    rig.enable()
    rig.spot_clear = False
    assert rig.fetch("D1").ending == Ending.BLOCKED
    rig.come_home()
    assert rig.parts_at(SLOT_OF_D1) == ["D1"]
    assert np.linalg.norm(landmarks(rig.record.poses) - SPOT, axis=-1).min() > 0.25


@pytest.mark.parametrize(
    ("fault", "cause", "within_sec"),
    [
        ("link_down", "link|data|gripper", 0.8),
        ("link_blip", "link|data|gripper", 0.8),
        ("silent_port", "link|data|gripper", 0.8),
        ("frozen_stream", "data stopped", 0.8),
        ("protective_stop", "protective stop", 0.2),
        ("safeguard_stop", "safeguard stop", 0.2),
        ("emergency_stop", "emergency stop", 0.2),
        ("local_control", "program was stopped", 0.2),
        ("nan_pose", "not a number", 0.4),
        (signal.SIGKILL, "link", 0.8),
        (signal.SIGSTOP, "link", 0.8),
    ],
)
def test_after_a_fault_the_old_move_never_resumes(fault, cause, within_sec, rig):
    rig = rig()
    rig.enable()
    errand, stand_in = rig.carrying("D1"), rig.stand_in
    if isinstance(fault, str):
        fault_time = stand_in.inject(fault)
    else:
        driver, fault_time = driver_of(rig), stand_in.controller.time
        os.kill(driver.pid, fault)
    rig.until(lambda: errand.ending)
    assert errand.ending == Ending.STOPPED
    assert any(word in errand.detail for word in cause.split("|")), errand.detail
    rig.watch_for(0.3)
    stand_in.mend()
    rig.until(lambda: rig.arm.status)
    rig.watch_for(0.7)
    assert_stopped_for_good(stand_in, fault_time, within_sec)
    assert rig.fetch("R1").ending == Ending.UNAVAILABLE

    stopped, moves = stand_in.controller.joints, len(rig.record.moves)
    old_target = rig.record.moves[-1][1]
    assert rig.try_to_enable() == ""
    assert stand_in.controller.joints == pytest.approx(stopped, abs=0.01)
    stand_in.pace = 10
    rig.come_home()
    # An emergency stop cuts the gripper's power, and activating it again drops the part.
    assert rig.parts_at(SLOT_OF_D1) == ([] if fault == "emergency_stop" else ["D1"])
    assert ("D1" in rig.arm.tray.stock) == (fault != "emergency_stop")
    assert not any(np.allclose(target, old_target, atol=0.01) for _, target in rig.record.moves[moves:])
    assert top_speed(rig.record) <= 0.25


@pytest.mark.parametrize("fault", ["link_down", "link_blip"])
def test_a_link_dropped_while_idle_leaves_the_arm_disabled(fault, rig):
    rig = rig()
    rig.enable()
    rig.stand_in.inject(fault)
    rig.until(lambda: rig.arm.trouble)
    rig.stand_in.mend()
    rig.until(lambda: rig.arm.status)
    assert (rig.arm.mode, rig.record.moves) == ("disabled", [])
    rig.enable()


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        ("local_control", "choose Remote Control"),
        ("registers_in_use", "disable EtherNet/IP"),
        ("emergency_stop", "release the button"),
        ("safeguard_stop", "clear the safeguard"),
    ],
)
def test_enabling_is_refused_with_the_remedy_and_not_remembered(fault, remedy, rig):
    rig = rig(idle=True, idle_pause_sec=(0, 0))
    rig.stand_in.inject(fault)
    assert remedy in rig.try_to_enable()
    rig.stand_in.mend()
    rig.until(lambda: rig.arm.status)
    rig.watch_for(0.5)
    assert rig.record.moves == []
    rig.enable()


def test_a_controller_too_old_to_report_remote_control_is_named(rig, monkeypatch):
    bench = rig()
    monkeypatch.setattr(bench.stand_in, "_dashboard_answer", lambda *_, **__: "URSoftware 5.5.1.0")
    bench.until(lambda: bench.arm.status)
    bench.arm.enable()
    bench.until(lambda: bench.arm.mode == "disabled")
    bench.until(lambda: "has version 5.5.1.0" in bench.arm.trouble)


def test_a_move_is_ended_though_the_robot_was_in_local_control_at_start_up(rig):
    rig = rig()
    rig.until(lambda: rig.arm.status)
    rig.stand_in.inject("local_control")
    rig.stand_in.mend()
    rig.enable()
    rig.carrying("D1")
    rig.arm.close()
    assert (rig.stand_in.controller.outputs()["runtime_state"], rig.stand_in.controller.stop) == (1, None)


def test_a_gripper_that_stops_obeying_is_not_activated_beside_a_hand(rig):
    rig = rig(4)
    rig.enable()
    errand = rig.carrying("D1")
    rig.stand_in.inject("gripper_fault")
    rig.until(lambda: rig.arm.trouble)
    rig.spot_clear = False
    assert "does not obey" in rig.arm.trouble
    assert "must close and open" in rig.try_to_enable()
    assert (errand.part, rig.stand_in.gripper.held.part) == ("D1", "D1")
    rig.spot_clear = True
    rig.enable()


@pytest.mark.parametrize("gripper", ["robotiq", "tool_output"])
def test_after_a_restock_a_part_still_in_the_fingers_goes_to_the_spot(gripper, rig):
    rig = rig(4, gripper=gripper)
    rig.enable()
    rig.carrying("D1")
    rig.arm.disable("stopped")
    rig.arm.restock()
    rig.enable()
    assert (rig.parts_at(SPOT), "D1" in rig.arm.tray.stock) == (["D1"], True)


def test_a_silent_port_is_given_up_on(rig):
    rig = rig()
    rig.stand_in.inject("silent_port")
    rig.until(lambda: "no controller answers" in rig.arm.trouble)
    rig.arm.enable()
    rig.stand_in.mend()
    rig.until(lambda: rig.arm.status)
    assert rig.arm.mode == "disabled"


def test_the_arm_stops_when_the_ticks_do(rig):
    rig = rig()
    rig.enable()
    errand, fault_time = rig.carrying("D1"), rig.stand_in.controller.time
    rig.arm.tick = lambda _: None
    rig.watch_for(1.5)
    del rig.arm.tick
    rig.until(lambda: errand.ending)
    assert_stopped_for_good(rig.stand_in, fault_time, within_sec=0.8)
    assert "stalled" in errand.detail


def test_an_arm_found_in_the_keep_out_zone_is_not_moved(rig):
    rig = rig()
    rig.stand_in.controller.joints = np.radians([-90, -150, -50, -70, 90, -150])
    assert "keep-out" in rig.try_to_enable()
    assert rig.record.moves == []


def test_a_thousand_motions_keep_to_the_cap_and_out_of_the_keep_out_zone(rig):
    # Home is so near the learner that a full glance at them would cross the edge.
    home, edge = np.degrees(shifted(CELL.home, (0.03, -0.28, 0))).tolist(), ((-400, -630, 0), (300, -630, 0))
    bench, rng = bench_with("poses", home=home, edge=edge), np.random.default_rng(1)
    rig = rig(60, seed=1, bench=bench, idle=True, idle_pause_sec=(0, 0))
    rig.enable()
    idling = []
    while len(rig.record.moves) < 1000:
        first, moves = len(rig.record.poses), len(rig.record.moves) + rng.integers(2, 20)
        rig.until(lambda: len(rig.record.moves) >= moves)  # noqa: B023
        idling += rig.record.poses[first:]
        errand, patience = rig.arm.fetch(rng.choice(rig.arm.tray.stock)), moves + rng.integers(1, 12)
        rig.until(lambda: errand.ending or len(rig.record.moves) >= patience)  # noqa: B023
        errand.end(Ending.CANCELLED)
        assert errand.ending in (Ending.GIVEN, Ending.CANCELLED)
        rig.watch_for(1)
        rig.come_home()
        rig.arm.restock()
        rig.stand_in.restock()
    points = landmarks(rig.record.poses)
    assert 0.22 < top_speed(rig.record) <= 0.25
    full_glance = aimed(np.radians(home), np.array([-0.05, -0.93, 0.35]))
    assert landmarks(full_glance)[:, 1].min() < -0.63 + 0.06 < points[..., 1].min()
    assert (points >= CELL.workspace[0]).all()
    assert (points <= CELL.workspace[1]).all()
    # Seen from the lens, an idling arm stays clear of the base.
    from_lens = landmarks(idling) - (0.024, -0.55, 1.1)
    on_table = from_lens[..., :2] * -1.1 / from_lens[..., 2:] + (0.024, -0.55)
    assert (np.abs(on_table - (-0.2, -0.55)) - (0.14, 0.1)).max(axis=-1).min() > 0.1
