"""A report's `balance` in words, and where the marks of its charts go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playprobe.errors import some_of

Entry = Mapping[str, Any]

_PLAYERS = {"random": "Random play", "search": "Tree search", "agent": "The agent"}
# Each chart's title, its statistics and their labels.
_CHARTS = {
    "Who wins": {"wins": "Seat {seat}", "draws": "Draws"},
    "Wins after each first action": {"opening_wins": "Seat {seat}: {of}"},
    "Earned in a match": {"earns": "Seat {seat}"},
    "Steps in a match": {"length": "Steps"},
    "Matches in which a task is done": {"task_done": "{of}"},
    "Steps to each task": {"task_steps": "{of}"},
    "Actions picked": {"picks": "{of}"},
}
_MOST_ROWS = 14
_MOST_UNUSED = 8


@dataclass(frozen=True)
class Mark:
    """Places on an axis from 0 to 1."""

    low: float
    value: float
    high: float


@dataclass(frozen=True)
class ChartRow:
    label: str
    old: Mark
    new: Mark
    values: str
    sight: str
    entry: Entry


@dataclass(frozen=True)
class Chart:
    title: str
    rows: list[ChartRow]
    ticks: list[tuple[float, str]]
    left_out: int


@dataclass(frozen=True)
class Section:
    title: str
    remark: str
    charts: list[Chart]


def _amount(value: float, entry: Entry) -> str:
    return f"{100 * value:.1f}%" if entry["is_share"] else f"{value:,.4g}"


def _least_seen(entry: Entry) -> str | None:
    size = entry["could_see"]
    if size is None or (entry["is_share"] and size >= 1):
        return None
    scale, unit = (100, " points") if entry["is_share"] else (1, "")
    return f"{float(f'{scale * size:.2g}'):,g}{unit}"


def _sight(entry: Entry) -> str:
    least = _least_seen(entry)
    return f"a shift of {least} could be seen" if least else "too few matches to see a shift"


def summary_of(balance: Sequence[Entry]) -> list[str]:
    """For each kind of player: who wins, how small a shift could be seen, and what is not used."""
    lines = []
    for own in balance:
        players = f"{_PLAYERS[own['players']]}, {own['matches']:,} matches"
        wins = [each for each in own["statistics"] if each["statistic"] == "wins"]
        heads = wins or [each for each in own["statistics"] if each["statistic"] == "earns"]
        if not any(map(_least_seen, heads)):
            lines.append(f"{players}: too few to see a shift.")
            continue
        verb = "wins" if wins else "earns"
        parts = [
            f"seat {x['seat']} {verb} {_amount(x['new'], x)} (was {_amount(x['old'], x)})"
            for x in heads
        ]
        blindest = max(heads, key=lambda each: each["could_see"] or float("inf"))
        lines.append(f"{players}: {', '.join(parts)}; {_sight(blindest)}.")
        if unused := own["never_used"].get("new"):
            before = set(own["never_used"]["old"])
            named = [name + " (used before)" * (name not in before) for name in unused]
            named.sort(key=lambda name: name in before)
            lines.append(f"{_PLAYERS[own['players']]} never used: {some_of(named, _MOST_UNUSED)}.")
    return lines


def balance_charts(balance: Sequence[Entry]) -> list[Section]:
    sections = []
    for own in balance:
        remark = f"{own['matches']:,} matches of each version."
        if own["practice"]:
            remark += f" Players practised for {own['practice']:,} steps on other seeds."
        if own["simulations"]:
            remark += f" Players looked {own['simulations']:,} matches ahead before each move."
        charts = (_chart(title, labels, own["statistics"]) for title, labels in _CHARTS.items())
        sections.append(Section(_PLAYERS[own["players"]], remark, [*filter(None, charts)]))
    return sections


def _chart(title: str, labels: Mapping[str, str], statistics: Sequence[Entry]) -> Chart | None:
    from matplotlib.ticker import MaxNLocator

    own = [each for each in statistics if each["statistic"] in labels]
    if not any(each["old"] or each["new"] for each in own):
        return None
    first = sorted(own, key=lambda x: (not x["moved"], x["could_see"] or float("inf")))[:_MOST_ROWS]
    shown = [each for each in own if each in first]
    ends = [
        each[role] + way * (each[f"{role}_margin"] or 0)
        for each in shown
        for role in ("old", "new")
        for way in (-1, 1)
    ]
    is_share, may_be_negative = shown[0]["is_share"], "earns" in labels
    low, high = (
        min(*ends, 0) if may_be_negative else 0,
        min(max(ends), 1) if is_share else max(*ends, 0),
    )
    ticks = [*map(float, MaxNLocator(4, steps=[1, 2, 2.5, 5]).tick_values(low, high))]

    def place(value: float) -> float:
        return min(max((value - ticks[0]) / (ticks[-1] - ticks[0]), 0), 1)

    def mark(each: Entry, role: str) -> Mark:
        margin = each[f"{role}_margin"]
        margin = float("inf") if margin is None else margin
        return Mark(place(each[role] - margin), place(each[role]), place(each[role] + margin))

    rows = [
        ChartRow(
            labels[each["statistic"]].format_map(each),
            mark(each, "old"),
            mark(each, "new"),
            f"{_amount(each['old'], each)} → {_amount(each['new'], each)}",
            f"could see {least}" if (least := _least_seen(each)) else "too few matches",
            each,
        )
        for each in shown
    ]
    names = [(place(each), f"{100 * each:g}%" if is_share else f"{each:,g}") for each in ticks]
    return Chart(title, rows, names, len(own) - len(shown))
