import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ros_tdbkt.cli import logs
from ros_tdbkt.cli.options import AsJson, Seed
from ros_tdbkt.errors import InputError

if TYPE_CHECKING:
    from ros_tdbkt.models.log import Log
    from ros_tdbkt.tracing.tracer import Floats


def run(
    model: Annotated[str, Option(help=f"{logs.MODEL_NAMES}; or, with --test alone, a fitted model's file.")],
    sources: Annotated[
        list[Path] | None, Argument(metavar="[LOG]...", help="Tables or sessions, to split into folds.")
    ] = None,
    train: Annotated[Path | None, Option(metavar="LOG")] = None,
    test: Annotated[Path | None, Option(metavar="LOG")] = None,
    folds: Annotated[int, Option(min=2, help="By learner.")] = 5,
    first: Annotated[
        int | None, Option(min=2, metavar="N", help="HawkesKT's protocol, on each learner's first N rows.")
    ] = None,
    predictions: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write each row that is scored.")
    ] = None,
    fixed: logs.Fixed = None,
    per_item: logs.PerItem = False,
    columns: logs.Columns = None,
    kc_model: logs.KcModel = "",
    day_first: logs.DayFirst = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Score a model's predictions for learners that it was not fitted to."""
    from ros_tdbkt.cli.output import print_json, progress
    from ros_tdbkt.models import catalogue, evaluation

    saved = model.lower().endswith(".json")
    if (bool(sources), bool(train), bool(test)) not in ([(0, 0, 1)] if saved else [(1, 0, 0), (0, 1, 1)]):
        raise InputError(
            "give a fitted model --test alone" if saved else "give a LOG, or both --train and --test"
        )
    given = [*(sources or ()), *filter(None, [train, test])]
    if predictions and predictions.exists() and not logs.begins_with(predictions, b"line,user_id,"):
        raise InputError(f"{predictions}: does not hold predictions, and would be lost; name another file")
    if saved and (fixed or per_item):
        raise InputError("--fixed and --per-item cannot change a fitted model")
    fit = (lambda *_, **__: catalogue.load(model)) if saved else logs.fitter(model, seed, fixed, per_item)
    read = [
        logs.read(paths, columns, kc_model, day_first)
        for paths in ([sources] if sources else [[p] for p in given])
    ]
    remarks = [remark for log in read for remark in log.remarks]
    if first:
        rows, read = sum(map(len, read)), [evaluation.first_rows(log, first) for log in read]
        remarks.append(f"--first kept {sum(map(len, read)):,} of {rows:,} rows")
    if train and len(apart := evaluation.without_learners_of(read[1], read[0])) < len(read[0]):
        remarks.append(f"{train}: left out {len(read[0]) - len(apart):,} rows of learners who are tested")
        read[0] = apart
    if not saved:
        fit(evaluation.warm_up_rows(read[0]))  # So that compiling is not timed.

    scores, scored, fit_sec = [], [], 0.0
    for training, testing in evaluation.folds(read[0], folds, seed) if sources else [(read[0], read[-1])]:
        started = time.process_time()
        fitted = fit(training, progress=progress)
        fit_sec += 0 if saved else time.process_time() - started
        counted = evaluation.after_first_answer(testing) | (not first)
        scored.append((testing.select(counted), fitted.predict(testing)[counted]))
        scores.append(evaluation.score(testing.correct[counted], scored[-1][1]))
        remarks += evaluation.strangers(fitted, testing) if not sources else ()
    if predictions:
        _write(predictions, scored)
    total, remarks = evaluation.mean_score(scores), logs.remark(remarks)
    if as_json:
        each = [score._asdict() for score in scores]
        print_json({**total._asdict(), "fit_cpu_seconds": fit_sec, "folds": each, "remarks": remarks})
        return
    area = "none, for want of both right and wrong answers" if math.isnan(total.auc) else f"{total.auc:.4f}"
    cost = "" if saved else f"; fitted in {fit_sec:.3f} CPU seconds"
    print(f"AUC {area}; RMSE {total.rmse:.4f}; {total.rows:,} rows{cost}")


def _write(path: Path, scored: "list[tuple[Log, Floats]]") -> None:
    import pandas as pd

    from ros_tdbkt.files import write_file
    from ros_tdbkt.tables import as_text

    table = pd.concat([log.table().assign(predicted=chances.round(6)) for log, chances in scored])
    for name in ("user_id", "skill_name", "problem_id"):
        table[name] = table[name].map(as_text)
    write_file(path, table.sort_index(kind="stable").to_csv(index_label="line", lineterminator="\n").encode())
