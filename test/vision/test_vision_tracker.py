import pytest
from vision_cases import board

from ros_tdbkt.circuit.board import POSITIONS, Board
from ros_tdbkt.vision.detector import Reading
from ros_tdbkt.vision.tracker import Tracker

EMPTY = Board(())
LED = board("D1 B2 B4")
WIRE = board("W6 F1 F2 F3 F4 F5 F6")
BOTH = Board(LED.parts + WIRE.parts)


def seen(parts, hidden=(), hand=False):
    return Reading(parts, hand, tuple(hidden), confidence=(0.9,) * len(parts.parts))


class Feed:
    def __init__(self, rate_hz):
        self.tracker, self.rate_hz, self.frames = Tracker(), rate_hz, 0

    def frame(self, reading):
        self.frames += 1
        return self.tracker.update(reading, 100 + self.frames / self.rate_hz)

    def second(self, reading):
        return [self.frame(reading) for _ in range(self.rate_hz)][-1]


@pytest.fixture(params=[2, 10, 30])
def feed(request):
    return Feed(request.param)


def test_the_first_reading_is_taken_as_it_is(feed):
    first = seen(LED, ["B2"], hand=True)
    assert feed.frame(first) == first


@pytest.mark.parametrize(("rate_hz", "frames"), [(2, 2), (10, 3), (20, 4), (30, 6)])
def test_a_change_needs_two_frames_and_150_ms(rate_hz, frames):
    feed = Feed(rate_hz)
    feed.frame(seen(LED))
    assert [feed.frame(seen(WIRE)).board for _ in range(frames)] == [LED] * (frames - 1) + [WIRE]


@pytest.mark.parametrize(
    ("reading", "shown"),
    [
        (seen(WIRE), WIRE),
        (seen(WIRE, ["A10"]), LED),
        (seen(WIRE, hand=True), LED),
        (Reading(WIRE, False, (), confidence=(0.6,)), LED),
    ],
    ids=["plain", "partly hidden", "a hand", "unsure"],
)
def test_only_a_plain_change_in_a_picture_at_rest_skips_the_wait(reading, shown):
    tracker = Tracker()
    tracker.update(seen(LED), 0)
    assert tracker.update(reading, 1 / 30).board == LED
    assert tracker.update(reading, 2 / 30, at_rest=True).board == shown


def test_nothing_flickers(feed):
    for _ in range(20):
        assert feed.frame(seen(LED)) == seen(LED)
        assert feed.frame(seen(WIRE, ["A10"], hand=True)) == seen(LED)


def test_one_flickering_part_does_not_hold_up_another(feed):
    feed.frame(seen(EMPTY))
    for _ in range(5):
        feed.frame(seen(BOTH))
        last = feed.frame(seen(WIRE))
    assert last.board == WIRE


@pytest.mark.parametrize("hidden", [["B2"], ["B3"], POSITIONS], ids=["snap", "middle", "everything"])
def test_a_covered_part_persists_until_its_place_is_seen_empty(feed, hidden):
    feed.frame(seen(LED))
    assert feed.second(seen(EMPTY, hidden)) == seen(LED, hidden)
    assert feed.second(seen(EMPTY)) == seen(EMPTY)


def test_a_part_can_go_while_a_hand_covers_another(feed):
    feed.frame(seen(BOTH))
    assert feed.second(seen(EMPTY, ["F2"], hand=True)) == seen(WIRE, ["F2"], hand=True)


def test_the_visible_end_of_a_covered_wire_is_not_a_new_wire(feed):
    feed.frame(seen(WIRE))
    assert feed.second(seen(board("W2 F1 F2"), ["F5", "F6"])).board == WIRE


def test_a_part_beside_a_finger_waits_until_the_hand_leaves(feed):
    feed.frame(seen(EMPTY))
    assert feed.second(seen(LED, ["C5"], hand=True)).board == EMPTY
    assert feed.second(seen(LED)).board == LED


def test_survives_a_clock_that_jumps_back():
    tracker = Tracker()
    tracker.update(seen(EMPTY), 500)
    tracker.update(seen(LED), 501)
    assert [tracker.update(seen(LED), time_sec).board for time_sec in (0, 1)] == [EMPTY, LED]
