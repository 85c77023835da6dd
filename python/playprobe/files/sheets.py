"""Writes CSV in which text stays text."""

import csv
import io
from collections.abc import Iterable


def as_csv(header: list[str], rows: Iterable[list[object]]) -> str:
    text = io.StringIO(newline="")
    csv.writer(text).writerows([header, *(map(_cell, row) for row in rows)])
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # Or a spreadsheet would run it as a formula.
    return round(value, 3) if isinstance(value, float) else value
