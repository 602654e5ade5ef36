"""Bayesian Knowledge Tracing (Corbett and Anderson, 1995), fitted by expectation maximisation.

Learners whose answers on a skill begin alike share a path in a tree, and each step visits each node once.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.log import Ints, Log
from ros_tdbkt.models.model import Model, Progress, compiled
from ros_tdbkt.tracing.tracer import Bools, Floats, Parameters

NAMES = ("prior", "learn", "forget", "guess", "slip")
PRIOR, LEARN, FORGET, GUESS, SLIP = range(5)
USUAL = (0.45, 0.15, 0.03, 0.25, 0.12)  # Where each fit starts, and what a skill with few rows stays near.
USUAL_WEIGHT = 3.0  # In answers.
ITEM_WEIGHT = 10.0  # The pull of a skill's guess and slip on its items'.
MARGIN = 0.01  # By which guess + slip and learn + forget stay below 1.
MOST_STEPS, TOLERANCE = 200, 1e-3
FEW_ROWS = 30


class BKT(Model, frozen=True, kw_only=True, eq=False, tag="bkt"):
    FORGETS: ClassVar[bool] = False

    parameters: np.ndarray  # For each skill, in the order of NAMES.
    pairs: np.ndarray  # Each skill and item that has a guess and slip of its own, sorted,
    by_item: np.ndarray  # and those two.

    def __post_init__(self) -> None:
        shapes = (len(self.skills) + 1, len(NAMES)), (2, len(self.pairs))
        self._require_shapes(*zip((self.parameters, self.by_item), shapes, strict=True))

    @classmethod
    def fit(
        cls,
        log: Log,
        seed: int = 0,
        progress: Progress = iter,
        fixed: Mapping[str, float] | None = None,
        per_item: bool = False,
    ) -> Self:
        """`fixed` holds some of NAMES at one value for all skills. The fit draws nothing at random."""
        start, free = _starting_point({**({} if cls.FORGETS else {"forget": 0}), **(fixed or {})})
        pairs, kind = np.zeros(0, int), np.zeros(len(log), np.int32)
        kinds = np.arange(len(log.skills) + 1)  # Where each skill's guesses and slips start.
        if per_item:
            pairs, pair = np.unique(_pairs(log.skill, log.item, log.items), return_inverse=True)
            kinds = np.searchsorted(pairs, kinds * (len(log.items) + 1))
            kind[:] = pair - kinds[log.skill]
        tree, nodes = _tree(log, kind)
        parameters, counts = np.tile(start, (len(log.skills) + 1, 1)), np.zeros((len(log.skills), 5, 2))
        by_item, settled = np.tile(start[GUESS:], (kinds[-1], 1)), np.ones(len(log.skills), bool)
        for skill in progress(range(len(log.skills))):
            own = Tree._make(column[nodes[skill] : nodes[skill + 1]] for column in tree)
            emissions = by_item[kinds[skill] : kinds[skill + 1]]
            settled[skill] = _fit_skill(own, parameters[skill], emissions, free, counts[skill])
        _maximise(parameters[-1], counts.sum(axis=0), start, USUAL_WEIGHT, free)
        return cls(
            skills=log.skills,
            items=log.items if per_item else [],
            remarks=_remarks(log, settled),
            parameters=parameters,
            pairs=pairs,
            by_item=by_item[: len(pairs)].T,
        )

    def predict(self, log: Log) -> Floats:
        skill, item = self.places(log)
        guess, slip = self.parameters[skill, GUESS], self.parameters[skill, SLIP]
        if len(self.pairs):
            wanted = _pairs(skill, item, self.items)
            place = np.searchsorted(self.pairs, wanted).clip(max=len(self.pairs) - 1)
            guess, slip = np.where(self.pairs[place] == wanted, self.by_item[:, place], (guess, slip))
        by_skill = np.empty((len(log.skills), len(NAMES)))
        by_skill[log.skill] = self.parameters[skill]
        return _predict(log.learner, log.answer, log.skill, log.correct, by_skill, guess, slip)

    def for_tracer(self, skills: Sequence[str]) -> Parameters:
        """The prior, guess and slip of these skills, for a live tracer."""
        prior, _, _, guess, slip = self.parameters[self.skill_places(skills)].T
        return Parameters(prior, guess, slip)

    def values(self) -> dict[str, dict[str, float]]:
        rows = zip(self.skills, self.parameters.tolist(), strict=False)
        return {skill: dict(zip(NAMES, row, strict=True)) for skill, row in rows}


class ForgetfulBKT(BKT, frozen=True, kw_only=True, eq=False, tag="bkt-forget"):
    FORGETS: ClassVar[bool] = True


class Tree(NamedTuple):
    """A node is an answer. Each skill's nodes lie together, by depth, and `parent` counts from the first."""

    parent: Ints  # -1 for a first answer.
    correct: Bools
    kind: Ints  # Whose guess and slip apply.
    ends: Ints  # The learners who went no further.


