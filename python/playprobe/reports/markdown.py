"""A summary that fits a pull request's comment."""

import re
from collections.abc import Sequence

from playprobe.files.writing import printable
from playprobe.reports.ledger import QUIET, STATUSES, EditEntry, locations, tally
from playprobe.reports.rows import Row, folded, headline

_MOST_CHARACTERS = 60_000  # GitHub takes 65,536.
_MOST_ROWS = 60
_MOST_NOTICES = 10
_MOST_LOCATIONS = 20  # For each status that gets no rows.
_MOST_MASKS = 100
_LONGEST_TEXT = 240
_MARKS = {"failed": "❌", "passed": "✅", "skipped": "⚪"}


def as_markdown(
    title: str,
    rows: Sequence[Row],
    status: int,
    notices: Sequence[str],
    edits: Sequence[EditEntry] = (),
    masks: Sequence[str] = (),
) -> str:
    head = [f"### playprobe: {headline(status, rows, edits).lower()}", "", _literal(title), ""]
    head += [tally(edits), ""] * bool(edits)
    foot = [*_quiet_edits(edits), *_listed("Masked, so not compared", masks, _MOST_MASKS)]
    foot += [f"- {_literal(each)}" for each in notices[:_MOST_NOTICES]]
    room = _MOST_CHARACTERS - len("\n".join(head + foot))
    table, rows = [], folded(rows)
    for row in [row for row in rows if row.label != "scenario passed"][:_MOST_ROWS]:
        line = _line(row)
        if (room := room - len(line) - 1) < 0:
            break
        table.append(line)
    if table:
        head += ["| | Result | What | Id | Steps |", "|---|---|---|---|--:|", *table, ""]
    if hidden := len(rows) - len(table):
        head += [f"The report has {hidden:,} more.", ""]
    return "\n".join(head + foot).rstrip() + "\n"


def _line(row: Row) -> str:
    text = f"{row.text} ({row.detail})" if row.label == "contradicted" else row.text
    what = " ".join(map(_literal, filter(None, [row.location, text])))
    what += "".join(f" · {remark.lead}: {_literal(remark.text)}" for remark in row.short_remarks)
    what = what.replace("|", r"\|")
    steps = "" if row.steps is None else f"{row.steps:,}"
    return f"| {_MARKS[row.outcome]} | {row.label} | {what} | {row.id} | {steps} |"


def _quiet_edits(edits: Sequence[EditEntry]) -> list[str]:
    lines = []
    for status in QUIET:
        label = STATUSES[status].label.capitalize()
        lines += _listed(label, locations(edits, status), _MOST_LOCATIONS)
    return lines


def _listed(label: str, names: Sequence[str], most: int) -> list[str]:
    more = f" and {len(names) - most:,} more in the report" * (len(names) > most)
    return [f"{label}: {', '.join(map(_literal, names[:most]))}{more}", ""] if names else []


def _literal(text: str) -> str:
    """A code span, the one place where a forge makes no link, mention or emoji of text."""
    text = " ".join(printable(text).split())
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"
