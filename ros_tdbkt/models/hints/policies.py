"""Which state to suggest next. Under each policy, following the hints reaches a goal without a loop."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import NamedTuple

from ros_tdbkt.models.hints.network import ASTRAY, Network, Transition
from ros_tdbkt.models.hints.traces import distance, state_of


class Hint(NamedTuple):
    next: str
    transition: Transition


def classic(network: Network, node: int) -> int:
    """The successor with the highest P V."""
    values, ranks = network.values, network.ranks
    scores = {s: chance * values[s] for s, chance in network.chances(node) if s in ranks}
    return _best(network, node, _uphill(network, node, scores))


def skip_errors(network: Network, node: int) -> int:
    """Follows `classic` past errors and mistakes."""
    node = classic(network, node)
    while network.nodes[node].kind in ASTRAY:
        node = classic(network, node)
    return node


def nearest(network: Network, node: int) -> int:
    """The highest P V / distance, among the first sound states on each way out.

    Small steps can lead round in a circle. Its most valuable state then has to choose a better one.
    """
    chosen: dict[int, int] = {}
    path = {node: None}
    while network.nodes[last := next(reversed(path))].kind != "goal":
        if last not in chosen:
            chosen[last] = _best(network, last, _nearness(network, last))
        if chosen[last] not in path:
            path[chosen[last]] = None
            continue
        circle = [path.popitem()[0]]
        while circle[-1] != chosen[last]:
            circle.append(path.popitem()[0])
        top = min(circle, key=network.ranks.__getitem__)
        chosen[top] = _best(network, top, _uphill(network, top, _nearness(network, top)))
        path[circle[-1]] = None
    return chosen[node]


POLICIES: dict[str, Callable[[Network, int], int]] = {
    "classic": classic,
    "skip-errors": skip_errors,
    "nearest": nearest,
}
DEFAULT_POLICY = "nearest"


def hint(network: Network, state: str, policy: str = DEFAULT_POLICY, within: int = 0) -> Hint | None:
    """None at a goal, at a dead end, and at a state that nobody has reached.

    The last two borrow from the closest state that leads to a goal, if at most `within` tokens differ.
    """
    state = state_of(state.split())
    node = network.index.get(state)
    if node is None or node not in network.values:
        return _borrowed(network, state, policy, within) if within else None
    if network.nodes[node].kind == "goal":
        return None
    following = POLICIES[policy](network, node)
    return Hint(network.nodes[following].state, network.transition(node, following))


def _borrowed(network: Network, state: str, policy: str, within: int) -> Hint | None:
    gaps = {node: distance(state, network.nodes[node].state) for node in network.values}
    twin = min(gaps, key=gaps.__getitem__, default=None)
    if twin is None or gaps[twin] > within:
        return None
    target = network.nodes[twin if network.nodes[twin].kind == "goal" else POLICIES[policy](network, twin)]
    return Hint(target.state, "error" if target.kind in ASTRAY else "correction")


def _nearness(network: Network, node: int) -> dict[int, float]:
    """Past an error, P is that of the likeliest way through."""
    scores: dict[int, float] = {}
    reached, queue = set(), [(-1.0, node)]
    while queue:
        negated, here = heappop(queue)
        if here in reached or here not in network.values:
            continue
        reached.add(here)
        if here == node or network.nodes[here].kind in ASTRAY:
            for successor, chance in network.chances(here):
                heappush(queue, (negated * chance, successor))
        else:
            scores[here] = -negated * network.values[here] / _distance(network, node, here)
    return scores


def _uphill(network: Network, node: int, scores: dict[int, float]) -> dict[int, float]:
    return {other: score for other, score in scores.items() if network.ranks[other] < network.ranks[node]}


def _best(network: Network, node: int, scores: dict[int, float]) -> int:
    """Ties go to the smaller step, then to the state that sorts first."""
    top = max(scores.values())
    tied = (other for other, score in scores.items() if score >= top * (1 - 1e-12))
    return min(tied, key=lambda other: (_distance(network, node, other), other))


def _distance(network: Network, node: int, other: int) -> int:
    return distance(network.nodes[node].state, network.nodes[other].state)
