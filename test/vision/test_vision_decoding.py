import numpy as np
import pytest
from vision_cases import board

from ros_tdbkt.circuit.board import COLUMNS, PEGS, ROWS, SNAPS, Board, Part, checked, place
from ros_tdbkt.vision.decoding import Evidence, decode
from ros_tdbkt.vision.encoding import FOREIGN, HEAD_SIZES, answers
from ros_tdbkt.vision.render.layouts import random_parts

STARTS = np.cumsum((0, *HEAD_SIZES))


def scores_for(parts, strength=10, scores=None):
    """What a network would say that saw these parts."""
    if scores is None:
        scores = np.zeros((STARTS[-1], ROWS, COLUMNS))
        scores[STARTS[:-1]] = 5
    for part in parts:
        for head, row, column, choice in answers(part):
            scores[STARTS[head] + choice, row, column] = strength
    return scores


def decoded(scores, quarter_turns=0):
    return Board(tuple(decode(Evidence.from_scores(scores, quarter_turns)))).canonical()


@pytest.mark.parametrize("name", SNAPS)
def test_every_part_comes_back_facing_the_same_way(name):
    for first_peg, turns in [("A1", 0), ("A10", 1), ("G10", 2), ("G1", 3)]:
        part = place(name, first_peg, turns)
        assert decoded(scores_for([part])).parts == (part.canonical(),)


@pytest.mark.parametrize("name", SNAPS)
@pytest.mark.parametrize("view_turns", [1, 2, 3])
def test_a_part_seen_in_a_turned_view_comes_back_upright(name, view_turns):
    square = np.array([[PEGS[row, column] for column in range(ROWS)] for row in range(ROWS)])
    appears_at = dict(zip(np.rot90(square, -view_turns).flat, square.flat, strict=True))
    for first_peg, turns in [("A2", 0), ("A6", 1), ("G6", 2), ("G2", 3)]:
        part = place(name, first_peg, turns)
        scores = scores_for([Part(name, tuple(appears_at[peg] for peg in part.pegs))])
        scores[..., :ROWS] = np.rot90(scores[..., :ROWS].copy(), view_turns, (1, 2))
        assert decoded(scores, view_turns).parts == (part.canonical(),)


def test_crowded_boards_come_back_whole():
    rng = np.random.default_rng(0)
    for _ in range(40):
        built = checked(set(random_parts(rng)))
        assert decoded(scores_for(built.parts)) == built.canonical()


def test_the_other_spans_outvote_a_misread_one():
    wire = board("W5 C1 C2 C3 C4 C5")
    assert decoded(scores_for(board("W2 C2 C3").parts, 12, scores_for(wire.parts))) == wire


def test_a_second_look_counts_only_where_it_was_taken():
    first = Evidence.from_scores(scores_for(board("S1 A1 A3; R1 G1 G3; W6 B1 B2 B3 B4 B5 B6").parts, 6))
    second = Evidence.from_scores(scores_for(board("S2 A1 A3; D1 G1 G3").parts, 15))
    seen = np.zeros((ROWS, COLUMNS), bool)
    seen[:3, :3] = True
    both = decode(first.averaged_with(second, seen, 0.5))
    assert set(both) == set(board("S2 A1 A3; R1 G1 G3; W6 B1 B2 B3 B4 B5 B6").parts)


def test_one_place_holds_one_part():
    switch = board("S1 C2 C4")
    rivals = board("S2 C2 C4; R1 C3 C5; D1 B3 D3; U1 B2 B3 B4 C2 C4")
    assert decoded(scores_for(rivals.parts, 8, scores_for(switch.parts))) == switch


def test_a_battery_that_parallax_puts_between_two_rows_is_one_battery():
    battery = board("B1 D2 D4")
    assert decoded(scores_for(board("B1 E2 E4").parts, 8, scores_for(battery.parts))) == battery
    back_to_back = board("B1 D2 D4; B1 E4 E2")
    assert decoded(scores_for(back_to_back.parts)) == back_to_back


def test_a_switch_that_is_nearly_foreign_is_doubted():
    scores = scores_for(board("S2 C2 C4").parts, 15, scores_for([Part(FOREIGN, ("C2", "C4"))], 19))
    assert np.argwhere(Evidence.from_scores(scores).doubts(3)).tolist() == [[2, 2]]


def test_a_foreign_part_is_not_its_nearest_known_one():
    scores = scores_for([Part(FOREIGN, ("C2", "C4"))])
    assert decoded(scores_for(board("R1 C2 C4").parts, 8, scores)).parts == ()


def test_noise_decodes_to_legal_parts():
    parts = decoded(np.random.default_rng(0).normal(size=(STARTS[-1], ROWS, COLUMNS))).parts
    spans = [answer[:3] for part in checked(parts).parts for answer in answers(part)]
    assert len(spans) == len(set(spans)) > 20
