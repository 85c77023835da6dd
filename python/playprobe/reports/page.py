"""The HTML report. It is one file with no script, and all that it says of a game is escaped."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playprobe.files.writing import printable
from playprobe.reports import drawings
from playprobe.reports.ledger import EditEntry
from playprobe.reports.repeats import runs_of
from playprobe.reports.rows import Row, headline


def as_page(
    template: str,
    title: str,
    rows: Sequence[Row],
    status: int,
    edits: Sequence[EditEntry] = (),
    **parts: Any,
) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(value=_value, runs=runs_of)
    shared = {"title": title, "rows": rows, "status": status}
    shared["headline"] = headline(status, rows, edits)
    return printable(pages.get_template(template).render(shared, drawings=drawings, **parts))


def _value(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return f"{value:,}" if isinstance(value, int) else str(value)[:200]
