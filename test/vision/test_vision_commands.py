import json

import msgspec
import numpy as np
import pytest
import typer
from typer.testing import CliRunner
from vision_cases import OR_GATE

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.cli import detect, train
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.detector import Detector
from ros_tdbkt.vision.grid import format_corners
from ros_tdbkt.vision.images import read_image, write_image

CORNER_ARGUMENTS = ("--corners", *format_corners(CORNERS).split())


def invoke(command, *arguments):
    app = typer.Typer()
    app.command()(command.run)
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def picture(tmp_path):
    write_image(tmp_path / "bench.jpg", VirtualCamera(np.random.default_rng(0)).capture(OR_GATE))
    return tmp_path / "bench.jpg"


def test_detect_prints_a_board_as_json(picture):
    found = json.loads(invoke(detect, picture, *CORNER_ARGUMENTS, "--repeat", 2, "--json"))
    assert list(found) == ["parts", "hand", "hidden", "ms"]
    assert msgspec.convert(found, Board) == OR_GATE.canonical()
    assert (found["hand"], found["hidden"]) == (False, [])


def test_detect_prints_text_and_draws_an_overlay(picture, tmp_path):
    text = invoke(detect, picture, *CORNER_ARGUMENTS, "--overlay", tmp_path / "overlay.png")
    assert "D1  D4 F4\n" in text
    assert "Parts: 10. Hand: no." in text
    assert 0.01 < (read_image(tmp_path / "overlay.png") != read_image(picture)).mean() < 0.2


def test_detect_says_which_corners_it_needs(picture):
    with pytest.raises(InputError, match=r"--corners .* A1, A10, G10 and G1"):
        invoke(detect, picture)


def test_detect_names_the_image_that_the_corners_miss(picture):
    with pytest.raises(InputError, match=r"bench\.jpg: .* outside"):
        invoke(detect, picture, "--corners", "0,0", "3000,0", "3000,2000", "0,2000")


def test_train_refuses_an_unwritable_path_before_it_starts(tmp_path):
    with pytest.raises(InputError, match="--out"):
        invoke(train, "--out", tmp_path / "absent" / "weights.onnx")


def test_a_seed_fixes_the_trained_weights(tmp_path):
    pytest.importorskip("torch", reason="PyTorch is needed only for training")
    pytest.importorskip("onnx", reason="onnx is needed only for training")
    paths = [tmp_path / f"{name}.onnx" for name in ("first", "again", "other")]
    for path, seed in zip(paths, (1, 1, 2), strict=True):
        invoke(train, "--out", path, "--steps", 2, "--seed", seed)
    assert paths[0].read_bytes() == paths[1].read_bytes() != paths[2].read_bytes()
    Detector(CORNERS, paths[0])
