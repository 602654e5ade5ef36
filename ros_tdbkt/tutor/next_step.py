"""The one thing to do next on this learner's board."""

from collections.abc import Iterator, Set
from itertools import chain, islice
from typing import NamedTuple

from ros_tdbkt.circuit.board import SNAPS, Board, Part
from ros_tdbkt.circuit.kit import Kit
from ros_tdbkt.circuit.repair.edits import additions, joins, turns_and_removals
from ros_tdbkt.circuit.repair.moves import Move, plain, tidied
from ros_tdbkt.circuit.repair.search import Repairer
from ros_tdbkt.errors import InputError
from ros_tdbkt.models.hints.network import Network
from ros_tdbkt.models.hints.policies import hint
from ros_tdbkt.models.hints.store import load_networks
from ros_tdbkt.tutor.config import Config
from ros_tdbkt.tutor.curriculum import Task
from ros_tdbkt.tutor.judge import judge
from ros_tdbkt.tutor.steps.networks import networks_from, state
from ros_tdbkt.tutor.steps.wording import StepPhrases, spoken

__all__ = ["Network", "Step", "StepPhrases", "load_networks", "networks_from", "next_step"]

MOST_TRIES = 2  # Ways to carry out the network's hint. Each costs a search.
PHRASES = StepPhrases()


class Step(NamedTuple):
    text: str
    reason: str
    part: str  # One that has to be fetched, if any. It may be a wire.
    after: Board
    from_network: bool


def next_step(
    board: Board,
    task: Task,
    config: Config,
    network: Network | None = None,
    phrases: StepPhrases = PHRASES,
    keep: Set[Part] = frozenset(),
) -> Step | None:
    """None if the board is solved, or no safe repair is found.

    The parts in `keep`, which earlier steps placed, stay where they are unless no repair is found that way.
    """
    kit = config.kit
    if len(board.parts) > sum(kit[kind].count for kind in SNAPS):
        return None  # The board was misread.
    repairer = repairer_for(task, config, keep)
    try:
        if not (repair := repairer.shortest(board)):
            return next_step(board, task, config, network, phrases) if keep else None
        advice = network and hint(network, state(board))
        advised = advice and _carried_out(advice.next, tidied(board), repair, repairer, kit)
    except InputError:
        return None  # More switches than can be judged.
    move, source = repair[0], "the shortest safe repair found"
    if advice and advised:
        # Adding to a net changes its token, which the network takes for dropping one.
        transition = (
            "subgoal" if advice.transition == "rethinking" and not advised.taken else advice.transition
        )
        move, source = advised, f"what earlier learners did here ({transition})"
    reason = f"{source}, {len(repair)} step{'s' * (len(repair) > 1)} from a solution"
    new = move.placed.part if move.placed else ""
    fetched = "" if any(part.part == new for part in move.taken) else new
    return Step(spoken(move, board, kit, phrases), reason, fetched, move.on(board), bool(advised))


def repairer_for(task: Task, config: Config, keep: Set[Part] = frozenset()) -> Repairer:
    return Repairer(
        task.goal,
        task.optional,
        config.kit,
        lambda board: bool(judge(board, config, task).solved),
        set(map(plain, keep)),
    )


def _carried_out(target: str, board: Board, repair: list[Move], repairer: Repairer, kit: Kit) -> Move | None:
    """The network's hint is taken only if it shortens the repair, so others' detours are not passed on."""
    moves = _moves_to(target, board, repair, repairer, kit)
    for move in islice((move for move in moves if repairer.allows(move, board)), MOST_TRIES):
        if repairer.within(move.on(board), len(repair) - 1) is not None:
            return move
    return None


def _moves_to(target: str, board: Board, repair: list[Move], repairer: Repairer, kit: Kit) -> Iterator[Move]:
    """Moves that give this board the target's circuit, or begin the run of wire that does."""
    wanted = [kind for kind in repairer.missing(board) if kind in target]
    edits = list(dict.fromkeys(chain(turns_and_removals(board), additions(board, kit, wanted))))
    planned = set(repair)
    for move in chain(repair[:1], sorted(edits, key=lambda move: move not in planned)):
        if state(move.on(board)) == target:
            yield move
    yield from (move for move, joined in joins(board, kit) if state(joined) == target)
