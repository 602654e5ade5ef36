"""How often a learner would have had a hint from the others, and how large a step it would have been."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean, median

from msgspec import Struct

from ros_tdbkt.errors import InputError
from ros_tdbkt.models.hints.building import build_network
from ros_tdbkt.models.hints.policies import POLICIES, hint
from ros_tdbkt.models.hints.traces import Trace, distance

MAX_WORK = 20_000_000


class Figures(Struct, frozen=True):
    coverage: float  # The share of wrong states that get a hint.
    median_step: float | None  # In tokens that differ.
    mean_step: float | None
    to_goal: float | None  # The share of hints that give the whole answer away,
    to_error: float | None  # and that point at an error or a mistake.


class Coverage(Struct, frozen=True):
    wrong_states: int  # Rows that are not goals.
    matched: float  # The share of them that another learner reached too.
    policies: dict[str, Figures]


def leave_one_out(problems: Iterable[Sequence[Trace]], within: int = 0) -> Coverage:
    problems = list(problems)
    rows = [sum(len(trace.visits) for trace in traces) for traces in problems]
    # A network is built for each learner, and `within` compares each row with every state.
    if sum(n * (n if within else len(traces)) for n, traces in zip(rows, problems, strict=True)) > MAX_WORK:
        product = "rows x rows" if within else "rows x learners"
        raise InputError(f"{product}, summed over problems, is past the limit of {MAX_WORK:,}; use a sample")
    total = matched = 0
    steps: dict[str, list[tuple[int, bool, bool]]] = {policy: [] for policy in POLICIES}
    for traces in problems:
        for left_out in traces:
            network = build_network([trace for trace in traces if trace.learner != left_out.learner])
            for state, times in Counter(v.state for v in left_out.visits if v.outcome != "goal").items():
                total, matched = total + times, matched + times * (state in network.index)
                for policy in POLICIES:
                    if found := hint(network, state, policy, within):
                        to_goal = network.nodes[network.index[found.next]].kind == "goal"
                        step = distance(state, found.next), to_goal, found.transition == "error"
                        steps[policy] += [step] * times
    if not total:
        raise InputError("every row is a goal, so there is nothing to give a hint on")
    return Coverage(total, matched / total, {policy: _figures(steps[policy], total) for policy in POLICIES})


def _figures(steps: list[tuple[int, bool, bool]], total: int) -> Figures:
    if not steps:
        return Figures(0.0, None, None, None, None)
    sizes, to_goal, to_error = zip(*steps, strict=True)
    return Figures(len(steps) / total, median(sizes), mean(sizes), mean(to_goal), mean(to_error))
