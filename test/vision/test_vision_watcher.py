"""A stream of frames from a wide bench, with a strip and a hand-over spot beside the base."""

import itertools

import cv2
import numpy as np
import pytest
from vision_cases import MUSIC, OR_GATE, board

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.camera import CORNERS, VirtualCamera
from ros_tdbkt.vision.grid import as_corners, peg_pixels
from ros_tdbkt.vision.heights import Table
from ros_tdbkt.vision.outline import NO_ARM
from ros_tdbkt.vision.render.canvas import Canvas
from ros_tdbkt.vision.render.clutter import draw_jumper, obstacle_layer
from ros_tdbkt.vision.render.finish import Finish
from ros_tdbkt.vision.render.hands import Hand, hand_layer, lay_over, skin_tone
from ros_tdbkt.vision.strip import find_strip, strip_is_crossed
from ros_tdbkt.vision.watcher import Watcher

STRIP, SPOT = [(60, 860), (900, 860)], (1180, 400)
GREEN = (70, 170, 60)


def bench(built=OR_GATE, hand_at=None):
    frame = VirtualCamera(np.random.default_rng(0)).capture(built, hand_at)
    frame = cv2.copyMakeBorder(frame, 0, 200, 0, 460, cv2.BORDER_REPLICATE)
    return cv2.rectangle(frame, (40, 835), (920, 885), GREEN, -1)


def canvas_of(frame):
    return Canvas(frame, 80, CORNERS[0])


def settle(watcher, frame, clock=itertools.count(), **more):  # noqa: B008
    return [watcher.watch(frame, next(clock) / 4, **more) for _ in range(12)]


def test_with_no_corners_it_finds_the_base_once_one_is_there():
    watcher = Watcher()
    sight = settle(watcher, np.full((920, 1420, 3), 150, np.uint8))[-1]
    assert (len(sight.reading.hidden), sight.trouble) == (70, "no base is in view")
    sight = settle(watcher, bench())[-1]
    assert (sight.reading.board, sight.reading.hidden, sight.trouble) == (OR_GATE.canonical(), (), "")


@pytest.mark.parametrize(
    ("right", "down", "degrees"),
    [(20, 0, 0), (40, 40, 0), (80, 0, 0), (0, 80, 0), (30, 30, 6), (330, 90, -12)],
)
def test_a_bumped_base_is_followed_and_never_misread(right, down, degrees):
    watcher, frame = Watcher(CORNERS), bench(MUSIC)
    settle(watcher, frame)
    move = cv2.getRotationMatrix2D((480, 350), degrees, 1) + np.array([[0, 0, right], [0, 0, down]])
    sights = settle(watcher, cv2.warpAffine(frame, move, (1420, 920), borderMode=cv2.BORDER_REPLICATE))
    assert {sight.reading.board for sight in sights} == {MUSIC.canonical()}
    assert sights[-1].reading.hidden == ()
    assert np.abs(watcher.corners - cv2.transform(np.array([CORNERS]), move)[0]).max() < 8


def test_a_bump_between_checks_is_not_misread_at_thirty_frames_a_second():
    watcher, frame = Watcher(CORNERS), bench()
    frames = [frame, *[np.roll(frame, 80, axis=1)] * 20]
    boards = {watcher.watch(image, number / 30).reading.board for number, image in enumerate(frames)}
    assert boards == {OR_GATE.canonical()}


def test_a_base_pushed_out_of_view_is_flagged():
    watcher, frame = Watcher(CORNERS), bench()
    settle(watcher, frame)
    pushed = cv2.warpAffine(
        frame, np.array([[1.0, 0, -440], [0, 1, 0]]), (1420, 920), borderMode=cv2.BORDER_REPLICATE
    )
    sight = settle(watcher, pushed)[-1]
    assert (sight.reading.board, len(sight.reading.hidden)) == (OR_GATE.canonical(), 70)
    assert "moved" in sight.trouble


def test_a_bump_of_one_pitch_with_the_edge_covered_is_not_misread():
    watcher, frame = Watcher(CORNERS), bench()
    settle(watcher, frame)
    pushed = np.roll(frame, 80, axis=1)
    pushed[:, 885:1000] = 235
    assert {sight.reading.board for sight in settle(watcher, pushed)} == {OR_GATE.canonical()}


