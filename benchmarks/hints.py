"""Measures the hints. Times are CPU time, and every learner but ITAP's is simulated.

python benchmarks/hints.py repair [--boards 100] [--no-network]
python benchmarks/hints.py learners | scaling
python benchmarks/hints.py itap DIR TRACES.csv
"""

import ast
import csv
import re
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Set
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from typer import Typer

from ros_tdbkt.circuit.board import Board, Part
from ros_tdbkt.events.types import Event
from ros_tdbkt.models.hints.building import build_network
from ros_tdbkt.models.hints.policies import hint
from ros_tdbkt.models.hints.traces import COLUMNS, Trace, Visit, state_of
from ros_tdbkt.sim.session import seeded_learner, simulate
from ros_tdbkt.sim.wrong_boards import wrong_boards
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.tutor.judge import judge
from ros_tdbkt.tutor.next_step import Network, Step, networks_from, next_step
from ros_tdbkt.tutor.steps.networks import boards_seen

EARLIER, LATER = range(40), range(1000, 1020)  # Learners' seeds.

app = Typer(help=__doc__, add_completion=False)
# The learners build unaided by next steps, so that the network is not an echo of the search.
config = load_config().changed("flow", next_step=False)


def session(seed: int) -> list[Event]:
    return list(simulate(config, seeded_learner(config, seed), seed))


@cache
def learned() -> dict[str, Network]:
    return networks_from(map(session, EARLIER), config)


class Tally:
    def __init__(self, networks: dict[str, Network]) -> None:
        self._networks = networks
        self.asked, self.steps, self.ms = 0, list[Step](), list[float]()

    def ask(self, board: Board, task: str, keep: Set[Part] = frozenset()) -> Step | None:
        began = time.process_time()
        step = next_step(board, config.tasks[task], config, self._networks.get(task), keep=keep)
        self.ms.append(1000 * (time.process_time() - began))
        self.asked += 1
        self.steps += [step] if step else []
        return step

    def __str__(self) -> str:
        median, slow, slowest = np.percentile(self.ms, [50, 99, 100])
        return (
            f"{len(self.steps)} hints for {self.asked} unsolved boards, "
            f"{np.mean([step.from_network for step in self.steps]):.1%} from the network; "
            f"median {median:.0f} ms, 99th percentile {slow:.0f} ms, slowest {slowest:.0f} ms"
        )


@app.command()
def repair(boards: int = 100, network: bool = True) -> None:
    """Follows hints alone, from seeded wrong boards of every task."""
    tally, endings, lengths = Tally(learned() if network else {}), Counter[str](), defaultdict(list)
    for seed, (name, task) in enumerate(config.tasks.items()):
        for wrong in islice(wrong_boards(task, config, np.random.default_rng(seed)), boards):
            board, seen, keep, ending = wrong.board, set(), set[Part](), ""
            while not ending:
                seen.add(board.canonical())
                if step := tally.ask(board, name, keep):
                    keep |= set(step.after.parts) - set(board.parts)  # As the live tutor does.
                    verdict = judge(board := step.after, config, task)
                    ending = "hazard" if verdict.hazards else "solved" if verdict.solved else ""
                    ending = "loop" if board.canonical() in seen else ending
                else:
                    ending = "no hint"
            endings[ending] += 1
            lengths[wrong.origin].append((len(seen), wrong.slips))
    print(dict(endings), tally, sep="\n")
    for origin, pairs in lengths.items():
        steps, slips = np.array(pairs).T
        undone = f"; no more than the slips made for {np.mean(steps <= slips):.1%}" if slips.any() else ""
        print(f"{origin}: {len(steps)} boards, mean {steps.mean():.1f} steps, most {steps.max()}{undone}")


@app.command()
def learners() -> None:
    """Asks for a hint on each different unsolved board that other learners made in a task."""
    boards = [
        (board, task)
        for seed in LATER
        for task, board in dict.fromkeys(boards_seen(session(seed)))
        if not judge(board, config, config.tasks[task]).solved
    ]
    print(f"networks for {len(learned())} tasks, {sum(len(n.nodes) for n in learned().values())} states")
    first = Tally(learned())
    for task, board in {task: board for board, task in reversed(boards)}.items():
        first.ask(board, task)
    print(f"a task's first hint, with nothing cached: {first}")
    for label, networks in (("no network", {}), (f"{len(EARLIER)} learners", learned())):
        tally = Tally(networks)
        for board, task in boards:
            tally.ask(board, task)
        print(f"{label}: {tally}")


@app.command()
def scaling() -> None:
    """Builds and values networks of random walks that keep finding new states, and of sessions' boards."""
    for steps in (25_000, 50_000, 100_000, 200_000, 400_000):
        rng, traces = np.random.default_rng(0), []
        for learner in range(steps // 20):
            tokens, visits = set[str](), [Visit("")]
            for token in rng.integers(24, size=20):
                tokens ^= {f"t{token}"}
                visits.append(Visit(state_of(tokens), "goal" if len(tokens) > 11 else ""))
            traces.append(Trace(str(learner), visits))
        began = time.process_time()
        hint(network := build_network(traces), "")
        print(f"{steps} steps, {len(network.nodes)} states: {time.process_time() - began:.2f} s")
    sessions, steps = [], 0
    while steps < 100_000:
        sessions.append(session(len(sessions)))
        steps += sum(before != after for before, after in pairwise(boards_seen(sessions[-1])))
    began = time.process_time()
    networks_from(sessions, config)
    print(f"{steps} board changes in {len(sessions)} sessions: {time.process_time() - began:.2f} s")


@app.command()
def itap(directory: Path, traces: Path) -> None:
    """Writes ProgSnap2's MainTable.csv and CodeState.csv as solution traces, for `tdbkt hints --coverage`."""
    tables = {
        name: list(csv.DictReader((directory / f"{name}.csv").read_text("utf-8").splitlines(keepends=True)))
        for name in ("MainTable", "CodeState")
    }
    programs = {row["CodeStateID"]: row["Code"] for row in tables["CodeState"]}
    with traces.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for row in tables["MainTable"]:
            code = programs[row["CodeStateID"]]
            outcome = "goal" if row["Correct"] == "TRUE" else "" if parses(code) else "error"
            table.writerow([row["SubjectID"], row["ProblemID"], row["Order"], program_state(code), outcome])


def program_state(code: str) -> str:
    """Numbered pairs of neighbouring words and signs, since a plain set of them would forget their order."""
    pairs = Counter(pairwise(["^", *re.findall(r"\w+|\S", code), "$"]))
    return state_of(
        f"{left}~{right}~{copy}" for (left, right), count in pairs.items() for copy in range(count)
    )


def parses(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(code)
    except SyntaxError:
        return False
    return True


if __name__ == "__main__":
    with threadpool_limits(1):
        app()
