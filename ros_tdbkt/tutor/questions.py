"""The questions of the pre-test and post-test, as a researcher writes them."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from ros_tdbkt.circuit.board import Part, checked, half_turned
from ros_tdbkt.circuit.goal import Goal
from ros_tdbkt.errors import InputError
from ros_tdbkt.events.types import Test
from ros_tdbkt.files import Positive, Section, Text, read_entries
from ros_tdbkt.tutor.curriculum import Skill, Task, require_known


class Question(Section, frozen=True, kw_only=True):
    """With a `goal` the learner builds; with `options` they choose."""

    prompt: Text
    skills: Annotated[tuple[str, ...], Meta(min_length=1)]
    goal: Goal | None = None
    parts: tuple[Part, ...] = ()  # The circuit to complete, or to look at.
    options: Annotated[tuple[Text, ...], Meta(max_length=8)] = ()
    answer: int = 0  # Counts from 1.
    limit_sec: Positive | None = None  # For this question and those after it, up to the next limit.

    def __post_init__(self) -> None:
        if bool(self.goal) == bool(self.options):
            raise ValueError("give either `goal` or `options`")
        if self.options and not 1 <= self.answer <= len(self.options):
            raise ValueError(f"answer must be from 1 to {len(self.options)}")

    @property
    def task(self) -> Task | None:
        return Task(prompt=self.prompt, goal=self.goal, skills=self.skills) if self.goal else None

    def parts_in(self, test: Test) -> tuple[Part, ...]:
        return self.parts if test == "pre" else tuple(map(half_turned, self.parts))


def read_questions(path: Path, skills: dict[str, Skill]) -> dict[str, Question]:
    questions = read_entries(path, "questions", Question)
    for name, question in questions.items():
        require_known(question.skills, skills, "skill", f"{path}: questions.{name}.skills")
        try:
            questions[name] = replace(question, parts=checked(question.parts).parts)
        except InputError as error:
            raise InputError(f"{path}: questions.{name}.{error}") from None
    return questions