def test_a_changed_view_is_reported_and_the_spot_is_not_trusted():
    watcher, frame = Watcher(CORNERS, STRIP, SPOT), bench()
    with pytest.raises(InputError, match="710x460, but the bench was set up at 1420x920"):
        Watcher(CORNERS, size="1420x920").watch(frame[::2, ::2], 0)
    for depth in (np.ones((2, 3)), np.ones((576, 640))):
        assert "not lined up" in watcher.watch(frame, 0, depth).trouble
    nudged = np.roll(frame, 50, axis=0)
    sight = [watcher.watch(nudged, time) for time in (1, 2, 20, 21)][-1]
    assert (sight.reading.hand, sight.spot_clear, "calibrate again" in sight.trouble) == (False, False, True)


def test_an_unchanged_frame_is_not_read_again_but_the_smallest_change_is(monkeypatch):
    watcher, camera, reads = Watcher(CORNERS), VirtualCamera(np.random.default_rng(0)), []
    read = watcher._detector.read
    monkeypatch.setattr(watcher._detector, "read", lambda image, _: reads.append(1) or read(image))
    boards = [board("D1 C3 C5")] * 10 + [board("D1 C5 C3")] * 10
    sights = [watcher.watch(camera.capture(built), frame / 30) for frame, built in enumerate(boards)]
    assert len(reads) == 2
    assert sights[-1].reading.board == boards[-1]


def test_a_change_shows_in_its_second_frame_and_a_one_frame_glitch_never():
    watcher, camera = Watcher(CORNERS), VirtualCamera(np.random.default_rng(0))
    old, new = board("D1 C3 C5"), board("D1 C3 C5; W3 C5 D5 E5")
    boards = [old, old, new, old, old, new, new, new]
    sights = [watcher.watch(camera.capture(built), frame / 30) for frame, built in enumerate(boards)]
    assert [sight.reading.board for sight in sights] == [old] * 6 + [new] * 2


def test_the_table_is_found_again_when_the_camera_is_lowered():
    watcher, frame = Watcher(CORNERS), bench()
    watcher.watch(frame, 0, np.full((230, 355), 800.0))
    lowered = np.roll(frame, 8, axis=0), np.full((230, 355), 700.0)
    assert not any(watcher.watch(lowered[0], n / 30, lowered[1]).reading.hand for n in range(1, 20))


def test_a_jumper_lead_is_unknown():
    frame = bench()
    draw_jumper(canvas_of(frame), Finish(np.random.default_rng(1)), np.array([3.0, 3]), np.array([7.0, 5]))
    assert settle(Watcher(CORNERS), frame)[-1].reading.unknown == ("D4", "F8")


@pytest.mark.parametrize("seed", [0, 8, 10])  # Those that draw an arm over the pegs, and not paper.
def test_a_robot_arm_hides_pegs_but_is_no_hand(seed):
    frame = bench()
    lay_over(canvas_of(frame), *obstacle_layer(canvas_of(frame), np.random.default_rng(seed)), 1)
    reading = settle(Watcher(CORNERS), frame)[-1].reading
    assert (len(reading.hidden) > 5, reading.hand) == (True, False)


def test_the_strip_is_found_and_tells_sleeves_from_shadows():
    frame = bench()
    assert np.abs(np.subtract(find_strip(frame, CORNERS), STRIP)).max() < 12
    assert find_strip(frame[:800], CORNERS) is None
    assert not strip_is_crossed(frame, STRIP, 80)
    frame[:, 300:500] //= 2
    assert not strip_is_crossed(frame, STRIP, 80)
    for colour in (
        *(skin_tone(darkness) for darkness in (0, 0.5, 1)),
        (90, 110, 70),
        (40, 150, 110),
        (20, 20, 20),
    ):
        frame[800:, 600:760] = colour
        assert strip_is_crossed(frame, STRIP, 80), colour
    assert settle(Watcher(CORNERS, STRIP), frame)[-1].reading.hand
    assert not settle(Watcher(CORNERS, STRIP), frame, arm_out=True)[-1].reading.hand


