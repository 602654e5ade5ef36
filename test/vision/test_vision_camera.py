import numpy as np
import pytest
from vision_cases import MUSIC, OR_GATE, board

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.grid import peg_pixels


def camera(seed=0):
    return VirtualCamera(np.random.default_rng(seed))


def film(seed):
    bench = camera(seed)
    return np.array([bench.capture(MUSIC), bench.capture(MUSIC, "C4"), bench.capture(OR_GATE)])


def test_a_seed_fixes_every_frame():
    assert np.array_equal(film(1), film(1))
    assert not np.array_equal(film(1), film(2))


def test_a_frame_keeps_no_trace_of_earlier_ones():
    used = camera()
    used.capture(OR_GATE)[:] = 0
    used.capture(MUSIC, "B2")[:] = 0
    used.capture(MUSIC)[:] = 0
    assert np.abs(used.capture(MUSIC).astype(int) - camera().capture(MUSIC)).max() < 8


def test_later_parts_lie_on_top():
    parts = board("R1 D3 D5; S1 D5 F5").parts
    x, y = np.round(peg_pixels(CORNERS)["D5"] - (18, 12)).astype(int)
    _, _, red_of_green = camera().capture(Board(parts))[y, x]
    _, _, red_of_yellow = camera().capture(Board(parts[::-1]))[y, x]
    assert red_of_green < 80 < 200 < red_of_yellow


def test_refuses_a_hand_off_the_grid():
    with pytest.raises(InputError, match="H1"):
        camera().capture(MUSIC, "H1")
