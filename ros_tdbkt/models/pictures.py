"""Figures 2, 3 and 5 of the HawkesKT paper, for any log."""

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ros_tdbkt.models.relations import Edge, Information
from ros_tdbkt.tracing.tracer import Floats

MOST_EDGES, SKILL_PAIRS = 40, 8


def plot_prerequisites(edges: list[Edge]) -> Figure:
    graph = nx.DiGraph((edge.needs, edge.skill, {"strength": edge.strength}) for edge in edges[:MOST_EDGES])
    places: dict[str, tuple[float, float]] = {}
    for depth, layer in enumerate(nx.topological_generations(graph)):
        # Beside what they need, so that few arrows cross.
        layer.sort(key=lambda skill: np.mean([places[need][1] for need in graph.predecessors(skill)] or 0))
        places |= {skill: (depth, row - (len(layer) - 1) / 2) for row, skill in enumerate(layer)}
    width, height = np.ptp([*places.values(), (0, 0)], axis=0) + 1
    figure = Figure((max(2.4 * width, 6), max(0.7 * height, 3) + 0.5), layout="constrained")
    axes = figure.subplots()
    box = {"boxstyle": "round,pad=0.4", "facecolor": "#dbeaf5", "edgecolor": "#0072b2"}
    labels = {
        skill: axes.text(*place, _short(skill), ha="center", va="center", bbox=box, parse_math=False)
        for skill, place in places.items()
    }
    strongest = max((edge.strength for edge in edges), default=1)
    for need, skill, strength in graph.edges(data="strength"):
        bend = 0.0 if places[skill][0] - places[need][0] == 1 else 0.15
        arrow = {
            "arrowstyle": "-|>",
            "color": "#555555",
            "linewidth": 0.6 + 2 * strength / strongest,
            "connectionstyle": f"arc3,rad={bend}",
        }
        axes.annotate("", (0, 0.5), (1, 0.5), labels[skill], labels[need], arrow, zorder=1).set_in_layout(
            False
        )
    shown = f", the strongest {MOST_EDGES} of {len(edges)}" if len(edges) > MOST_EDGES else ""
    title = (
        f"From a prerequisite to its skill; thicker is surer{shown}"
        if edges
        else "No prerequisite stands out"
    )
    axes.set(title=title, xlim=(-0.5, width - 0.5), ylim=(-height / 2, height / 2))
    axes.set_axis_off()
    return figure


def plot_information(found: Information, unit: str) -> Figure:
    figure = Figure((14, 5.5), layout="constrained")
    left, right = figure.subplots(1, 2)
    names = [_short(skill) for skill in found.skills]
    _heat(left, found.by_skills, names, names)
    left.set(title="Mutual information of two answers (nats)", xlabel="Later skill", ylabel="Earlier skill")
    ranked = np.argsort(-np.nan_to_num(found.by_skills), axis=None)[:SKILL_PAIRS]
    pairs = list(zip(*np.unravel_index(ranked, found.by_skills.shape), strict=True))
    rows = np.array([found.by_gap, *(found.by_skills_and_gap[pair] for pair in pairs)])
    bins = np.flatnonzero(np.isfinite(found.by_gap)) if np.isfinite(found.by_gap).any() else np.arange(1)
    labels = ["All pairs", *(f"{names[before]} → {names[after]}" for before, after in pairs)]
    _heat(right, rows[:, bins], labels, [f"{np.exp(power):,.0f}" for power in bins])
    right.set(title="By the gap between them; blank for too few pairs", xlabel=f"Gap from, in {unit}")
    return figure


def _heat(axes: Axes, values: Floats, rows: list[str], columns: list[str]) -> None:
    axes.figure.colorbar(axes.imshow(values, cmap="viridis", vmin=0, aspect="auto"), ax=axes)
    axes.set_yticks(range(len(rows)), rows, parse_math=False)
    axes.set_xticks(range(len(columns)), columns, parse_math=False, rotation=45, ha="right")


def _short(name: str) -> str:
    return name if len(name) <= 22 else f"{name[:21]}…"
