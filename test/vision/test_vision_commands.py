import json
import subprocess
import sys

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
from ros_tdbkt.vision.detector import WEIGHTS, load_detector
from ros_tdbkt.vision.encoding import network_input
from ros_tdbkt.vision.grid import format_corners
from ros_tdbkt.vision.images import read_image, write_image
from ros_tdbkt.vision.render.textures import random_table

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
    assert list(found) == ["parts", "hand", "hidden", "unknown", "corners", "ms"]
    assert all(0.5 < part["confidence"] <= 1 for part in found["parts"])
    assert msgspec.convert(found, Board) == OR_GATE.canonical()
    assert (found["hand"], found["hidden"]) == (False, [])


def test_detect_prints_text_and_draws_an_overlay(picture, tmp_path):
    text = invoke(detect, picture, *CORNER_ARGUMENTS, "--overlay", tmp_path / "overlay.png")
    assert "D1  D4 F4 " in text
    assert "Parts: 10. Hand: no." in text
    assert 0.01 < (read_image(tmp_path / "overlay.png") != read_image(picture)).mean() < 0.2


def test_detect_finds_the_corners_by_itself(picture):
    found = json.loads(invoke(detect, picture, "--json"))
    assert msgspec.convert(found, Board) == OR_GATE.canonical()
    assert np.abs(np.subtract(found["corners"], CORNERS)).max() < 5


@pytest.mark.parametrize("arguments", [(), CORNER_ARGUMENTS])
@pytest.mark.parametrize("shape", [(720, 960), (600, 9000)])
def test_detect_refuses_an_image_with_no_base(arguments, shape, tmp_path):
    write_image(tmp_path / "table.png", random_table(np.random.default_rng(0), shape))
    with pytest.raises(InputError, match=r"table\.png: no base"):
        invoke(detect, tmp_path / "table.png", *arguments)


def test_detect_names_the_image_that_the_corners_miss(picture):
    with pytest.raises(InputError, match=r"bench\.jpg: .* outside"):
        invoke(detect, picture, "--corners", "0,0", "3000,0", "3000,2000", "0,2000")


def test_train_refuses_an_unwritable_path_before_it_starts(tmp_path):
    with pytest.raises(InputError, match="--out"):
        invoke(train, "--out", tmp_path / "absent" / "weights.onnx")


@pytest.mark.parametrize("which", [(), ("--start", WEIGHTS), ("--locator",)])
def test_a_seed_fixes_the_trained_weights(which, tmp_path):
    pytest.importorskip("torch", reason="PyTorch is needed only for training")
    pytest.importorskip("onnx", reason="onnx is needed only for training")
    paths = [tmp_path / f"{name}.onnx" for name in ("first", "again", "other")]
    for path, seed in zip(paths, (1, 1, 2), strict=True):
        invoke(train, "--out", path, "--steps", 2, "--seed", seed, *which)
    assert paths[0].read_bytes() == paths[1].read_bytes() != paths[2].read_bytes()


def test_weights_survive_export_and_loading(tmp_path):
    torch = pytest.importorskip("torch", reason="PyTorch is needed only for training")
    from ros_tdbkt.vision.training.network import build_network, export, load_exported

    view = VirtualCamera(np.random.default_rng(0)).capture(OR_GATE)[:256, :352]
    views, network = torch.from_numpy(network_input(view)[None]), build_network()
    load_exported(network, WEIGHTS, views)
    shipped = load_detector().run(view)
    assert np.abs(network(views)[0].detach().numpy() - shipped).mean() < 0.05 * shipped.std()
    export(network, (352, 256), tmp_path / "again.onnx")
    again = load_detector(tmp_path / "again.onnx").run(view)
    assert network.eval()(views)[0].detach().numpy() == pytest.approx(again, abs=0.01, rel=1e-3)


def test_reading_a_board_leaves_no_trace_for_telemetry(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    read = "from ros_tdbkt.vision.detector import load_detector; load_detector()"
    subprocess.run([sys.executable, "-c", read], env={"HOME": home}, check=True)
    assert list(home.iterdir()) == []
