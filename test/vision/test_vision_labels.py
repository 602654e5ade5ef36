import numpy as np
import pytest
from vision_cases import board

from ros_tdbkt.circuit.board import COLUMNS, POSITIONS, ROWS, checked
from ros_tdbkt.vision.encoding import BODY_ACROSS, HAND, HIDDEN, SPACER, SPAN_ACROSS
from ros_tdbkt.vision.grid import VIEW_SIZE
from ros_tdbkt.vision.render.layouts import grown_parts
from ros_tdbkt.vision.render.scenes import Scene
from ros_tdbkt.vision.training.examples import UNSURE, labels
from ros_tdbkt.vision.training.pool import Pool
from ros_tdbkt.vision.training.windows import around_the_worst, window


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
    ("turns", "turned_by_hand", "corner"),
    [
        (0, "D1 A1 A3; W3 B1 C1 D1", (0, 0)),
        (1, "D1 A4 C4; W3 A1 A2 A3", (0, -1)),
        (2, "D1 D4 D2; W3 A4 B4 C4", (-1, -1)),
        (3, "D1 D1 B1; W3 D2 D3 D4", (-1, 0)),
    ],
)
def test_a_window_is_turned_with_its_labels(turns, turned_by_hand, corner):
    scene = scene_of("D1 B3 B5; W3 C3 D3 E3")
    scene.view[32, 64] = 255  # The corner of the margin around B3.
    example = window(scene, slice(1, 5), slice(2, 6))[turns]
    assert example.view[corner].all()
    assert np.array_equal(example.labels[:HIDDEN], labels_of(turned_by_hand)[:HIDDEN, :4, :4])


def test_a_window_teaches_nothing_of_a_wire_that_leaves_it_or_beside_a_cover():
    spans = window(scene_of("W3 A3 A4 A5", ["E1"]), slice(0, 4), slice(0, 4))[0].labels[SPAN_ACROSS]
    assert np.argwhere(spans == UNSURE).tolist() == [[0, 2], [0, 3], [3, 0], [3, 1]]


@pytest.mark.parametrize("peg", ["A1", "D5", "G10"])
def test_a_window_holds_the_worst_peg_and_those_around_it(peg):
    losses, (row, column) = np.zeros((ROWS, COLUMNS)), POSITIONS[peg]
    losses[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = 1
    losses[row, column] = 2
    rng = np.random.default_rng(0)
    for _ in range(10):
        inside = losses[around_the_worst(losses, rng)]
        assert (inside.shape, inside.sum()) == ((4, 4), losses.sum())


def test_the_pool_keeps_the_latest_and_favours_the_hardest():
    pool = Pool(np.random.default_rng(0), capacity=40)
    for loss in range(60):
        assert bool(pool.draw(1)) == (loss >= 40)
        pool.add(loss, loss)
    drawn = np.bincount([item for _ in range(2000) for item in pool.draw(1).values()])
    assert drawn[:20].sum() == 0
    assert drawn[50:].sum() > 5 * drawn[20:30].sum() > 0


def test_grown_layouts_could_be_built():
    rng = np.random.default_rng(0)
    layouts = [[part for part in grown_parts(rng) if part.part != "foreign"] for _ in range(50)]
    assert all(set(checked(parts).parts) == set(parts) for parts in layouts)
    assert np.median([len(parts) for parts in layouts]) > 8
