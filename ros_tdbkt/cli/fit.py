from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ros_tdbkt.cli import logs
from ros_tdbkt.cli.options import AsJson, ConfigDirectory, Seed
from ros_tdbkt.errors import InputError

if TYPE_CHECKING:
    from ros_tdbkt.models.model import Model


def run(
    sources: Annotated[
        list[Path],
        Argument(metavar="LOG...", help="Tables, event logs, or directories that hold event logs."),
    ],
    model: Annotated[
        str,
        Option(help=f"filter (the default for sessions), {logs.MODEL_NAMES}. For tables, bkt by default."),
    ] = "",
    out: Annotated[
        Path | None,
        Option(metavar="DIR|FILE.json", help="Write a configuration for the tutor, or the model by itself."),
    ] = None,
    config: ConfigDirectory = None,
    fixed: logs.Fixed = None,
    per_item: logs.PerItem = False,
    columns: logs.Columns = None,
    kc_model: logs.KcModel = "",
    day_first: logs.DayFirst = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Fit the live filter's parameters to recorded sessions, or a model of answers to any learner log."""
    from ros_tdbkt.cli.output import print_json, print_table, progress

    sessions, alone = logs.are_sessions(sources), out and out.suffix.lower() == ".json"
    if (model := model.lower() or ("filter" if sessions and not (fixed or per_item) else "bkt")) == "filter":
        if not sessions or alone:
            raise InputError(
                "the filter is fitted to sessions, and --out is a directory; or give another --model"
            )
        _fit_filter(sources, out, config, as_json)
        return
    from ros_tdbkt.files import require_replaceable
    from ros_tdbkt.models.catalogue import load, save

    fit = logs.fitter(model, seed, fixed, per_item)
    if out and alone:
        require_replaceable(out, load, "a model")
    elif out:
        _require_usable(model, out)
    log = logs.read(sources, columns, kc_model, day_first)
    fitted = fit(log, progress=progress)
    remarks = [*log.remarks, *fitted.remarks]
    if out and alone:
        save(fitted, out)
    elif out:
        remarks += _configure(fitted, config, out)
    values, learners, remarks = fitted.values(), len(log.starts) - 1, logs.remark(remarks)
    if as_json:
        print_json(
            {"model": model, "rows": len(log), "learners": learners, "skills": values, "remarks": remarks}
        )
        return
    title = f"Fitted {model} to {len(log):,} rows, of {learners:,} learners and {len(log.skills):,} skills"
    if values:
        rows = ([skill, *(f"{value:.3f}" for value in own.values())] for skill, own in values.items())
        print_table(title, ["skill", *next(iter(values.values()))], rows)
    else:
        print(title)
    if out:
        print(f"Wrote {out}" if alone else _how_to_use(out))


def _require_usable(model: str, out: Path) -> None:
    from ros_tdbkt.tutor.fitted import require_empty

    if not model.startswith(("bkt", "hawkes")):
        raise InputError(
            f"--out {out}: the tutor has no use for {model}; to keep the model, name a .json file"
        )
    require_empty(out)


def _configure(model: "Model", config: Path | None, out: Path) -> list[str]:
    from ros_tdbkt.files import read_entries
    from ros_tdbkt.models.catalogue import save
    from ros_tdbkt.models.hawkes import Hawkes
    from ros_tdbkt.models.model import POOLED
    from ros_tdbkt.tracing.estimator import TracedSkill
    from ros_tdbkt.tutor.config import MEMORY, config_files
    from ros_tdbkt.tutor.fitted import write_changed

    names = list(read_entries(config_files(config)["skills"], "skills", TracedSkill))
    known = {
        name: model.skills[at]
        for name, at in zip(names, model.skill_places(names), strict=True)
        if at != POOLED
    }
    if not known:
        raise InputError(
            f"--out {out}: no skill of the log is in skills.yaml; give --config, or name a .json file"
        )
    if isinstance(model, Hawkes):
        if not model.timed:
            raise InputError(f"--out {out}: the tutor needs a model of time away, and the log has no times")
        write_changed(config, out, {})
        save(model, out / MEMORY)
    else:
        values = model.values()
        traced = {
            name: {key: values[own][key] for key in ("prior", "guess", "slip")} for name, own in known.items()
        }
        write_changed(config, out, traced)
    absent = [name for name in names if name not in known]
    return [f"not in the log, and so left as they were: {', '.join(absent)}"] if absent else []


def _how_to_use(out: Path) -> str:
    return f"Wrote {out}; use it with --config {out} or config:={out}"


def _fit_filter(sessions: list[Path], out: Path | None, config: Path | None, as_json: bool) -> None:
    from ros_tdbkt.cli.output import print_json, print_table, progress
    from ros_tdbkt.tracing.fitting import NAMES, fit
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.tutor.fitted import require_empty, write_fitted
    from ros_tdbkt.tutor.recordings import find_logs, read_observations

    loaded = load_config(config)
    if out:
        require_empty(out)
    observed = [read_observations(log, loaded) for log in find_logs(sessions)]
    result = fit(observed, loaded.skills, loaded.tutor.tracing, progress)
    if out:
        write_fitted(result, config, out)
    if as_json:
        print_json(
            {
                "sessions": len(observed),
                "skills": result.skills,
                "sensor_error": result.sensor_error,
                "attempts": result.attempts,
            }
        )
        return
    rows = (
        [skill, str(result.attempts[skill]), *map(str, found.values())]
        for skill, found in result.skills.items()
    )
    print_table(
        f"Fitted to {len(observed)} sessions, with 90% intervals", ["skill", "attempts", *NAMES], rows
    )
    print(f"Sensor error: {result.sensor_error}")
    if out:
        print(_how_to_use(out))
