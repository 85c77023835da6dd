"""Reads text that has no grammar here, such as CSV, INI or a map, with a unit for each line."""

import re
from pathlib import PurePosixPath

from playprobe.edits.languages import ROWS
from playprobe.edits.tree import Group, Source, TokenKind, Unit

_SETTINGS = (".ini", ".cfg", ".conf", ".properties", ".tres", ".tscn", ".godot", ".env")
INK = ".ink"
_TABLES = (".csv", ".tsv")
_TOKEN = re.compile(
    r"(?P<number>(?<!\w)\d+(?:\.\d+)?(?!\w))|(?P<name>\w+)|(?P<sign>\s+|.)", re.DOTALL
)
_KNOT = re.compile(r"==+\s*(?:function\s+)?(\w+)")
_SECTION = re.compile(r"\[(.*)\]$")
_SETTING = re.compile(r"([^=:]+?)\s*[=:]\s*(.*)")


def parse_rows(file: str, content: bytes) -> Source:
    """Only in settings and ink are spaces and comments surely idle: in a map, `#` is a wall."""
    suffix = PurePosixPath(file).suffix.lower()
    source = Source(file, ROWS, content)
    root = source.root = Unit(source, "file", None, 0, 0, end=len(content))
    group = Group(root, "file", "block", 0, 0)
    root.groups.append(group)
    section, start = "", 0
    for line in content.removesuffix(b"\n").split(b"\n") if content else ():
        unit = Unit(source, "row", group, start, len(source.texts), end=start + len(line))
        start = group.end = unit.end
        start += 1
        text = line.decode(errors="surrogateescape")
        if suffix in _SETTINGS:
            text = text.strip()
            if text[:1] in "#;":
                unit.role = "filler"
                group.fillers.append(unit)
                continue
            if found := _SECTION.match(text):
                unit.kind = "section"
                unit.name = section = found[1]
            elif found := _SETTING.match(text):
                unit.name, text = f"{section}.{found[1]}".lstrip("."), f"{found[1]}={found[2]}"
        elif suffix == INK:
            text = text.strip().removeprefix("\ufeff")
            if not text or text.startswith(("//", "TODO:")):
                unit.role = "filler"
                group.fillers.append(unit)
                continue
            if found := _KNOT.match(text):
                section = found[1]
            unit.name = section
        elif suffix in _TABLES:
            unit.name = re.split("[,;\t]", text)[0].strip('" ')
        for token in _TOKEN.finditer(text):
            _add(unit, token[0], token.lastgroup)  # type: ignore[arg-type]
        _add(unit, "\n", "mark")
        unit.last, unit.index = len(source.texts), len(group.units)
        group.units.append(unit)
    group.inside = (0, group.end)
    root.last = group.last = len(source.texts)
    return source


def _add(unit: Unit, text: str, kind: TokenKind) -> None:
    source = unit.source
    source.texts.append(text)
    source.kinds.append(kind)
    source.starts.append(unit.start)
    source.owners.append(unit)
