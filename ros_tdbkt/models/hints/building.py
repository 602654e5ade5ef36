"""Merges traces into a network, and classes its states."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from ros_tdbkt.models.hints.network import Kind, Network, Node
from ros_tdbkt.models.hints.traces import Trace, Visit


def build_network(traces: Sequence[Trace]) -> Network:
    marks = Counter(visit for trace in traces for visit in trace.visits if visit.outcome)
    # Where learners' outcomes for one state disagree, the commoner wins; a tie is not a goal.
    goals = {state for state, _ in marks if marks[Visit(state, "goal")] > marks[Visit(state, "error")]}
    errors = {state for state, _ in marks} - goals
    paths = [path for trace in traces for path in _attempts(trace, goals)]
    visits = Counter(state for path in paths for state in path)
    index = {state: place for place, state in enumerate(sorted(visits))}
    successors: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for (state, following), count in Counter(step for path in paths for step in pairwise(path)).items():
        successors[state].append((index[following], count))
    classes: list[tuple[Kind, set[str]]] = [
        ("goal", goals),
        ("error", errors),
        ("start", {""} if "" in visits else _commonest(t.visits[0].state for t in traces if t.visits)),
        ("intermediate", _leading_to(goals, map(_without_detours, paths))),
    ]
    kinds = {state: kind for kind, states in reversed(classes) for state in states}
    return Network(
        tuple(
            Node(state, kinds.get(state, "mistake"), visits[state], tuple(sorted(successors[state])))
            for state in index
        )
    )


def _attempts(trace: Trace, goals: set[str]) -> Iterator[list[str]]:
    """Staying in a state is no step, and a goal ends an attempt."""
    path = []
    for state, _ in groupby(visit.state for visit in trace.visits):
        path.append(state)
        if state in goals:
            yield path
            path = []
    yield path


def _commonest(states: Iterable[str]) -> set[str]:
    counts = Counter(states)
    most = max(counts.values(), default=0)
    return {state for state, count in counts.items() if count == most}


def _without_detours(path: list[str]) -> list[str]:
    """Leaves out whatever the learner did before coming back to an earlier state."""
    kept: dict[str, None] = {}
    for state in path:
        while state in kept:
            kept.popitem()
        kept[state] = None
    return list(kept)


def _leading_to(goals: set[str], paths: Iterable[list[str]]) -> set[str]:
    predecessors: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        for state, following in pairwise(path):
            predecessors[following].add(state)
    found, frontier = set[str](), goals
    while frontier:
        found |= frontier
        frontier = {state for reached in frontier for state in predecessors[reached]} - found
    return found
