import re

import cv2
import numpy as np
import pytest
from arm_bench import BENCH, CELL, bench_with, landmarks

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.devices.arm.cell import Cell
from ros_tdbkt.devices.arm.kinematics import aimed, frames, shifted
from ros_tdbkt.devices.arm.link import checked_address
from ros_tdbkt.devices.arm.motion import UnsafeMoveError, check_routes, glance, plan
from ros_tdbkt.errors import InputError
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.vision.camera import VirtualCamera
from ros_tdbkt.vision.grid import parse_corners, parse_spot, pitch_px
from ros_tdbkt.vision.render.canvas import Canvas
from ros_tdbkt.vision.render.hands import Hand, hand_layer, lay_over, skin_tone
from ros_tdbkt.vision.watcher import Watcher

POSES = BENCH.poses


def degrees_at(pose, by):
    return np.degrees(shifted(pose, by)).tolist()


def test_the_flange_is_where_the_arms_dimensions_put_it():
    assert frames(np.zeros(6))[-1, :3, 3] == pytest.approx([-0.8172, -0.2329, 0.0628])
    assert frames(np.radians([0, -90, 0, -90, 0, 0]))[-1, :3, 3] == pytest.approx([0, -0.2329, 1.0794])
    poses = np.random.default_rng(0).uniform(-6, 6, (200, 6))
    assert CELL.body.tip(poses) == pytest.approx(landmarks(poses)[:, -1])


def test_poses_are_solved_for_or_said_to_be_out_of_reach():
    moved = landmarks(shifted(CELL.home, (0.1, -0.05, 0.08))) - landmarks(CELL.home)
    assert moved[1:] == pytest.approx(np.tile([0.1, -0.05, 0.08], (3, 1)), abs=1e-4)
    _, wrist, _, tip = landmarks(aimed(CELL.home, sight := np.array([0, -0.8, 0.3])))
    assert np.cross(tip - wrist, sight - wrist) == pytest.approx(np.zeros(3), abs=1e-4)
    assert np.isnan(shifted(CELL.home, (2, 0, 0))).all()


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (np.full(6, np.nan), "not a number"),
        (CELL.home + np.radians([0, 0, 0, 0, 0, 190]), "wrist_3_joint would turn"),
        (CELL.home + np.radians([0, 0, -65, 0, 0, 0]), "elbow_joint would pass its limit"),
        (shifted(CELL.spot, (0.1, -0.15, 0.1)), "keep-out"),
        (shifted(CELL.spot, (-0.2, 0, 0.1)), "low over the base"),
        (shifted(CELL.slots[0].joints, (0, 0, -0.01)), "workspace"),
    ],
)
def test_an_unsafe_target_is_refused(target, cause):
    with pytest.raises(UnsafeMoveError, match=cause):
        plan(CELL, CELL.home, target)


def test_a_path_is_refused_though_both_its_ends_are_safe():
    cell = Cell(bench_with("poses", workspace=((-999, -999, 0), (999, 999, 999))))
    start = shifted(CELL.home, (0.2, -0.15, 0.15))
    end = start - np.radians([125, 0, 0, 0, 0, 0])
    for pose in (start, end):
        plan(cell, pose, pose)
    with pytest.raises(UnsafeMoveError, match="keep-out"):
        plan(cell, start, end)


def test_glances_point_towards_the_base_the_tray_and_the_learner():
    rng = np.random.default_rng(0)
    points = landmarks([glance(CELL, CELL.home, rng).target for _ in range(60)])
    pointing = (points[:, 3] - points[:, 2]) / 0.16
    for sight in ((-0.2, -0.55, 0), (0.6, -0.3, 0), (-0.05, -1.02, 0.35)):
        towards = sight - points[:, 3]
        assert ((pointing * towards).sum(axis=1) / np.linalg.norm(towards, axis=1)).max() > 0.999
    assert np.linalg.norm(points[:, 1] - landmarks(CELL.home)[1], axis=1).max() < 0.04


