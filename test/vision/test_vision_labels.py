import numpy as np
from vision_cases import board

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS
from ros_tdbkt.vision.encoding import BODY_ACROSS, HAND, HIDDEN, SPACER
from ros_tdbkt.vision.render.scenes import Scene
from ros_tdbkt.vision.training.examples import UNSURE, labels


def labels_of(text, covered=()):
    cover = np.zeros((ROWS, COLUMNS))
    for peg in covered:
        cover[POSITIONS[peg]] = 1
    return labels(
        Scene(np.zeros(0), list(board(text).parts), cover, by_hand=np.zeros_like(cover), leads=cover < 0)
    )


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
