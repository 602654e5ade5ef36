"""Figures like the TD-BKT paper's. Each tracer has a colour and a line style, so they read in grey too."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.figure import Figure

from ros_tdbkt.errors import InputError
from ros_tdbkt.sim.experiments.accuracy import Accuracy
from ros_tdbkt.tables import name_key
from ros_tdbkt.tracing.table import Traced

if TYPE_CHECKING:
    from ros_tdbkt.sim.experiments.statistics import Mean

MOST_SKILLS = 30
FORMATS = (".png", ".svg", ".pdf")
STYLES: dict[str, dict[str, Any]] = {
    "tdbkt": {"label": "TD-BKT", "color": "#0072b2", "linewidth": 2.2},
    "filter": {"label": "Filter", "color": "#d55e00", "linewidth": 2.2, "linestyle": (0, (5, 1))},
    "t-bkt": {"label": "T-BKT", "color": "#777777", "linewidth": 1.2, "linestyle": "--"},
    "i-bkt": {"label": "I-BKT", "color": "#009e73", "linewidth": 1.0},
    "e-bkt": {"label": "E-BKT", "color": "#cc79a7", "linewidth": 1.2, "linestyle": "-."},
    "floor": {"label": "Floor", "color": "black", "linewidth": 1.2, "linestyle": ":"},
    "optimal": {"label": "Optimal", "color": "#333333"},
}


def save(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a plot's name must end in {', '.join(FORMATS)}")
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    try:
        figure.savefig(path, dpi=120)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def plot_trace(rows: Sequence[Traced]) -> Figure:
    """Each skill's observations over its belief, with presses of Finish dashed: the paper's Figure 7."""
    by_skill: dict[str, list[Traced]] = defaultdict(list)
    for row in rows:
        by_skill[name_key(row.skill)].append(row)
    if len(by_skill) > MOST_SKILLS:
        raise InputError(
            f"--plot: {len(by_skill)} skills is more than the {MOST_SKILLS} that one figure holds"
        )
    figure = Figure((8, 0.4 + 3 * len(by_skill)), layout="constrained")
    panels = figure.subplots(2 * len(by_skill), sharex=True, height_ratios=[1, 3] * len(by_skill))
    for steps, above, below in zip(by_skill.values(), panels[::2], panels[1::2], strict=True):
        times = [step.time for step in steps]
        shown = np.array([step.shown for step in steps], dtype=float)
        above.plot(times, shown, ".-", color="#333333", linewidth=0.8, markersize=3, drawstyle="steps-post")
        above.set(ylabel="Shown", yticks=[0, 1], ylim=(-0.2, 1.2))
        above.set_title(steps[0].skill, loc="left", parse_math=False)
        below.plot(times, [step.belief for step in steps], color="#0072b2", linewidth=2)
        below.set(ylabel="Belief", ylim=(0, 1.02))
        if presses := [step.time for step in steps if step.finished]:
            below.vlines(presses, 0, 1.02, "#777777", "dashed", label="Finish pressed")
            below.legend(loc="lower left", frameon=False)
    panels[-1].set_xlabel("Seconds into the task")
    return figure


def plot_accuracy(result: Accuracy) -> Figure:
    """Beliefs about a mastered skill and an unmastered one, over each tracer's error at every step."""
    figure = Figure((11, 7), layout="constrained")
    top, bottom = figure.subplots(2, 2, sharex=True)
    for axes, (mastered, example) in zip(top, result.examples.items(), strict=True):
        steps = np.arange(1, len(example["shown"]) + 1)
        axes.plot(
            steps,
            1.12 * np.array(example["shown"]) - 0.06,
            "|",
            color="black",
            markersize=5,
            label="Observed",
        )
        for name, beliefs in example.items():
            if name in STYLES:
                axes.plot(steps, beliefs, **STYLES[name], alpha=0.4 if name == "i-bkt" else 1)
        axes.set(title=f"One skill that is {'' if mastered else 'not '}mastered", ylabel="Belief")
    for axes, measure, label in zip(
        bottom, ("divergence", "brier"), ("Published divergence", "Brier score"), strict=True
    ):
        for name, curve in result.curves[measure].items():
            axes.plot(steps, curve, **STYLES[name])
        axes.set(title="All learners (lower is better)", xlabel="Step", ylabel=label, ylim=(0, None))
    figure.legend(*top[0].get_legend_handles_labels(), loc="outside upper center", ncols=7, frameon=False)
    return figure


def plot_teaching(learned: Mapping[str, "Mean"], title: str) -> Figure:
    figure = Figure((6.5, 3.6), layout="constrained")
    axes, names = figure.subplots(), sorted(learned, key=lambda name: learned[name].mean)
    bars = axes.bar(
        [STYLES[name]["label"] for name in names],
        [learned[name].mean for name in names],
        yerr=[learned[name].margin for name in names],
        color=[STYLES[name]["color"] for name in names],
        capsize=4,
    )
    axes.bar_label(bars, fmt="%.2f", padding=2)
    axes.set(title=title, ylabel="Skills learned, with 95% interval", ymargin=0.1)
    return figure
