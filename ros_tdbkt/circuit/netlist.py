"""Which snaps are joined, and which parts lie on a path between two nets."""

from collections.abc import Collection, Iterable, Sequence

from ros_tdbkt.circuit.board import POSITIONS, Part

Edge = tuple[str, str]


def nets(conductors: Iterable[Part]) -> dict[str, str]:
    """For each peg, one name shared by all the pegs that the conductors join to it."""
    net = {peg: peg for peg in POSITIONS}
    members: dict[str, list[str]] = {}
    for first, *others in (conductor.pegs for conductor in conductors):
        for name in {net[peg] for peg in others} - {net[first]}:
            moved = members.pop(name, [name])
            members.setdefault(net[first], [net[first]]).extend(moved)
            net.update(dict.fromkeys(moved, net[first]))
    return net


def reachable(edges: Sequence[Edge], start: str, avoid: Collection[str] = ()) -> set[str]:
    found, frontier = set(), {start}
    while frontier := frontier.difference(avoid):
        found |= frontier
        frontier = {net for edge in edges if not frontier.isdisjoint(edge) for net in edge} - found
    return found


def on_path(edges: Sequence[Edge], edge: Edge, start: str, end: str) -> bool:
    """Whether some path from `start` to `end` takes `edge` and visits no net twice.

    By Menger's theorem it does unless losing one net cuts the edge off from both.
    """
    if start == end or edge[0] == edge[1] or not {start, end} <= (joined := reachable(edges, edge[0])):
        return False
    return all(any({start, end} & reachable(edges, side, avoid={lost}) for side in edge) for lost in joined)
