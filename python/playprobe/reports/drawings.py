"""Where the marks of the page's two kinds of drawing go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

CHART_WIDTH, CHART_HEIGHT = 420, 140
NODE_WIDTH, NODE_HEIGHT = 190, 24
_COLUMN, _ROW = 250, 32


@dataclass(frozen=True)
class Chart:
    measure: str
    steps: int
    most: int
    path: str  # An SVG path that rises in stairs.


def coverage_charts(timeline: Sequence[Mapping[str, int]], steps: int) -> list[Chart]:
    charts = []
    steps = max([steps, 1, *(point["steps"] for point in timeline)])
    for measure in ("functions", "lines"):
        if most := max((point[measure] for point in timeline), default=0):
            stairs = "".join(
                f"H{CHART_WIDTH * point['steps'] / steps:.1f}"
                f"V{CHART_HEIGHT * (1 - point[measure] / most):.1f}"
                for point in timeline
            )
            charts.append(Chart(measure, steps, most, f"M0 {CHART_HEIGHT}{stairs}H{CHART_WIDTH}"))
    return charts


@dataclass(frozen=True)
class DrawnNode:
    name: str
    kind: str
    path: str
    x: int
    y: int
    parent: "DrawnNode | None"


@dataclass(frozen=True)
class Tree:
    nodes: list[DrawnNode]
    width: int
    height: int


def impact_tree(impact: Sequence[Mapping[str, Any]]) -> Tree:
    """A column for each hop. Each node stands beside the first of those that it leads to."""
    children: dict[str, list[Mapping[str, Any]]] = {}
    for each in impact:
        children.setdefault(each["origin"], []).append(each)
    nodes: list[DrawnNode] = []
    rows = 0

    def place(name: str, kind: str, path: str, hops: int, parent: DrawnNode | None) -> None:
        nonlocal rows
        nodes.append(node := DrawnNode(name, kind, path, hops * _COLUMN, rows * _ROW, parent))
        own = [each for each in children.get(name, ()) if each["hops"] == hops + 1]
        children[name] = [each for each in children.get(name, ()) if each not in own]
        for each in own:
            place(each["name"], each["kind"], each["path"], hops + 1, node)
        rows += not own

    for root in dict.fromkeys(each["origin"] for each in impact if each["hops"] == 1):
        place(root, "named", root, 0, None)
    return Tree(nodes, max((node.x for node in nodes), default=0) + NODE_WIDTH, rows * _ROW)
