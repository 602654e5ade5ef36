"""`tdbkt teach` and `tdbkt doctor`, against the stand-in."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from arm_bench import BENCH, CELL, recording_stand_in

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.devices.arm.kinematics import shifted
from ros_tdbkt.tutor.config import SIMULATED_BENCH, load_config
from ros_tdbkt.vision.camera import VirtualCamera
from ros_tdbkt.vision.grid import parse_corners
from ros_tdbkt.vision.images import write_image

SHIPPED_TEXT = (SIMULATED_BENCH / "bench.yaml").read_text()


@pytest.fixture
def stand_in():
    stand_in = recording_stand_in(pace=4)
    yield stand_in
    stand_in.close()


@pytest.fixture
def lab(tmp_path):
    (lab := tmp_path / "lab").mkdir()
    (lab / "bench.yaml").write_text(SHIPPED_TEXT)
    return lab


def touching(*places):
    return [shifted(CELL.spot, place - CELL.spot_at) for place in places]


def teach(lab, stand_in, poses, *arguments):
    """An operator who guides the arm to each pose in turn, and leaves when they run out."""
    command = [sys.executable, "-m", "ros_tdbkt", "teach", lab, "--robot-ip", stand_in.address, *arguments]
    pipe, said, heights = subprocess.PIPE, "", iter(["1,1", "1100 mm"])
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, text=True) as process:
        for request in process.stdout:
            said += request
            if any(verb in request for verb in ("Touch", "Put the", "Hold the")):
                if not poses:
                    process.stdin.close()
                    continue
                stand_in.guide(poses.pop(0))
            if request.endswith("Enter.\n"):
                print(next(heights) if "Type" in request else "", file=process.stdin, flush=True)
    assert "Traceback" not in said
    return process.returncode, said


def test_teaching_gives_back_the_bench_that_the_operator_showed(lab, stand_in):
    (lab / "bench.yaml").write_text(SHIPPED_TEXT.partition("poses:")[0])
    a1, a10, g10, g1 = touching(*CELL.pegs)
    places = [a1, g10, a10, g1, a1, a10, g10, g1, *touching(CELL.lens * (1, 1, 0), *CELL.edge)]
    status, said = teach(lab, stand_in, [*places, *(s.joints for s in CELL.slots), CELL.spot, CELL.home])
    assert (status, said.count("Again, since the pegs"), said.count("Type the")) == (0, 1, 2), said
    taught = load_config(lab).bench.poses
    for name in ("pegs", "lens", "edge", "spot", "home", "workspace"):
        assert np.array(getattr(taught, name)) == pytest.approx(np.array(getattr(BENCH.poses, name)), abs=1)
    assert taught.slots == BENCH.poses.slots
    assert (stand_in.controller.record.moves, stand_in.controller.freedrive) == ([], False)


def test_teaching_keeps_what_was_taught_when_it_is_cut_short(lab, stand_in):
    first, second = CELL.slots[1].joints, CELL.slots[2].joints
    status, said = teach(lab, stand_in, [first, second], "--only", "Home, d1, D1")
    assert (status, "the input ended" in said) == (2, True)
    slots = BENCH.poses.slots
    assert load_config(lab).bench.poses.slots == slots | {"D1": slots["M1"] + slots["R1"]}
    assert (lab / "bench.yaml.old").read_text() == SHIPPED_TEXT
    assert not stand_in.controller.freedrive


@pytest.fixture
def doctor(lab, stand_in, tdbkt, tmp_path, monkeypatch):
    (player := tmp_path / "paplay").write_text('#!/bin/sh\ntest -s "$1"')
    player.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    camera = VirtualCamera(np.random.default_rng(0), parse_corners(BENCH.view.corners), BENCH.view.pixels)
    write_image(tmp_path / "view.png", frame := camera.capture(Board(())))
    write_image(tmp_path / "moved.png", np.roll(frame, -100, axis=1))

    def run(*arguments, status):
        report = tdbkt("doctor", lab, "--robot-ip", stand_in.address, "--json", *arguments, status=status)
        assert (stand_in.controller.record.moves, stand_in.controller.outputs()["runtime_state"]) == ([], 1)
        checks = json.loads(report.stdout)["checks"]
        return {each["check"]: each["detail"] for each in checks if each["result"] != "ok"}

    return run


def test_the_doctor_passes_a_good_bench(doctor):
    assert doctor("--camera", "view.png", status=0) == {}


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        ("local_control", "choose Remote Control"),
        ("registers_in_use", "disable EtherNet/IP"),
        ("emergency_stop", "release the button"),
        ("link_down", "check the address and the cable"),
    ],
)
def test_the_doctor_says_how_to_mend_the_arm(fault, remedy, doctor, stand_in):
    stand_in.inject(fault)
    assert remedy in doctor("--camera", "view.png", status=1)["arm"]


def test_the_doctor_says_how_to_mend_the_rest(doctor, lab, stand_in, tmp_path):
    (lab / "bench.yaml").write_text(
        "".join(line for line in SHIPPED_TEXT.splitlines(True) if "SP:" not in line)
    )
    (lab / "tutor.yaml").write_text("voice: {name: klingonese}")
    stand_in.gripper.answer = lambda line: f"{line.split()[1]} ?\n"
    failures = doctor("--camera", "moved.png", "--out", "view.png/sessions", status=1)
    remedies = {
        "calibration": "put it back",
        "sound": "espeak-ng --voices",
        "gripper": "check its cable",
        "stock": "teach --only SP",
        "disk": "another --out",
    }
    assert {check: remedies[check] in detail for check, detail in failures.items()} == dict.fromkeys(
        remedies, True
    )
    assert "camera" in doctor("--camera", "absent.png", status=1)
