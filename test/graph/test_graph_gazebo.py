"""The bench in Gazebo. `scripts/test --all` runs these, and installs it the first time."""

import os

import numpy as np
import pytest
from arm_bench import BENCH, CELL
from vision_cases import netlist

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.circuit.layout import build, plan
from ros_tdbkt.events.types import BoardSeen, Outcome, TaskEnded
from ros_tdbkt.sim.gazebo.client import Gazebo
from ros_tdbkt.sim.gazebo.install import install_gazebo
from ros_tdbkt.vision.detector import Detector
from ros_tdbkt.vision.grid import parse_corners, parse_spot
from ros_tdbkt.vision.outline import NO_ARM, covered_by
from ros_tdbkt.vision.watcher import Watcher

pytestmark = pytest.mark.skipif("TDBKT_TEST_GAZEBO" not in os.environ, reason="run scripts/test --all")

CORNERS = parse_corners(BENCH.view.corners)
QUICK_HAND_OVER_SEED = 106


@pytest.fixture(scope="module")
def gazebo(config):
    install_gazebo()
    gazebo = Gazebo(CELL, BENCH.view, config.kit, np.random.default_rng(0))
    yield gazebo
    gazebo.close()


def test_the_detector_reads_every_tasks_solution(gazebo, config):
    detector = Detector(CORNERS)
    for name, task in config.tasks.items():
        solution = Board(tuple(build(plan(task.goal).values(), config.kit)))
        reading = detector.read(gazebo.capture(solution, None).colour)
        assert (netlist(reading.board.parts), reading.hand) == (netlist(solution.parts), False), name


@pytest.mark.parametrize(
    "pose", [CELL.spot, CELL.above(CELL.spot), CELL.spot + np.radians([-28, 0, 8, 0, 0, 0])]
)
def test_the_arm_lies_within_its_outline_and_is_not_a_hand(pose, gazebo):
    gazebo.follow(pose, [])
    gazebo.overview()  # The joints take a few steps to get there.
    depth_mm = gazebo.capture(Board(()), None).depth_mm
    raised = 2 * np.argwhere((depth_mm > 0) & (depth_mm < 1050))[::7, ::-1]
    assert len(raised) > 1000
    assert covered_by(CELL.outline(pose), raised).all()

    def sight(arm, hand_at=None):
        colour, depth_mm = gazebo.capture(Board(()), hand_at)
        return Watcher(CORNERS, spot=parse_spot(BENCH.view.spot)).watch(colour, 0, depth_mm, arm=arm)

    known, unknown = sight(CELL.outline(pose)), sight(NO_ARM)
    assert (known.spot_clear, known.reading.hand) == (True, False)
    assert unknown.reading.hand or not unknown.spot_clear
    assert sight(CELL.outline(pose), "G2").reading.hand


def test_a_session_solves_a_task_with_a_hand_over(start):
    run = start(
        "demo", "--gazebo", "--headless", "--tasks", 1, "--speed", 1000, "--seed", QUICK_HAND_OVER_SEED
    )
    run.finish(timeout_sec=900)
    assert [ended.solved for ended in run.events(TaskEnded)] == [True]
    assert ("hand_over", "done") in {(outcome.action, outcome.outcome) for outcome in run.events(Outcome)}
    assert any(seen.hand for seen in run.events(BoardSeen))
