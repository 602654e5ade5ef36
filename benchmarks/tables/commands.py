"""Commands, and the same work from Python."""

import os
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from ros_tdbkt.circuit.board import Board, checked
from ros_tdbkt.files import read_json
from ros_tdbkt.tutor.config import load_config
from ros_tdbkt.vision.images import Array
from tables.inputs import TDBKT, run, write_inputs, write_long_curriculum
from tables.rows import Row, against


def from_python(command: str, path: Path) -> object:
    from ros_tdbkt.models import evaluation
    from ros_tdbkt.models.bkt import BKT
    from ros_tdbkt.models.hints.building import build_network
    from ros_tdbkt.models.hints.policies import hint
    from ros_tdbkt.models.hints.traces import read_traces
    from ros_tdbkt.models.log import Log
    from ros_tdbkt.study.report import Report
    from ros_tdbkt.study.results import read_results
    from ros_tdbkt.tracing import Parameters
    from ros_tdbkt.tracing.table import trace_file
    from ros_tdbkt.tutor.judge import judge
    from ros_tdbkt.tutor.validation import solutions
    from ros_tdbkt.vision.calibration import find_corners
    from ros_tdbkt.vision.detector import Detector
    from ros_tdbkt.vision.images import read_image

    match command:
        case "check":
            return judge(checked(read_json(path, Board).parts), load_config(), None)
        case "trace":
            return list(trace_file(path, "tdbkt", Parameters()))
        case "validate":
            return solutions(load_config(path), path)
        case "hints":
            return hint(build_network(read_traces(path)["p0"]), "")
        case "detect":
            return Detector(find_corners(image := read_image(path))).read(image)
        case "fit":
            return BKT.fit(Log.read(path))
        case "evaluate":
            return [
                evaluation.score(testing.correct, BKT.fit(training).predict(testing))
                for training, testing in evaluation.folds(Log.read(path), 5)
            ]
        case _:
            return Report.of(read_results(path), []).html()


def cost_sec(work: Callable[[], object], repeats: int) -> Array:
    """The median wall-clock and CPU times."""

    def clocks() -> Array:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return np.array([time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime])

    costs = []
    for _ in range(repeats):
        began = clocks()
        work()
        costs.append(clocks() - began)
    return np.median(costs, axis=0)


def commands() -> Iterator[Row]:
    # An installed package has its bytecode, whatever this shell asks for.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(Path("bytecode").absolute())
    for size in ("small", "large"):
        write_inputs(size, np.random.default_rng(0))
    write_long_curriculum(Path("small_config"), 1)
    write_long_curriculum(Path("large_config"), 10)
    tasks = len(load_config().tasks)
    quick = [
        ("--help", "", ""),
        ("check small_board.json", "the first task's board", "large_board.json|the largest task's board"),
        ("trace small_observations.csv", "180 rows", "large_observations.csv|61,200 rows"),
        ("validate small_config", f"{tasks} tasks", f"large_config|{10 * tasks} tasks"),
        ("hints small_traces.csv --problem p0 --state=", "100 rows", "large_traces.csv|100,000 rows"),
    ]
    slow = [
        ("detect small.jpg", "960x720", "large.jpg|4000x3000"),
        ("fit small_answers.csv --model bkt", "1,000 rows", "large_answers.csv|200,000 rows"),
        ("evaluate small_answers.csv --model bkt", "1,000 rows", "large_answers.csv|200,000 rows"),
        ("report small_study --out report.html", "4 participants", "large_study|40 participants"),
    ]
    run(sys.executable, "-c", "import numpy")
    numpy = cost_sec(partial(run, sys.executable, "-c", "import numpy"), 15)
    yield '`python -c "import numpy"`', "", "", f"{numpy[0]:.2f} s", f"{numpy[1]:.2f} s", "1", "", ""
    for line, small, large in quick + slow:
        (name, *arguments), is_quick = line.split(), (line, small, large) in quick
        run(*TDBKT, name, *arguments)  # Fills the caches, and compiles.
        cases = [(arguments, small, 7 if is_quick else 3)]
        if large:
            from_python(name, Path(arguments[0]))
            path, described = large.split("|")
            cases.append(([path, *arguments[1:]], described, 1))
        for words, described, repeats in cases:
            wall, cpu = cost_sec(partial(run, *TDBKT, name, *words), repeats)
            inside = cost_sec(partial(from_python, name, Path(words[0])), repeats)[0] if words else None
            yield (
                f"`tdbkt {name}`",
                described,
                "" if inside is None else f"{1000 * inside:,.0f} ms",
                f"{wall:.2f} s",
                f"{cpu:.2f} s",
                f"{wall / numpy[0]:.1f}",
                *(against("3", wall <= 3 * numpy[0]) if is_quick and words is arguments else ("", "")),
            )
