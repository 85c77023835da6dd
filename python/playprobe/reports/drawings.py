"""Where the marks of the pages' drawings go."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

CHART_WIDTH, CHART_HEIGHT = 420, 140
NODE_WIDTH, NODE_HEIGHT = 190, 24
MOST_PLACES = 300
_COLUMN, _ROW, _BEND = 250, 32, 30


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


@dataclass(frozen=True)
class StoryDrawing:
    places: list[tuple[Mapping[str, Any], int, int]]
    links: list[tuple[str, bool]]  # An SVG path, and whether play took it.
    width: int
    height: int


def story_map(
    places: Sequence[Mapping[str, Any]], links: Sequence[Mapping[str, Any]]
) -> StoryDrawing:
    """A column for each step from the first place. What nothing leads to starts at the left."""
    by_name = {place["name"]: place for place in places[:MOST_PLACES]}
    links = [link for link in links if link["from"] in by_name and link["to"] in by_name]
    columns: dict[str, int] = {}
    for root in by_name:
        wave, column = [root], 0
        while wave := [name for name in dict.fromkeys(wave) if name not in columns]:
            columns |= dict.fromkeys(wave, column)
            wave = [link["to"] for name in wave for link in links if link["from"] == name]
            column += 1
    filled: Counter[int] = Counter()
    corners = {}
    for name, column in columns.items():
        corners[name] = column * _COLUMN, filled[column] * _ROW
        filled[column] += 1
    paths = []
    for link in links:
        (x, y), (to_x, to_y) = sorted((corners[link["from"]], corners[link["to"]]))
        x, y, to_y = x + NODE_WIDTH, y + NODE_HEIGHT // 2, to_y + NODE_HEIGHT // 2
        end, bend = (to_x, to_x - _BEND) if to_x > x else (x, x + _BEND)
        paths.append((f"M{x} {y}C{x + _BEND} {y} {bend} {to_y} {end} {to_y}", link["taken"]))
    drawn = [(by_name[name], *corner) for name, corner in corners.items()]
    return StoryDrawing(drawn, paths, len(filled) * _COLUMN, max(filled.values(), default=0) * _ROW)
