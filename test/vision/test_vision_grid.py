import cv2
import numpy as np
import pytest

from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.grid import GRID_CORNERS, PITCH_PX, parse_corners, peg_pixels, rectify


def test_parses_four_pairs():
    assert parse_corners(" 55,50  1090.5,55 1086,745 -2,743") == (
        (55, 50),
        (1090.5, 55),
        (1086, 745),
        (-2, 743),
    )


def test_the_camera_may_be_turned_any_way():
    assert parse_corners("600,0 600,900 0,900 0,0")[0] == (600, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "give X,Y X,Y X,Y X,Y"),
        ("0,0 900,0 900,600", "give X,Y X,Y X,Y X,Y"),
        ("0,0 900,0 900,600 0,600 5,5", "give X,Y X,Y X,Y X,Y"),
        ("0,0,0 900,0 900,600 0,600", "give X,Y X,Y X,Y X,Y"),
        ("a,b 900,0 900,600 0,600", "give X,Y X,Y X,Y X,Y"),
        ("nan,0 900,0 900,600 0,600", "give X,Y X,Y X,Y X,Y"),
        ("0,0 inf,0 900,600 0,600", "give X,Y X,Y X,Y X,Y"),
        ("0,0 900,0 0,600 900,600", "crossed"),
        ("0,0 900,0 300,200 0,600", "dented"),
        ("0,0 0,600 900,600 900,0", "anticlockwise"),
        ("0,0 0,0 900,600 0,600", "apart"),
        ("0,0 300,0 600,0 900,0", "one line"),
    ],
)
def test_refuses_impossible_corners(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_corners(text)


@pytest.mark.parametrize("scale", [0.3, 0.8, 1.001, 2.001, 4])
def test_a_peg_lands_on_its_own_pixel(scale):
    corners = np.array([(200, 100), (1000, 140), (1100, 760), (90, 700)]) * scale
    image = np.zeros((int(900 * scale), int(1200 * scale), 3), np.uint8)
    centre = np.round(peg_pixels(corners)["C8"] * 16).astype(int).tolist()
    cv2.circle(image, centre, int(16 * 15 * scale), (255, 255, 255), -1, cv2.LINE_AA, 4)
    spot = cv2.moments(rectify(image, corners)[..., 0])
    found = spot["m10"] / spot["m00"], spot["m01"] / spot["m00"]
    assert found == pytest.approx((8 * PITCH_PX, 3 * PITCH_PX), abs=0.3)


@pytest.mark.parametrize("pitch_px", [64, 100, 150, 200, 300])
def test_detail_too_fine_for_the_view_is_averaged_away(pitch_px):
    image = np.zeros((8 * pitch_px, 11 * pitch_px, 3), np.uint8)
    image[:, ::2] = 255
    assert np.ptp(rectify(image, (GRID_CORNERS + 1) * pitch_px)[8:-8, 8:-8]) < 10
