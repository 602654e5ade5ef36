"""Skills and tasks, as a teacher writes them."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from ros_tdbkt.circuit.board import SNAPS
from ros_tdbkt.circuit.checks import CHECKS
from ros_tdbkt.circuit.goal import Goal
from ros_tdbkt.errors import InputError
from ros_tdbkt.files import Section, Text, read_entries
from ros_tdbkt.tracing.estimator import TracedSkill


class Skill(TracedSkill, frozen=True, kw_only=True, forbid_unknown_fields=True):
    check: str
    difficulty: Annotated[float, Meta(ge=1, le=5)]
    question: Text
    hint: Text
    explanation: Text
    missing: Text
    praise: Text

    @property
    def part(self) -> str:
        """The part whose presence shows this skill, if it is that kind of skill."""
        return self.check if self.check in SNAPS else ""


class Task(Section, frozen=True, kw_only=True):
    prompt: Text
    goal: Goal
    skills: Annotated[tuple[str, ...], Meta(min_length=1)]
    optional: tuple[str, ...] = ()  # Parts that the goal does not need, but that are not wrong.


def read_skills(path: Path) -> dict[str, Skill]:
    skills = read_entries(path, "skills", Skill)
    for name, skill in skills.items():
        require_known([skill.check], CHECKS, "check", f"{path}: skills.{name}.check")
        require_known(skill.needs, skills, "skill", f"{path}: skills.{name}.needs")
    try:
        TopologicalSorter({name: skill.needs for name, skill in skills.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise InputError(f"{path}: skills.{cycle[0]}.needs: a circle: {' needs '.join(cycle)}") from None
    return skills


def read_tasks(path: Path, skills: dict[str, Skill]) -> dict[str, Task]:
    tasks = read_entries(path, "tasks", Task)
    for name, task in tasks.items():
        place = f"{path}: tasks.{name}"
        require_known(task.skills, skills, "skill", f"{place}.skills")
        require_known(task.optional, SNAPS, "part", f"{place}.optional")
        for key, wanted in (("hold", task.goal.hold), ("trigger", task.goal.trigger)):
            if wanted and all(skills[skill].check != f"music_{key}" for skill in task.skills):
                raise InputError(f"{place}.skills: `{key}: true` needs a skill whose check is music_{key}")
        for skill in task.skills:
            if absent := [need for need in skills[skill].needs if need not in task.skills]:
                raise InputError(f"{place}.skills: {skill} needs {absent[0]}, so list that too")
    return tasks


def require_known(names: Iterable[str], known: Collection[str], noun: str, place: str) -> None:
    seen = set()
    for name in names:
        if name not in known:
            spellings = {choice.lower(): choice for choice in known}
            close = get_close_matches(name.lower(), spellings, n=1)
            advice = f"did you mean {spellings[close[0]]}?" if close else f"choose from {', '.join(known)}"
            raise InputError(f"{place}: unknown {noun} {name!r}; {advice}")
        if name in seen:
            raise InputError(f"{place}: {name} is listed twice")
        seen.add(name)