@pytest.mark.parametrize(
    ("section", "changes", "cause"),
    [
        ("view", {"spot": ""}, "calibrate --spot"),
        ("view", {"spot": "860,450"}, "mm from the one that the camera watches"),
        ("poses", {"pegs": (*POSES.pegs[2:], *POSES.pegs[:2])}, "A1 as in calibration.png"),
        ("poses", {"pegs": (POSES.pegs[0], POSES.pegs[2], POSES.pegs[1], POSES.pegs[3])}, "off a level base"),
        ("poses", {"lens": (-102, -550, 400)}, "too low"),
        ("poses", {"lens": (-102, -550, 784)}, "reach under the arm unseen"),
        ("poses", {"edge": ((-400, -560, 0), (300, -560, 0))}, "down to the spot, the arm would enter"),
        ("poses", {"edge": ((0, -720, 0), (0, -720, 0))}, "under 100 mm apart"),
        ("poses", {"home": degrees_at(CELL.spot, (0, 0, 0.2))}, "at home the arm is too near the spot"),
        ("poses", {"workspace": None}, "no workspace box"),
    ],
)
def test_a_bench_that_could_not_be_safe_is_refused(section, changes, cause):
    with pytest.raises(InputError, match=cause):
        check_routes(Cell(bench_with(section, **changes)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("arm: {speed_mm_s: 251}", "arm.speed_mm_s"),
        ("arm: {speed_mm_s: .nan}", "arm.speed_mm_s"),
        ("poses: {home: [0, 0, .nan, 0, 0, 0]}", "poses.home[2]"),
        ("poses: {home: [0, 0, 0]}", "poses.home"),
        ("poses: {slots: {LED: [[0, 0, 0, 0, 0, 0]]}}", "'LED' is not a part"),
        ("arm: {idle_pause_sec: [8, 3]}", "lower number first"),
    ],
)
def test_a_bad_setting_is_named(text, cause, tmp_path):
    (tmp_path / "bench.yaml").write_text(text)
    with pytest.raises(InputError, match=re.escape(cause)):
        load_config(tmp_path)


@pytest.mark.parametrize("text", ["", "0.0.0.0", "robot", "127.0.0", "127.0.0.1:30004"])
def test_an_address_is_never_guessed(text):
    with pytest.raises(InputError, match="IPv4"):
        checked_address(text)


@pytest.mark.parametrize("pose", [CELL.spot, CELL.above(CELL.spot)])
def test_a_hand_from_any_side_of_the_learner_is_seen_beside_the_arm(pose):
    corners, spot, arm = parse_corners(BENCH.view.corners), parse_spot(BENCH.view.spot), CELL.outline(pose)
    bare = VirtualCamera(np.random.default_rng(0), corners, BENCH.view.pixels).capture(Board(()))

    def is_clear(degrees=None, with_depth=True):
        canvas, rng = Canvas(bare.copy(), pitch_px(corners), corners[0]), np.random.default_rng(0)
        depth_mm = np.full(bare.shape[:2], 1100, np.uint16)
        if degrees is not None:
            hand = Hand(skin_tone(-degrees / 180), np.array([60, 60, 140]))
            colours, mask = hand_layer(canvas, hand, (17, 2), np.radians(degrees), rng)
            lay_over(canvas, colours, mask, 1)
            depth_mm[mask > 127] -= 45
        for x, y, radius in arm.astype(int).tolist():
            cv2.circle(canvas.image, (x, y), round(0.7 * radius), (200, 170, 130), -1)
            cv2.circle(depth_mm, (x, y), round(0.7 * radius), 700, -1)
        depth_mm = depth_mm[::4, ::4] if with_depth else None
        return Watcher(corners, spot=spot).watch(canvas.image, 0, depth_mm, arm=arm).spot_clear

    assert (is_clear(), is_clear(with_depth=False)) == (True, False)
    assert [degrees for degrees in range(-180, 1, 10) if is_clear(degrees)] == []
