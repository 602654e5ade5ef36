"""How skills bear on each other: HawkesKT's prerequisite score, and the evidence in the log itself."""

from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax, xlogy

from ros_tdbkt.models.evaluation import folds
from ros_tdbkt.models.hawkes import LOG_BASE, WINDOW, Hawkes, require_few
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.model import Progress
from ros_tdbkt.models.pairs import History
from ros_tdbkt.tracing.tracer import Floats

STANDING_OUT = 2.0  # Robust standard deviations above the usual score, for an edge of the graph.
MOST_NEEDS = 3
FEWEST_LEARNERS = 100  # Who met both skills. With 40, an edge is no better than a guess.
FEWEST_PAIRS, GAP_BINS, TOP_SKILLS = 50, 20, 10


class Edge(NamedTuple):
    skill: str
    needs: str
    strength: float  # In the half of the learners where it is weaker.


class Graph(NamedTuple):
    edges: list[Edge]
    remarks: list[str]  # Of the fits that they rest on.


def prerequisite_scores(model: Hawkes, gap: float = 1.0) -> Floats:
    """[k, s] is the score of s as a prerequisite of k. A gap of 1 gives the paper's Equation 12.

    alpha is an effect after one second, and trades off against beta. At a gap that learners really leave,
    the effect is known much better.
    """
    alpha, beta = model.alpha_and_beta()
    alpha *= np.exp(-beta * np.log(gap) / np.log(LOG_BASE))
    return np.asarray(softmax(alpha[:, 1], axis=1) / softmax(alpha[:, 0].T, axis=1))


def usual_gap(log: Log) -> float:
    """The median between an answer and the earlier ones that HawkesKT looks at."""
    rows = np.arange(0, len(log), len(log) // 10_000 + 1, dtype=np.int32)
    gaps = History(log, np.zeros_like(log.skill), 1, WINDOW, log.timed).pairs(rows).gap
    return float(np.median(gaps)) if len(gaps) else 1.0


def prerequisite_graph(log: Log, gap: float, seed: int = 0, progress: Progress = iter) -> Graph:
    """The scores that stand out in each of two halves of the learners, strongest first, short of a circle."""
    require_few(len(log.skills))
    met = csr_array((np.ones(len(log), bool), (log.learner, log.skill))).astype(int)
    compared = (met.T @ met).toarray() >= FEWEST_LEARNERS
    np.fill_diagonal(compared, False)
    if not compared.any():
        return Graph([], [])
    halves = [Hawkes.fit(half, seed, progress) for half in next(folds(log, 2, seed))]
    strength = np.minimum(*(_standing(model, gap, log.skills) for model in halves)) * compared
    graph, edges = nx.empty_graph(len(log.skills), nx.DiGraph), []
    for k, s in sorted(np.argwhere(strength > STANDING_OUT).tolist(), key=lambda at: -strength[tuple(at)]):
        if graph.out_degree(k) < MOST_NEEDS and not nx.has_path(graph, s, k):
            graph.add_edge(k, s)
            edges.append(Edge(log.skills[k], log.skills[s], float(strength[k, s])))
    return Graph(edges, [remark for half in halves for remark in half.remarks])


def _standing(model: Hawkes, gap: float, skills: list[str]) -> Floats:
    logs = np.log(prerequisite_scores(model, gap))
    logs -= np.median(logs, axis=1, keepdims=True)
    logs /= max(1.4826 * np.median(np.abs(logs)), 1e-9)
    places = model.skill_places(skills)
    return np.pad(logs, (0, 1))[np.ix_(places, places)]


class Information(NamedTuple):
    """The paper's conditional mutual information between two answers, in nats. NaN for too few pairs."""

    skills: list[str]
    by_skills: Floats  # The earlier skill, then the later.
    by_gap: Floats  # Over all pairs, by the whole part of the gap's natural logarithm.
    by_skills_and_gap: Floats


def information(log: Log) -> Information:
    """For the most practised skills."""
    top = np.argsort(-np.bincount(log.skill), kind="stable")[:TOP_SKILLS]
    place = np.full(len(log.skills), len(top), np.int32)
    place[top] = range(len(top))
    history = History(log, place[log.skill], len(top) + 1, WINDOW, log.timed)
    counts = np.zeros((len(top) + 1, len(top) + 1, GAP_BINS, 2, 2))
    for rows in np.array_split(np.arange(len(log), dtype=np.int32), len(log) // 5000 + 1):
        pairs = history.pairs(rows)
        skill, before = np.divmod(pairs.source[pairs.cell], 2)
        after, gap = log.correct[rows].repeat(np.diff(pairs.starts)), np.log(pairs.gap).astype(int)
        where = np.ravel_multi_index(
            (skill, pairs.target[pairs.cell], gap, before, after), counts.shape, "clip"
        )
        counts += np.bincount(where, minlength=counts.size).reshape(counts.shape)
    named = counts[:-1, :-1]
    tables = named.sum(axis=2), counts.sum(axis=(0, 1)), named
    return Information([log.skills[skill] for skill in top], *map(_mutual_information, tables))


def _mutual_information(counts: Floats) -> Floats:
    total = counts.sum(axis=(-2, -1), keepdims=True)
    joint = counts / np.maximum(total, 1)
    independent = joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)
    nats = (xlogy(joint, joint) - xlogy(joint, independent)).sum(axis=(-2, -1))
    return np.where(total[..., 0, 0] >= FEWEST_PAIRS, nats, np.nan)
