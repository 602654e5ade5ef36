"""Writes what was learned from logs as a configuration directory."""

import shutil
from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from ros_tdbkt.errors import InputError
from ros_tdbkt.files import read_yaml, write_file, write_yaml
from ros_tdbkt.tables import skill_key
from ros_tdbkt.tracing.fitting import Fit
from ros_tdbkt.tutor.config import LEARNED, SHIPPED, Config, config_files
from ros_tdbkt.vision.enrolment.store import folder_of

Changes = Mapping[str, Mapping[str, Any]]


def require_empty(out: Path) -> None:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"{out}: already exists; name a new directory")


def write_fitted(fit: Fit, directory: Path | None, out: Path) -> None:
    skills = {
        name: {key: estimate.value for key, estimate in estimates.items()}
        for name, estimates in fit.skills.items()
        if fit.attempts[name]
    }
    # The attempt times are on the filter's clock, which TD-BKT does not share.
    write_changed(directory, out, skills, {"tracer": "filter", "sensor_error": fit.sensor_error.value})


def write_changed(
    directory: Path | None, out: Path, changes: Changes, tracing: Mapping[str, Any] = {}
) -> None:
    """A copy of the configuration in `directory`, with changes to some skills and to the tracing settings."""
    files = config_files(directory)
    own = {name: path for name, path in files.items() if path.parent != SHIPPED}
    documents = {"skills": read_yaml(files["skills"])}
    for name, values in changes.items():
        documents["skills"]["skills"][name] = documents["skills"]["skills"][name] | _rounded(values)
    if tracing:
        tutor = documents["tutor"] = read_yaml(own["tutor"]) if "tutor" in own else {}
        tutor["tracing"] = (tutor.get("tracing") or {}) | _rounded(tracing)
    for name, document in documents.items():
        write_yaml(out / f"{name}.yaml", document, "Holds values that were fitted to logs.")
    for name in own.keys() - documents.keys():
        write_file(out / f"{name}.yaml", own[name].read_bytes())
    if directory:
        for name in (name for name in LEARNED if (directory / name).exists()):
            write_file(out / name, (directory / name).read_bytes())
        if folder_of(directory).is_dir():
            shutil.copytree(folder_of(directory), folder_of(out))


def added_needs(found: Iterable[tuple[str, str]], config: Config) -> tuple[Changes, list[str]]:
    """The changes for these (skill, prerequisite) pairs, and what became of each."""
    spelling = {skill_key(name): name for name in config.skills}
    needs, verdicts = {name: skill.needs for name, skill in config.skills.items()}, []
    for pair in found:
        skill, need = (spelling.get(skill_key(name), "") for name in pair)
        if not (obstacle := _obstacle(skill, need, needs, config)):
            needs[skill] += (need,)
        verdicts.append(obstacle or "added")
    return {
        name: {"needs": list(now)} for name, now in needs.items() if now != config.skills[name].needs
    }, verdicts


def _obstacle(skill: str, need: str, needs: dict[str, tuple[str, ...]], config: Config) -> str:
    if not (skill and need):
        return "not in skills.yaml"
    if need in needs[skill]:
        return "there already"
    try:
        TopologicalSorter(needs | {skill: (*needs[skill], need)}).prepare()
    except CycleError:
        return "would make a circle"
    # The tutor would wait for ever for a need that the task does not call for.
    without = [
        name for name, task in config.tasks.items() if skill in task.skills and need not in task.skills
    ]
    return f"the task {without[0]} does without it" if without else ""


def _rounded(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: float(f"{value:.6g}") if isinstance(value, float) else value for key, value in values.items()
    }
