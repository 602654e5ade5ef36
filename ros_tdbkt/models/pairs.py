"""Each answer paired with the answers before it, and the compiled loops over such pairs."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ros_tdbkt.models.log import Ints, Log
from ros_tdbkt.models.model import compiled
from ros_tdbkt.tracing.tracer import Floats

Array = NDArray[Any]


class Pairs(NamedTuple):
    """Many pairs share a cell: an earlier skill with its outcome, and a later skill."""

    starts: Ints  # Where each later row's pairs begin.
    cell: NDArray[np.uint32]
    gap: NDArray[np.float32]  # At least 1.
    source: Ints  # Of each cell: twice the earlier skill, plus 1 if it was right.
    target: Ints


class History:
    """Looks back `window` rows. Untimed, the gap is counted in answers."""

    def __init__(self, log: Log, skill: Ints, skills: int, window: int, timed: bool) -> None:
        self._skill, self._source = skill, 2 * skill + log.correct
        self._end = log.first_rows(log.answer)
        self._begin = np.maximum(log.first_rows(log.learner), self._end - window)
        self._time = log.time if timed else log.answer.astype(float)
        self._cells = np.zeros((skills, 2 * skills), np.uint32)

    def pairs(self, rows: Ints) -> Pairs:
        begin, end = self._begin[rows], self._end[rows]
        starts = np.concatenate([[0], np.cumsum(end - begin)]).astype(np.int32)
        return Pairs(starts, *_pair(rows, begin, starts, self._source, self._skill, self._time, self._cells))


@compiled
def _pair(
    rows: Ints, begin: Ints, starts: Ints, source: Ints, skill: Ints, time: Floats, cells: Array
) -> tuple[Array, Array, Ints, Ints]:
    cell, gap = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32)
    sources, targets = np.empty((2, min(starts[-1], cells.size)), np.int32)
    found = 0
    for n, row in enumerate(rows):
        numbers, earlier, then = cells[skill[row]], source[begin[n] :], time[begin[n] :]
        own_cell, own_gap, now = cell[starts[n] : starts[n + 1]], gap[starts[n] :], time[row]
        for back in range(len(own_cell)):
            own_gap[back] = max(now - then[back], 1.0)
        for back in range(len(own_cell)):
            column = np.uint32(earlier[back])  # Unsigned, an index needs no check for counting from the end.
            if not numbers[column]:
                sources[found], targets[found] = column, skill[row]
                found += 1
                numbers[column] = found
            own_cell[back] = numbers[column] - 1
    for number in range(found):
        cells[targets[number], sources[number]] = 0
    return cell, gap, sources[:found], targets[:found]


@compiled
def scaled(by_cell: Array, cell: Array, by_pair: Array) -> Array:
    products = np.empty(len(cell), by_cell.dtype)
    for pair in range(len(cell)):
        products[pair] = by_cell[cell[pair]] * by_pair[pair]
    return products


@compiled
def sum_by_row(by_cell: Array, cell: Array, by_pair: Array, starts: Ints) -> Array:
    sums = np.zeros(len(starts) - 1, by_cell.dtype)
    for row in range(len(sums)):
        total, own_cell, own = sums[row], cell[starts[row] : starts[row + 1]], by_pair[starts[row] :]
        for back in range(len(own_cell)):
            total += by_cell[own_cell[back]] * own[back]
        sums[row] = total
    return sums


@compiled
def sum_by_cell(by_row: Array, by_pair: Array, times: Array, cell: Array, starts: Ints, cells: int) -> Array:
    """The sums of `by_row` x `by_pair`, without and with the factor `times`."""
    sums = np.zeros((cells, 2), by_row.dtype)
    for row, factor in enumerate(by_row):
        own_cell, own, own_times = (
            cell[starts[row] : starts[row + 1]],
            by_pair[starts[row] :],
            times[starts[row] :],
        )
        for back in range(len(own_cell)):
            product = factor * own[back]
            sums[own_cell[back], 0] += product
            sums[own_cell[back], 1] += product * own_times[back]
    return sums


@compiled
def dots(left: Array, right: Array, source: Ints, target: Ints) -> Array:
    products = np.zeros(len(source), left.dtype)
    for cell in range(len(source)):
        total, one, other = products[cell], left[source[cell]], right[target[cell]]
        for d in range(len(one)):
            total += one[d] * other[d]
        products[cell] = total
    return products


@compiled
def add_rows(totals: Array, to: Ints, rows: Array, of: Ints, factors: Array) -> None:
    for cell, factor in enumerate(factors):
        total, row = totals[to[cell]], rows[of[cell]]
        for d in range(len(row)):
            total[d] += factor * row[d]
