from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

from typer import Argument, Option

from ros_tdbkt.cli.options import AsJson, ConfigDirectory, Plot
from ros_tdbkt.errors import InputError

if TYPE_CHECKING:
    from ros_tdbkt.models.hints.network import Network
    from ros_tdbkt.models.hints.traces import Trace


def run(
    sources: Annotated[
        list[Path] | None,
        Argument(
            metavar="TRACES.csv", help="Solution traces; or event logs, their directories, or hints.json."
        ),
    ] = None,
    problem: Annotated[str | None, Option(metavar="P", help="The problem, or the task's id.")] = None,
    state: Annotated[str | None, Option(metavar="S", help="Give a hint from these tokens.")] = None,
    board: Annotated[Path | None, Option(metavar="BOARD.json", help="Give a hint on this board.")] = None,
    policy: Annotated[str, Option(help="classic, skip-errors or nearest.")] = "nearest",
    within: Annotated[
        int, Option(min=0, metavar="N", help="A state with no hint borrows from one up to N tokens away.")
    ] = 0,
    coverage: Annotated[
        bool, Option("--coverage", help="Score each policy, leaving one learner out.")
    ] = False,
    out: Annotated[Path | None, Option(metavar="FILE.json", help="Save the networks.")] = None,
    plot: Plot = None,
    config: ConfigDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Suggest a next step from what earlier learners did."""
    from ros_tdbkt.models.hints.building import build_network
    from ros_tdbkt.models.hints.policies import DEFAULT_POLICY, POLICIES

    if (policy := policy.lower()) not in POLICIES:
        raise InputError(f"--policy: unknown policy {policy!r}; choose from {', '.join(POLICIES)}")
    if (state is not None) + bool(board) + coverage > 1:
        raise InputError("give only one of --state, --board and --coverage")
    if board and (within or policy != DEFAULT_POLICY):
        raise InputError("--board: gives the tutor's own step, so it takes no --policy or --within")
    if problem is None and (state is not None or board or plot):
        raise InputError("--problem: is needed with --state, --board and --plot")
    if not sources and (out or plot or not board):
        raise InputError("name a file of solution traces, or event logs")
    if out:
        _require_replaceable(out)

    traces, networks = _read(sources or [], config)
    known = [*traces, *networks]
    if problem is not None and problem not in known and (plot or not board):
        from ros_tdbkt.tutor.curriculum import require_known

        require_known([problem], known, "problem", f"{sources[0] if sources else ''}: --problem")
    networks |= {name: build_network(traces[name]) for name in traces if out or problem in (None, name)}
    if plot and problem is not None:
        from ros_tdbkt.models.hints.picture import draw_network
        from ros_tdbkt.plots import save

        save(draw_network(networks[problem], policy, problem), plot)
    if out:
        from ros_tdbkt.models.hints.store import save_networks

        save_networks(networks, out)

    if state is not None and problem is not None:
        _hint(networks[problem], state, policy, within, as_json)
    elif board and problem is not None:
        _step(board, problem, networks.get(problem), config, as_json)
    elif coverage and sources:
        _coverage([traces[name] for name in traces if problem in (None, name)], sources[0], within, as_json)
    else:
        _summary({name: networks[name] for name in networks if problem in (None, name)}, as_json)


def _require_replaceable(path: Path) -> None:
    from ros_tdbkt.files import require_replaceable
    from ros_tdbkt.models.hints.store import load_networks

    if path.suffix.lower() != ".json":
        raise InputError(f"{path}: the name of a file of networks must end in .json")
    require_replaceable(path, load_networks, "a file of networks")


def _read(sources: list[Path], config: Path | None) -> tuple[dict[str, list["Trace"]], dict[str, "Network"]]:
    """Traces, or else networks that were saved."""
    from ros_tdbkt.models.hints.store import load_networks
    from ros_tdbkt.models.hints.traces import read_traces

    if tables := [path for path in sources if not path.is_dir() and path.suffix.lower() != ".jsonl"]:
        if len(sources) > 1:
            raise InputError(f"{tables[0]}: only event logs can be read several at a time")
        saved = tables[0].suffix.lower() == ".json"
        return ({}, load_networks(tables[0])) if saved else (read_traces(tables[0]), {})

    from ros_tdbkt.cli.output import progress
    from ros_tdbkt.events.log import read_log
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.tutor.recordings import find_logs
    from ros_tdbkt.tutor.steps.networks import traces_from

    traces = traces_from((read_log(log)[1] for log in progress(find_logs(sources))), load_config(config))
    if sources and not traces:
        raise InputError(
            f"{sources[0]}: no board was seen in any task of tasks.yaml; give the logs' --config"
        )
    return traces, {}


def _hint(network: "Network", state: str, policy: str, within: int, as_json: bool) -> None:
    from ros_tdbkt.cli.output import print_json
    from ros_tdbkt.models.hints.policies import hint
    from ros_tdbkt.models.hints.traces import state_of

    found = hint(network, state, policy, within)
    if as_json:
        print_json(found._asdict() if found else {"next": None, "transition": None})
    elif found:
        print(f"Next: {found.next or '(empty)'}\nTransition: {found.transition}")
    elif (node := network.index.get(state_of(state.split()))) is None:
        print("No hint: nobody has reached this state. --within N borrows from a similar one.")
    else:
        print("No hint:", "this is a goal." if node in network.values else "no known way leads on to a goal.")


def _step(path: Path, task: str, network: "Network | None", directory: Path | None, as_json: bool) -> None:
    from ros_tdbkt.circuit.board import Board, checked
    from ros_tdbkt.cli.output import print_json
    from ros_tdbkt.files import read_json
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.tutor.curriculum import require_known
    from ros_tdbkt.tutor.judge import judge
    from ros_tdbkt.tutor.next_step import next_step

    config, parts = load_config(directory), read_json(path, Board).parts
    require_known([task], config.tasks, "task", "--problem")
    try:
        verdict = judge(checked(parts), config, config.tasks[task])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    step = next_step(verdict.board, config.tasks[task], config, network)
    if as_json:
        print_json({"solved": verdict.solved, "step": step and step._asdict()})
    elif step:
        print(f"{step.text}\nReason: {step.reason}")
    else:
        print("No hint:", "the board solves the task." if verdict.solved else "no safe repair was found.")


def _coverage(problems: list[list["Trace"]], source: Path, within: int, as_json: bool) -> None:
    from ros_tdbkt.cli.output import print_json, print_table
    from ros_tdbkt.models.hints.coverage import leave_one_out

    if not problems:
        raise InputError(
            f"{source}: --coverage needs traces or logs; saved networks do not tell learners apart"
        )
    try:
        result = leave_one_out(problems, within)
    except InputError as error:
        raise InputError(f"{source}: --coverage: {error}") from None
    if as_json:
        print_json(result)
        return
    print_table(
        f"{result.wrong_states} wrong states, {result.matched:.1%} of them reached by another learner too",
        ["policy", "coverage", "median step", "mean step", "to a goal", "to an error"],
        (
            [
                name,
                f"{f.coverage:.1%}",
                f"{f.median_step:g}",
                f"{f.mean_step:.1f}",
                f"{f.to_goal:.1%}",
                f"{f.to_error:.1%}",
            ]
            if f.coverage
            else [name, "0%"]
            for name, f in result.policies.items()
        ),
    )


def _summary(networks: dict[str, "Network"], as_json: bool) -> None:
    from ros_tdbkt.cli.output import print_json, print_table
    from ros_tdbkt.models.hints.network import Kind

    counts = {
        name: {kind: sum(node.kind == kind for node in network.nodes) for kind in get_args(Kind)}
        for name, network in networks.items()
    }
    if as_json:
        print_json({"states": counts})
    else:
        rows = ([name, *map(str, kinds.values())] for name, kinds in counts.items())
        print_table("States of each class", ["problem", *get_args(Kind)], rows)
