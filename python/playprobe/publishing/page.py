"""The HTML report. It is one file with no script, and all that it says of a game is escaped."""

import tokenize
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from playprobe.publishing import drawings
from playprobe.publishing.rows import Row, headline
from playprobe.writing import printable

_MOST_LINES = 500  # Of changed code.


def as_page(template: str, title: str, rows: Sequence[Row], status: int, **parts: Any) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    pages = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["value"] = _value
    shared = {"title": title, "rows": rows, "status": status, "headline": headline(status, rows)}
    return printable(pages.get_template(template).render(shared, drawings=drawings, **parts))


def changed_code(
    folder: Path, changed: Mapping[str, Sequence[int]], missed: Mapping[str, Sequence[int]]
) -> dict[str, list[tuple[int, str, bool]]]:
    """For each file, its changed lines: the number, the text, and whether play got there."""
    files, room = {}, _MOST_LINES
    for file in sorted(changed, key=lambda name: name not in missed):
        text: list[str] = []
        with suppress(OSError, ValueError, SyntaxError), tokenize.open(folder / file) as source:
            text = source.readlines()
        unreached = set(missed.get(file, ()))
        kept = sorted(sorted(changed[file], key=lambda number: number not in unreached)[:room])
        room -= len(kept)
        if kept:
            files[file] = [(n, "".join(text[n - 1 : n])[:200], n not in unreached) for n in kept]
    return files


def _value(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.7g}"
    return f"{value:,}" if isinstance(value, int) else str(value)[:200]