def _pairs(skill: Ints, item: Ints, items: list[str]) -> np.ndarray:
    return skill.astype(np.int64) * (len(items) + 1) + item


def _starting_point(fixed: Mapping[str, float]) -> tuple[Floats, Bools]:
    for name, value in fixed.items():
        if name not in NAMES:
            raise InputError(f"cannot fix {name!r}; the parameters are {', '.join(NAMES)}")
        if not (0 < value < 1 or (value == 0 and name in ("learn", "forget"))):
            raise InputError(f"{name} is {value:g} but must be above 0 and below 1")
    for one, other in (("guess", "slip"), ("learn", "forget")):
        if fixed.get(one, 0) + fixed.get(other, 0) > 1 - 2 * MARGIN:
            raise InputError(
                f"{one} + {other} must be at most {1 - 2 * MARGIN}, or failure would suggest mastery"
            )
    values = np.array([fixed.get(name, usual) for name, usual in zip(NAMES, USUAL, strict=True)], float)
    free = np.array([name not in fixed for name in NAMES])
    _maximise(values, np.zeros((len(NAMES), 2)), values.copy(), USUAL_WEIGHT, free)
    return values, free


def _remarks(log: Log, settled: Bools) -> tuple[str, ...]:
    rows, right = np.bincount(log.skill), np.bincount(log.skill, log.correct)
    doubts = {
        f"fewer than {FEW_ROWS} rows, so the values are largely the usual ones": rows < FEW_ROWS,
        "only right answers": right == rows,
        "only wrong answers": right == 0,
        f"still changing after {MOST_STEPS} steps": ~settled,
    }
    return tuple(
        f"{doubt}: {', '.join(log.skills[skill] for skill in np.flatnonzero(where))}"
        for doubt, where in doubts.items()
        if where.any()
    )


def _tree(log: Log, kind: Ints) -> tuple[Tree, np.ndarray]:
    """And where each skill's nodes start."""
    rows, parent, depth, ends = _grow(log.learner, log.skill, kind, log.correct, len(log.skills))
    skill = log.skill[rows]
    # By depth, a node seldom has to wait for the one just before it. Narrow keys sort in linear time.
    order = np.lexsort([key.astype(np.min_scalar_type(key.max())) for key in (depth, skill)])
    starts, place = np.cumsum([0, *np.bincount(skill)]), np.full(len(rows) + 1, -1, np.int32)
    place[order] = np.arange(len(order)) - starts[skill[order]]
    return Tree(place[parent[order]], log.correct[rows[order]], kind[rows[order]], ends[order]), starts


