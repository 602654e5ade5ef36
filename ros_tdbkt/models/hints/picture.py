"""A network as a picture, from the start at the top to the goals below."""

import textwrap
from collections.abc import Collection
from itertools import accumulate
from statistics import fmean

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.text import Text
from msgspec.structs import astuple

from ros_tdbkt.models.hints.network import Kind, Network
from ros_tdbkt.models.hints.policies import POLICIES

MOST_STATES = 24
COLUMN_INCHES, ROW_INCHES = 2.2, 1.15
FILLS: dict[Kind, str] = {
    "start": "#cfe5f5",
    "intermediate": "white",
    "goal": "#bfe8d0",
    "mistake": "#fbeab8",
    "error": "#f5c4b0",
}
BENDS = (0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45, 0.6, -0.6)
STEP, HINT = "#999999", "#0072b2"

Position = tuple[float, float]


def draw_network(network: Network, policy: str, name: str) -> Figure:
    graph = _busiest(network)
    places = _places(graph)
    (left, bottom), (right, _) = np.min([*places.values()], axis=0), np.max([*places.values()], axis=0)
    margin = max(0.6, (4 - right + left) / 2)
    size = COLUMN_INCHES * (right - left + 2 * margin), ROW_INCHES * (1 - bottom) + 1
    figure = Figure(size, layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - 0.5, 0.5))
    axes.set_axis_off()
    shown = f", the {len(graph)} busiest of {len(network.nodes)} states" * (len(graph) < len(network.nodes))
    axes.set_title(name + shown, parse_math=False)
    boxes = {node: _box(axes, network, node, place) for node, place in places.items()}
    hints = {
        (node, POLICIES[policy](network, node))
        for node in graph
        if node in network.values and network.nodes[node].kind != "goal"
    }
    most = max((count for *_, count in graph.edges(data="count")), default=1)
    for edge in sorted({*graph.edges, *hints}):
        if edge[1] in graph:
            count = graph.edges[edge]["count"] if edge in graph.edges else 0
            bend = _bend(places[edge[0]], places[edge[1]], places.values())
            axes.add_patch(_arrow(boxes[edge[0]], boxes[edge[1]], bend, count / most, edge in hints))
    # A box can trim arrows only once it has been drawn, so a second one lies on top of them.
    for node, place in places.items():
        boxes[node].set_zorder(1)
        _box(axes, network, node, place).set_zorder(5)
    legend = [
        *(Patch(facecolor=fill, edgecolor="#555555", label=kind) for kind, fill in FILLS.items()),
        Line2D([], [], color=STEP, label="step taken (thicker: more often)"),
        Line2D([], [], color=HINT, label=f"hint by {policy}"),
        Line2D([], [], color=HINT, linestyle="--", label="hint past an error"),
    ]
    figure.legend(handles=legend, loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def _busiest(network: Network) -> nx.DiGraph:
    """Grows from the start along the most travelled steps, so that what is drawn hangs together."""
    nodes = network.nodes
    waiting = {node: (False, nodes[node].kind == "start", nodes[node].visits) for node in range(len(nodes))}
    graph = nx.DiGraph()
    while waiting and len(graph) < MOST_STATES:
        graph.add_node(node := max(waiting, key=waiting.__getitem__))
        del waiting[node]
        for successor, _ in nodes[node].successors:
            if successor in waiting:
                # The way to a goal is drawn first.
                onward = node in network.values and successor == POLICIES["classic"](network, node)
                waiting[successor] = True, onward and not _has_goal(network, graph), nodes[successor].visits
    graph.add_edges_from(
        (node, successor, {"count": count})
        for node in list(graph)
        for successor, count in nodes[node].successors
        if successor in graph
    )
    return graph


def _has_goal(network: Network, graph: nx.DiGraph) -> bool:
    return any(network.nodes[node].kind == "goal" for node in graph)


def _places(graph: nx.DiGraph) -> dict[int, Position]:
    """Steps point down unless they go back, and a state lies under those that lead to it."""
    finished = {node: at for at, node in enumerate(nx.dfs_postorder_nodes(graph))}
    onward = nx.subgraph_view(graph, filter_edge=lambda source, target: finished[source] > finished[target])
    places: dict[int, Position] = {}
    for depth, row in enumerate(nx.topological_generations(onward)):
        wishes = sorted((fmean([places[p][0] for p in onward.pred[node]] or [0]), node) for node in row)
        spaced = list(accumulate((wish for wish, _ in wishes), lambda last, wish: max(last + 1, wish)))
        drift = fmean(spaced) - fmean(wish for wish, _ in wishes)
        places |= {node: (x - drift, -depth) for x, (_, node) in zip(spaced, wishes, strict=True)}
    return places


def _box(axes: Axes, network: Network, node: int, place: Position) -> Text:
    state, kind, visits, _ = astuple(network.nodes[node])
    lines = textwrap.wrap(state or "(empty)", 28, max_lines=4, placeholder=" ...", break_on_hyphens=False)
    return axes.text(
        *place,
        "\n".join([*lines, f"V {network.values.get(node, 0):.3g}, seen {visits}"]),
        ha="center",
        va="center",
        fontsize=8,
        parse_math=False,
        bbox={"boxstyle": "round,pad=0.35", "facecolor": FILLS[kind], "edgecolor": "#555555"},
    )


def _bend(start: Position, end: Position, places: Collection[Position]) -> float:
    """The gentlest curve that best clears the other boxes. Steps back always curve, to clear the step out."""
    inches = np.array([COLUMN_INCHES, ROW_INCHES])
    first, last, along = inches * start, inches * end, np.linspace(0, 1, 40)[:, None]
    others = inches * np.array([place for place in places if place not in (start, end)]).reshape(-1, 2)

    def hidden(bend: float) -> float:
        control = (first + last) / 2 + bend * (last - first)[::-1] * (1, -1)
        curve = (1 - along) ** 2 * first + 2 * along * (1 - along) * control + along**2 * last
        return float((0.35 - np.abs(curve[:, None] - others) / inches).min(axis=2).clip(0).sum())

    return min(BENDS if start[1] > end[1] else BENDS[3:], key=hidden)


def _arrow(source: Text, target: Text, bend: float, share: float, hinted: bool) -> FancyArrowPatch:
    return FancyArrowPatch(
        source.get_position(),
        target.get_position(),
        patchA=source.get_bbox_patch(),
        patchB=target.get_bbox_patch(),
        connectionstyle=f"arc3,rad={bend}",
        arrowstyle="-|>",
        mutation_scale=12,
        color=HINT if hinted else STEP,
        linewidth=1 + 2.5 * share,
        linestyle="-" if share else "--",
        zorder=3,
    )
