"""A summary that fits a pull request's comment."""

import re
from collections.abc import Sequence

from playprobe.publishing.rows import Row, headline
from playprobe.writing import printable

# GitHub takes 65,536 characters.
_MOST_ROWS = 60
_MOST_NOTICES = 10
_LONGEST_TEXT = 240
_MARKS = {"failed": "❌", "passed": "✅", "skipped": "⚪"}


def as_markdown(title: str, rows: Sequence[Row], status: int, notices: Sequence[str]) -> str:
    lines = [f"### playprobe: {headline(status, rows).lower()}", "", _literal(title), ""]
    shown = [row for row in rows if row.label not in ("declared", "scenario passed")]
    if shown:
        lines += ["| | Result | What | Id | Steps |", "|---|---|---|---|--:|"]
        lines += [*map(_line, shown[:_MOST_ROWS]), ""]
    if hidden := len(rows) - len(shown[:_MOST_ROWS]):
        lines += [f"The report has {hidden:,} more.", ""]
    lines += [f"- {_literal(notice)}" for notice in notices[:_MOST_NOTICES]]
    return "\n".join(lines).rstrip() + "\n"


def _line(row: Row) -> str:
    text = f"{row.text} ({row.detail})" if row.label == "contradicted" else row.text
    what = _literal(text).replace("|", r"\|")
    steps = "" if row.steps is None else f"{row.steps:,}"
    return f"| {_MARKS[row.outcome]} | {row.label} | {what} | {row.id} | {steps} |"


def _literal(text: str) -> str:
    """A code span, the one place where a forge makes no link, mention or emoji of text."""
    text = " ".join(printable(text).split())
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"