@compiled
def _grow(
    learner: Ints, skill: Ints, kind: Ints, correct: Bools, skills: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """Each node's first row, parent, depth and ends. Each skill has a root, past the nodes."""
    size = len(skill) + skills
    child, (rows, parent, depth, ends) = np.full((size, 2), -1, np.int32), np.zeros((4, size), np.int32)
    at, whose, nodes = np.zeros(skills, np.int32), np.full(skills, -1, np.int32), 0
    for row, s in enumerate(skill):
        begun = whose[s] == learner[row]
        above = at[s] if begun else len(skill) + s
        node = child[above, int(correct[row])]
        if node < 0 or kind[rows[node]] != kind[row]:
            node, nodes = nodes, nodes + 1
            child[above, int(correct[row])] = node
            rows[node], parent[node], depth[node] = row, above if begun else -1, depth[above] + 1
        ends[above] -= 1
        ends[node] += 1
        at[s], whose[s] = node, learner[row]
    return rows[:nodes], parent[:nodes], depth[:nodes], ends[:nodes]


@compiled
def _fit_skill(tree: Tree, values: Floats, emissions: Floats, free: Bools, counts: Floats) -> bool:
    """Improves `values` and `emissions` in place. Returns whether they settled."""
    usual, item = values.copy(), values.copy()
    own_counts, work = np.empty((len(emissions), len(values), 2)), np.empty((len(tree.parent), 5))
    for _ in range(MOST_STEPS):
        _expect(tree, values, emissions, counts, own_counts, work)
        change = _maximise(values, counts, usual, USUAL_WEIGHT, free)
        for kind, own in enumerate(own_counts):
            item[GUESS], item[SLIP] = emissions[kind]
            if len(emissions) == 1:
                own.fill(0)  # A lone item is its skill.
            change = max(change, _maximise(item, own, values, ITEM_WEIGHT, free))
            emissions[kind, 0], emissions[kind, 1] = item[GUESS], item[SLIP]
        if change < TOLERANCE:
            return True
    return False


@compiled
def _expect(tree: Tree, values: Floats, emissions: Floats, counts: Floats, own: Floats, work: Floats) -> None:
    """Forward and backward. Counts how often each chance did not come true, and how often it did."""
    prior, learn, forget = values[PRIOR], values[LEARN], values[FORGET]
    for node in range(len(tree.parent)):
        above, kind, right = tree.parent[node], tree.kind[node], tree.correct[node]
        L = prior if above < 0 else _learned(work[above, 0], learn, forget)
        unknown, known = _likelihoods(right, emissions[kind, 0], emissions[kind, 1])
        scale = 1 / (L * known + (1 - L) * unknown)
        work[node, 0], work[node, 1], work[node, 2] = L * known * scale, unknown * scale, known * scale
        work[node, 3] = work[node, 4] = tree.ends[node]
    counts.fill(0)
    own.fill(0)
    stayed = learned = forgot = kept = 0.0
    for node in range(len(tree.parent) - 1, -1, -1):
        above, kind, right = tree.parent[node], tree.kind[node], int(tree.correct[node])
        own[kind, GUESS, right] += (1 - work[node, 0]) * work[node, 3]
        own[kind, SLIP, 1 - right] += work[node, 0] * work[node, 4]
        unknown, known = work[node, 1] * work[node, 3], work[node, 2] * work[node, 4]
        if above < 0:
            counts[PRIOR, 0] += (1 - prior) * unknown
            counts[PRIOR, 1] += prior * known
        else:
            L = work[above, 0]
            stayed, learned = stayed + (1 - L) * unknown, learned + (1 - L) * known
            forgot, kept = forgot + L * unknown, kept + L * known
            work[above, 3] += (1 - learn) * unknown + learn * known
            work[above, 4] += forget * unknown + (1 - forget) * known
    counts[LEARN, 0], counts[LEARN, 1] = stayed * (1 - learn), learned * learn
    counts[FORGET, 0], counts[FORGET, 1] = kept * (1 - forget), forgot * forget
    for kind, p, outcome in np.ndindex(own.shape):
        counts[p, outcome] += own[kind, p, outcome]


@compiled
def _maximise(values: Floats, counts: Floats, usual: Floats, weight: float, free: Bools) -> float:
    """Returns the largest change."""
    before, change = values.copy(), 0.0
    for p in range(len(values)):
        estimate = (counts[p, 1] + weight * usual[p]) / (counts[p, 0] + counts[p, 1] + weight)
        values[p] = estimate if free[p] else usual[p]
    for one, other in ((LEARN, FORGET), (GUESS, SLIP)):
        excess = values[one] + values[other] - (1 - MARGIN)
        if excess > 0:
            shrink = 1 - excess / (values[one] * free[one] + values[other] * free[other])
            values[one] *= shrink if free[one] else 1
            values[other] *= shrink if free[other] else 1
    for p in range(len(values)):
        change = max(change, abs(values[p] - before[p]))
    return change


@compiled
def _likelihoods(right: bool, guess: float, slip: float) -> tuple[float, float]:
    """Of this answer, without the skill and with it."""
    return (guess, 1 - slip) if right else (1 - guess, slip)


@compiled
def _learned(L: float, learn: float, forget: float) -> float:
    return L * (1 - forget) + (1 - L) * learn


@compiled
def _predict(
    learner: Ints, answer: Ints, skill: Ints, correct: Bools, values: Floats, guess: Floats, slip: Floats
) -> Floats:
    chances, L, whose = np.empty(len(skill)), np.empty(len(values)), np.full(len(values), -1)
    revealed = 0
    for row, s in enumerate(skill):
        while answer[revealed] != answer[row]:
            past = skill[revealed]
            unknown, known = _likelihoods(correct[revealed], guess[revealed], slip[revealed])
            posterior = L[past] * known / (L[past] * known + (1 - L[past]) * unknown)
            L[past] = _learned(posterior, values[past, LEARN], values[past, FORGET])
            revealed += 1
        if whose[s] != learner[row]:
            L[s], whose[s] = values[s, PRIOR], learner[row]
        chances[row] = L[s] * (1 - slip[row]) + (1 - L[s]) * guess[row]
    return chances
