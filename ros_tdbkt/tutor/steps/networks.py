"""Interaction networks of circuits, from recorded sessions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ros_tdbkt.circuit.board import Board
from ros_tdbkt.circuit.schematic import schematic, tokens
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import BoardSeen, Event, TaskEnded, TaskGiven
from ros_tdbkt.models.hints.building import build_network
from ros_tdbkt.models.hints.network import Network
from ros_tdbkt.models.hints.traces import Outcome, Trace, Visit, state_of
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.judge import judge


def state(board: Board) -> str:
    return state_of(tokens(board))


def networks_from(sessions: Iterable[Iterable[Event]], config: Config) -> dict[str, Network]:
    """By task id."""
    return {task: build_network(traces) for task, traces in traces_from(sessions, config).items()}


def traces_from(sessions: Iterable[Iterable[Event]], config: Config) -> dict[str, list[Trace]]:
    """Boards are judged afresh, by this curriculum. Tasks that it lacks are left out."""
    traces: dict[str, list[Trace]] = defaultdict(list)
    visits: dict[tuple[str, Board], Visit] = {}
    for learner, events in enumerate(sessions, 1):
        seen: dict[str, list[Visit]] = defaultdict(list)
        for task, board in boards_seen(events):
            if task in config.tasks:
                if (key := (task, circuit := schematic(board))) not in visits:
                    visits[key] = Visit(state(circuit), _outcome(circuit, task, config))
                seen[task].append(visits[key])
        for task in seen:
            traces[task].append(Trace(str(learner), seen[task]))
    return dict(sorted(traces.items()))


def boards_seen(events: Iterable[Event]) -> Iterator[tuple[str, Board]]:
    """Each clear view of the board during a task."""
    task, view = "", None
    for event in events:
        match event:
            case TaskGiven():
                task = event.id
            case TaskEnded():
                task = ""
            case BoardSeen():
                view = event
            case _:
                continue
        if task and view and view.clear:
            yield task, view.board


def _outcome(board: Board, task: str, config: Config) -> Outcome:
    try:
        verdict = judge(board, config, config.tasks[task])
    except InputError:
        return "error"  # More parts than any kit holds: the board was misread.
    return "error" if verdict.hazards else "goal" if verdict.solved else ""