def depth_of(*boxes):
    """A tilted, noisy table with holes in the data, and boxes of (left, top, right, bottom, height) on it."""
    rng = np.random.default_rng(0)
    rows, columns = np.indices((230, 355))
    depth = 1 / (1 / 700 + rows * 8e-7 + columns * 2e-7) + rng.normal(0, 2, rows.shape)
    for left, top, right, bottom, height in boxes:
        depth[top // 4 : bottom // 4, left // 4 : right // 4] -= height
    return np.where(rng.random(rows.shape) < 0.05, 0, depth).astype(np.uint16)


def test_height_finds_a_hand_that_colour_cannot_but_not_the_speaker():
    frame, (x, y) = bench(Board(())), peg_pixels(CORNERS)["C3"].astype(int)
    speaker, arm = (x - 30, y - 70, x + 30, y + 70, 70), (560, 400, 720, 920, 50)
    assert not settle(Watcher(CORNERS), frame, depth_mm=depth_of(speaker))[-1].reading.hidden
    reading = settle(Watcher(CORNERS), frame, depth_mm=depth_of(speaker, arm))[-1].reading
    assert (reading.hand, reading.hidden) == (True, ("E7", "E8", "F7", "F8", "G7", "G8"))
    robot = settle(Watcher(CORNERS), frame, depth_mm=depth_of(arm), arm_out=True)[-1].reading
    assert (robot.hand, robot.hidden) == (False, reading.hidden)


@pytest.mark.parametrize("darkness", [0, 0.5, 1])
def test_the_spot_is_clear_only_when_it_is_seen_to_be(darkness):
    watcher, frame = Watcher(CORNERS, spot=SPOT), bench()
    assert watcher.watch(frame, 0).spot_clear
    assert watcher.watch(frame, 0.1, depth_of()).spot_clear
    for box in ((1100, 350, 1420, 500, 60), (940, 100, 1420, 700, 60)):
        assert not watcher.watch(frame, 0.1, depth_of(box), arm_out=True).spot_clear
    assert not watcher.watch(frame, 0.1, depth_of() * (np.arange(355) < 240)).spot_clear
    hand = Hand(skin_tone(darkness), np.array([60, 60, 140]))
    lay_over(
        canvas_of(frame), *hand_layer(canvas_of(frame), hand, (13.2, 3), -1.6, np.random.default_rng(0)), 1
    )
    sight = watcher.watch(frame, 0.2)
    assert (sight.spot_clear, sight.reading.hand) == (False, False)
    assert not Watcher(CORNERS).watch(bench(), 0).spot_clear
    assert not Watcher(CORNERS, spot=(1400, 400)).watch(bench(), 0).spot_clear


@pytest.mark.parametrize("box", [(0, 0, 560, 920, 400), (0, 300, 1000, 920, 60), (300, 0, 1000, 920, 250)])
def test_heights_hold_with_most_of_the_base_covered_from_one_side(box):
    heights = Table().heights_mm(depth_of(box), as_corners(np.divide(CORNERS, 4)))
    assert np.nanmedian(heights[80:120, 280:310]) == pytest.approx(0, abs=8)
    assert np.nanmedian(heights[100:140, 90:130]) == pytest.approx(box[-1], abs=5)


def test_height_shows_a_hand_beside_the_arm_that_hides_the_spot():
    spot, frame = (1000, 400), bench()
    arm, gripper = np.array([[*spot, 150]]), (900, 300, 1100, 500, 300)

    def is_clear(arm, *boxes):
        return Watcher(CORNERS, spot=spot).watch(frame, 0, depth_of(gripper, *boxes), arm=arm).spot_clear

    assert is_clear(arm)
    assert not is_clear(NO_ARM)
    assert not is_clear(arm * (1, 1, 3))
    assert not is_clear(arm, (940, 480, 1060, 920, 50))


def test_a_blinded_or_shifted_camera_never_calls_the_spot_clear():
    for frame in (*(np.full_like(bench(), level) for level in (25, 90, 255)), np.roll(bench(), 150, axis=1)):
        watcher = Watcher(CORNERS, spot=SPOT)
        assert settle(watcher, bench())[-1].spot_clear
        assert not any(sight.spot_clear for sight in settle(watcher, frame))
