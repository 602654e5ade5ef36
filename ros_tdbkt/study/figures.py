"""The report's figures. Each condition has a colour, a marker and a line style, so they read in grey too."""

import io
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ros_tdbkt.study.results import TEACHING, Result
from ros_tdbkt.study.statistics import Paired, Score

_LOOKS = (
    ("#0072b2", "o", "-"),
    ("#d55e00", "s", "--"),
    ("#009e73", "^", "-."),
    ("#a8558a", "D", ":"),
    ("#555555", "v", "-"),
)
_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "tdbkt",
}


def draw_figures(
    groups: Mapping[str, Sequence[Score]], tests: Mapping[str, Paired], results: Sequence[Result]
) -> dict[str, Figure]:
    names = sorted({*groups, *(result.condition for result in results)})
    looks = {
        name: dict(zip(("color", "marker", "linestyle"), look, strict=True))
        for name, look in zip(names, cycle(_LOOKS))
    }
    figures: dict[str, Figure] = {}
    with rc_context(_STYLE):
        if groups:
            figures |= {"pre_post": _pre_post(groups, tests, looks), "gains": _gains(groups, tests, looks)}
        if tutored := [result for result in results if result.minutes]:
            figures |= {"beliefs": _beliefs(tutored, looks), "help": _help(tutored, looks)}
    return figures


def rendered(figure: Figure, kind: str) -> bytes:
    with rc_context(_STYLE):
        figure.savefig(
            file := io.BytesIO(), format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None}
        )
    return file.getvalue()


def _pre_post(
    groups: Mapping[str, Sequence[Score]], tests: Mapping[str, Paired], looks: Mapping[str, Any]
) -> Figure:
    figure = Figure((max(3.6, 2.3 * len(groups)), 3.6), layout="constrained")
    panels = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    for axes, (name, scores) in zip(panels, groups.items(), strict=True):
        lines = [[(0, score.pre), (1, score.post)] for score in scores]
        axes.add_collection(LineCollection(lines, colors=looks[name]["color"], alpha=0.3, linewidths=1))
        axes.plot([tests[name].pre_mean, tests[name].post_mean], **looks[name], linewidth=3)
        axes.set(title=f"{name or 'All'} (n = {len(scores)})", xlim=(-0.2, 1.2))
        axes.set_xticks([0, 1], ["Pre-test", "Post-test"])
    panels[0].set_ylabel("Score")
    panels[0].yaxis.get_major_locator().set_params(integer=True)
    return figure


def _gains(
    groups: Mapping[str, Sequence[Score]], tests: Mapping[str, Paired], looks: Mapping[str, Any]
) -> Figure:
    figure = Figure((max(3.6, 1.8 * len(groups)), 3.6), layout="constrained")
    axes, rng = figure.subplots(), np.random.default_rng(0)
    for place, (name, scores) in enumerate(groups.items()):
        gain, look = tests[name].gain, looks[name] | {"linestyle": ""}
        beside = place - 0.12 + rng.uniform(-0.1, 0.1, len(scores))
        axes.plot(beside, [score.post - score.pre for score in scores], **look, alpha=0.35, markersize=4)
        margin = None if gain.high is None else gain.high - gain.value
        axes.errorbar(place + 0.15, gain.value, margin, **look, capsize=4, markersize=7)
    axes.axhline(0, color="#999999", linewidth=0.8)
    axes.set(ylabel="Gain, with mean and 95% interval", xlim=(-0.6, len(groups) - 0.4))
    axes.set_xticks(range(len(groups)), [name or "All" for name in groups])
    return figure


def _beliefs(results: Sequence[Result], looks: Mapping[str, Any]) -> Figure:
    figure = Figure((5.2, 3.6), layout="constrained")
    axes, minutes = figure.subplots(), np.linspace(0, max(result.minutes for result in results), 120)
    means = {}
    for name in sorted({result.condition for result in results}):
        traces = [_skills_believed(result) for result in results if result.condition == name]
        axes.add_collection(LineCollection(traces, colors=looks[name]["color"], alpha=0.15, linewidths=0.8))
        mean = np.mean([np.interp(minutes, *trace.T) for trace in traces], axis=0)
        means[name] = axes.plot(minutes, mean, **looks[name], markevery=15, linewidth=2.2)[0]
    axes.set(xlabel="Minutes of tutoring", ylabel="Skills believed mastered (sum of beliefs)")
    axes.legend(means.values(), means)
    return figure


def _skills_believed(result: Result) -> Any:
    points, start = [], 0.0
    for task in result.tasks:
        some = [*task.steps[::5], *task.steps[-1:]]
        points += [((start + seen.task_time) / 60, sum(beliefs.beliefs.values())) for seen, beliefs in some]
        start += task.seconds
    return np.array(points)


def _help(results: Sequence[Result], looks: Mapping[str, Any]) -> Figure:
    figure = Figure((5.2, 3.6), layout="constrained")
    axes, kinds = figure.subplots(), (*TEACHING, "predict", "praise", "feedback", "wrong_part", "warning")
    names, bars = sorted({result.condition for result in results}), []
    for place, (name, hatch) in enumerate(zip(names, cycle(("", "///", "...", "xx")))):
        counts = [result.help_given for result in results if result.condition == name]
        means, width = [np.mean([each[kind] for each in counts]) for kind in kinds], 0.8 / len(names)
        rows = np.arange(len(kinds)) - 0.4 + width * (place + 0.5)
        bars.append(axes.barh(rows, means, width, color=looks[name]["color"], hatch=hatch, edgecolor="white"))
    axes.set_yticks(range(len(kinds)), [kind.replace("_", " ") for kind in kinds])
    axes.invert_yaxis()
    axes.set_xlabel("Mean number in a session")
    axes.legend(bars, names)
    return figure
