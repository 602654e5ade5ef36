"""One HTML file that needs nothing else."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from ros_tdbkt import __version__
from ros_tdbkt.study.ledger import Edit
from ros_tdbkt.study.results import Result, TaskResult
from ros_tdbkt.study.statistics import Paired, Score, by_condition, contrasts, paired
from ros_tdbkt.tutor.account import clock

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TRACE_POINTS = 120
_HEADLINE = ("pre_mean", "post_mean", "paired_t", "p")


@dataclass
class Report:
    scores: Sequence[Score]
    left_out: Sequence[str]  # For want of a whole pre-test or post-test.
    results: Sequence[Result] = ()
    edits: Sequence[Edit] = field(default_factory=list)

    @classmethod
    def of(cls, results: Sequence[Result], edits: Sequence[Edit]) -> "Report":
        """Only first visits are tested, so that nobody counts twice."""
        scores, left_out = [], []
        for result in (result for result in results if result.visit == 1):
            pre, post = result.score("pre"), result.score("post")
            if pre is None or post is None:
                left_out.append(result.participant)
            else:
                scores.append(Score(result.participant, pre, post, result.condition))
        return cls(scores, left_out, results, edits)

    @cached_property
    def groups(self) -> dict[str, list[Score]]:
        return by_condition(self.scores)

    @cached_property
    def tests(self) -> dict[str, Paired]:
        return {name: paired(scores) for name, scores in self.groups.items()}

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        from ros_tdbkt.study.figures import draw_figures

        return draw_figures(self.groups, self.tests, [result for result in self.results if result.visit == 1])

    @property
    def doubtful(self) -> list[str]:
        return [
            f"{result.participant}: {mark.test}-test, {mark.id}: {mark.reason}"
            for result in self.results
            for mark in result.doubtful_marks
        ]

    def summary(self) -> dict[str, Any]:
        overall = asdict(paired(self.scores)) if self.scores else {"n": 0} | dict.fromkeys(_HEADLINE)
        return overall | {
            "left_out": self.left_out,
            "doubtful": self.doubtful,
            "conditions": self.tests,
            "contrasts": contrasts(self.groups),
        }

    def html(self) -> str:
        from jinja2 import Environment, PackageLoader

        from ros_tdbkt.study.figures import rendered

        templates = Environment(
            loader=PackageLoader("ros_tdbkt.study", "."), autoescape=True, trim_blocks=True
        )
        templates.filters |= {"fixed": _fixed, "p_value": p_value, "clock": clock}
        study = next((result.header.study for result in self.results if result.header.study), None)
        return templates.get_template("report.html").render(
            report=self,
            title=study.name if study else "Sessions" if self.results else "Pre-test and post-test",
            version=__version__,
            all=self.summary(),
            pictures={
                name: base64.b64encode(rendered(each, "svg")).decode() for name, each in self.figures.items()
            },
            trace=_trace,
        )


def p_value(p: float | None) -> str:
    return "n/a" if p is None else "< .001" if p < 0.001 else f"{p:.3f}".lstrip("0")


def _fixed(value: float | None, places: int = 2) -> str:
    return "n/a" if value is None else f"{value:.{places}f}"


def _trace(task: TaskResult) -> dict[str, Any]:
    """A task's beliefs and hints, in a box of 100 by 100."""
    some = [*task.steps[:: 1 + len(task.steps) // _TRACE_POINTS], *task.steps[-1:]]
    across = 100 / max(task.seconds, 1)
    return {
        "lines": {
            skill: " ".join(
                f"{seen.task_time * across:.1f},{100 - 100 * b.beliefs[skill]:.0f}" for seen, b in some
            )
            for skill in (some[0][0].shown if some else ())
        },
        "hints": [round(seen.task_time * across, 1) for seen, _ in task.steps if seen.helped],
    }
