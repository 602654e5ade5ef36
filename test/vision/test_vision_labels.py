import numpy as np
import pytest
from vision_cases import board

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, checked
from ros_tdbkt.vision.encoding import BODY_ACROSS, HAND, HIDDEN, SPACER
from ros_tdbkt.vision.grid import VIEW_SIZE
from ros_tdbkt.vision.render.layouts import grown_parts
from ros_tdbkt.vision.render.scenes import Scene
from ros_tdbkt.vision.training.examples import UNSURE, example_of, labels


def scene_of(text, covered=()):
    cover = np.zeros((ROWS, COLUMNS))
    for peg in covered:
        cover[POSITIONS[peg]] = 1
    view = np.zeros((*VIEW_SIZE[::-1], 3), np.uint8)
    return Scene(view, list(board(text).parts), cover, by_hand=np.zeros_like(cover), leads=cover < 0)


def labels_of(text, covered=()):
    return labels(scene_of(text, covered))


def test_a_part_is_taught_only_while_enough_of_it_shows():
    def label(*covered):
        return labels_of("S1 A1 A3", covered)[BODY_ACROSS, 0, 1]

    assert label() == label("A1") > 0
    assert label("A1", "A2") == UNSURE
    assert label("A1", "A2", "A3") == 0


def test_an_obstacle_is_not_a_hand():
    choices = labels_of("S1 A1 A3", ["A1"])
    assert (choices[HIDDEN, 0, 0], choices[HAND, 0, 0]) == (1, 0)


def test_a_spacer_is_taught_only_where_it_can_be_seen():
    boards = ("W1 A1", "S1 A1 A3; W1 A1", "W1 A1; S1 A1 A3", "W2 A1 A2; W1 A1")
    assert [labels_of(text)[SPACER, 0, 0] for text in boards] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("turns", "turned_by_hand"),
    [
        (0, "D1 A1 A3; W3 B1 C1 D1"),
        (1, "D1 A4 C4; W3 A1 A2 A3"),
        (2, "D1 D4 D2; W3 A4 B4 C4"),
        (3, "D1 D1 B1; W3 D2 D3 D4"),
    ],
)
def test_a_turned_view_is_taught_what_it_then_shows(turns, turned_by_hand):
    corner = example_of(scene_of("D1 A1 A3; W3 B1 C1 D1")).labels[turns, :, :4, :4]
    assert np.array_equal(np.rot90(corner, -turns, (1, 2)), labels_of(turned_by_hand)[:, :4, :4])


def test_a_peg_beside_a_cover_is_not_in_the_open():
    in_the_open = example_of(scene_of("S1 A1 A3", ["A1"])).in_the_open
    assert np.argwhere(~in_the_open).tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]


def test_grown_layouts_could_be_built():
    rng = np.random.default_rng(0)
    layouts = [[part for part in grown_parts(rng) if part.part != "foreign"] for _ in range(50)]
    assert all(set(checked(parts).parts) == set(parts) for parts in layouts)
    assert np.median([len(parts) for parts in layouts]) > 8
