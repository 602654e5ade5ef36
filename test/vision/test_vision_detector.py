from unittest.mock import ANY

import numpy as np
import pytest
from vision_cases import (
    MUSIC,
    OR_GATE,
    OTHER_KITS,
    REFERENCE_DATA,
    composed_board,
    jittered,
    netlist,
    photo,
    stages,
    variants,
)

from ros_tdbkt.circuit.board import PEGS, POSITIONS, SNAPS, Board, place
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.calibration import find_corners
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.detector import WEIGHTS, Detector, Reading
from ros_tdbkt.vision.encoding import centre
from ros_tdbkt.vision.grid import pitch_px, rectify
from ros_tdbkt.vision.render.textures import random_table
from ros_tdbkt.vision.tracker import Tracker

needs_photos = pytest.mark.skipif(not REFERENCE_DATA, reason="TDBKT_REFERENCE_DATA is not set")


@pytest.fixture(scope="module")
def detector():
    return Detector(CORNERS)


@pytest.fixture
def camera():
    return VirtualCamera(np.random.default_rng(7))


def clear_view_of(board):
    return Reading(board.canonical(), hand=False, hidden=(), unknown=(), confidence=ANY)


def test_the_weights_are_small():
    assert WEIGHTS.stat().st_size < 5_000_000


@pytest.mark.parametrize("name", SNAPS)
def test_reads_every_part_in_every_direction(detector, camera, name):
    for first_peg, turns in [("D3", 0), ("B5", 1), ("D8", 2), ("F6", 3)]:
        board = Board((place(name, first_peg, turns),))
        assert detector.read(camera.capture(board)) == clear_view_of(board)


@pytest.mark.parametrize("built", [MUSIC, OR_GATE], ids=["music", "or_gate"])
def test_reads_a_circuit_at_every_stage(detector, camera, built):
    for board in stages(built):
        assert detector.read(camera.capture(board)) == clear_view_of(board)


@pytest.mark.parametrize(("seed", "peg"), list(enumerate(["A1", "A10", "D5", "F8", "G1", "G6"])))
def test_a_hand_is_flagged_and_hides_only_what_it_covers(detector, seed, peg):
    reading = detector.read(VirtualCamera(np.random.default_rng(seed)).capture(MUSIC, peg))
    assert reading.hand
    assert peg in reading.hidden
    assert len(reading.hidden) < 35


def test_the_tracked_board_outlasts_a_sweeping_hand(detector, camera):
    tracker = Tracker()
    for frame, peg in enumerate(np.repeat([None, "G8", "E8", "B6", "B3", "D4", "G3", None], 3)):
        reading = tracker.update(detector.read(camera.capture(MUSIC, peg)), frame / 10)
        assert reading.board == MUSIC.canonical()


def test_a_sheet_of_paper_hides_pegs_but_is_no_hand(detector, camera):
    frame = camera.capture(OR_GATE)
    frame[:390, :400] = 235
    reading = detector.read(frame)
    assert {"A1", "B2", "C3"} <= set(reading.hidden)
    assert "G10" not in reading.hidden
    assert not reading.hand


def test_a_frame_without_a_board_is_all_hidden(detector):
    rng = np.random.default_rng(3)
    shape = (720, 960, 3)
    blanks = [np.full(shape, level, np.uint8) for level in (0, 128, 255)]
    static = [rng.integers(top, size=shape, dtype=np.uint8) for top in (12, 256)]
    for frame in (*blanks, *static, *(random_table(rng, shape) for _ in range(6))):
        reading = detector.read(frame)
        assert (reading.board.parts, reading.hidden) == ((), tuple(POSITIONS))


def test_pegs_beyond_the_frame_are_hidden(detector, camera):
    assert {f"{row}10" for row in "ABCDEFG"} <= set(detector.read(camera.capture(MUSIC)[:, :800]).hidden)


def test_refuses_corners_well_outside_the_image(detector):
    with pytest.raises(InputError, match=r"A10 .* 640x480"):
        detector.read(np.zeros((480, 640, 3), np.uint8))


def test_refuses_an_image_that_is_not_bgr(detector):
    with pytest.raises(InputError, match="8-bit BGR"):
        detector.read(np.zeros((720, 960), np.uint8))


@pytest.mark.parametrize("content", [None, b"", b"not a network"])
def test_refuses_bad_weights(tmp_path, content):
    path = tmp_path / "weights.onnx"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=r"weights\.onnx"):
        Detector(CORNERS, path)


@needs_photos
def test_reads_the_black_base_exactly_however_it_is_taken():
    rng = np.random.default_rng(0)
    for name, (image, corners, truth) in variants(*photo("black_base")).items():
        for grid in (corners, *(jittered(corners, rng) for _ in range(5))):
            assert Detector(grid).read(image) == clear_view_of(truth), name


@needs_photos
def test_reads_the_clear_base_and_finds_the_real_hand_and_leads():
    rng, jittered_right = np.random.default_rng(0), []
    for name, (image, corners, truth) in variants(*photo("clear_base")).items():
        reading = Detector(corners).read(image)
        assert reading.board == truth, name
        assert "G6" in reading.hidden
        assert reading.unknown
        assert set(reading.unknown) <= {"A2", "B2", "C2", "F1"}, name
        for grid in (jittered(corners, rng) for _ in range(6)):
            detector = Detector(grid)
            assert detector.evidence(rectify(image, grid)).hand.max() > 2, name
            jittered_right.append(netlist(detector.read(image).board.parts) == netlist(truth.parts))
    assert np.mean(jittered_right) >= 0.9


@needs_photos
@pytest.mark.parametrize("name", ["black_base", "clear_base"])
def test_finds_the_corners_of_real_photos(name):
    for variant, (image, corners, _) in variants(*photo(name)).items():
        upright = np.roll(corners, 2, axis=0) if "turned" in variant else corners
        assert np.linalg.norm(find_corners(image) - upright, axis=1).max() < 0.25 * pitch_px(corners), variant


@needs_photos
def test_reads_real_parts_and_reports_those_of_other_kits(detector):
    rng, ours, others = np.random.default_rng(0), [], []
    for _ in range(30):
        image, parts = composed_board(rng)
        reading = detector.read(image)
        ours += [part in reading.board.parts for part in parts if part.part not in OTHER_KITS]
        others += [PEGS[centre(part)] in reading.unknown for part in parts if part.part in OTHER_KITS]
    assert np.mean(ours) >= 0.97
    assert np.mean(others) >= 0.9
