"""Writes a file as it would be with some of its changes undone."""

import itertools
import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from playprobe.edits.changes import Change, Moved, Pair, Slot
from playprobe.edits.languages import FUTURE, GDSCRIPT, YAML
from playprobe.edits.tree import Group, Source, Unit

_BRANCH_WORD = re.compile(rb"else\s+if\b|elseif\b|elif\b|if\b")


class _Item(NamedTuple):
    text: bytes
    unit: Unit  # Of the new version, unless it was brought back.


def render(pair: Pair, undone: Container[Change]) -> bytes:
    """What is not undone keeps the new version's layout and comments."""
    is_old = pair.header is not None and pair.header in undone
    unit = pair.old if is_old else pair.new
    indent = pair.new.indent
    out, at = [], unit.start
    for old, new, slots in pair.groups:
        group = old if is_old else new
        out += [_cut(unit, at, group.start, indent), _render_group(new, slots, undone)]
        at = group.end
    return b"".join([*out, _cut(unit, at, unit.end, indent)])


def _cut(unit: Unit, start: int, end: int, indent: bytes) -> bytes:
    """Part of a unit, indented as if the unit began at `indent`."""
    source, own = unit.source, unit.indent
    if own == indent or not source.language.is_indented:
        return source.content[start:end]
    out = []
    for low, high in source.verbatim:
        if start <= low < end:
            out += [_indented(source, start, low, own, indent), source.content[low:high]]
            start = high
    return b"".join([*out, _indented(source, start, end, own, indent)])


def _indented(source: Source, start: int, end: int, own: bytes, indent: bytes) -> bytes:
    return source.content[start:end].replace(b"\n" + own, b"\n" + indent)


def _items(slots: Sequence[Slot], undone: Container[Change], indent: bytes) -> Iterator[_Item]:
    for slot in slots:
        for held in slot.old if slot.change and slot.change in undone else slot.new:
            if isinstance(held, Moved):
                yield from _items([held.inner], undone, indent)
            elif isinstance(held, Pair):
                yield _Item(render(held, undone), held.new)
            else:
                yield _Item(_cut(held, held.start, held.end, indent), held)


def _render_group(group: Group, slots: Sequence[Slot], undone: Container[Change]) -> bytes:
    source = group.owner.source
    language, content = source.language, source.content
    own = sorted([*group.units, *group.fillers], key=lambda unit: unit.start)
    lead, tail = content[group.start : group.inside[0]], content[group.inside[1] : group.end]
    indent = own[0].indent if own else b""
    is_block = group.style in ("block", "branches")
    is_inline = language.is_indented and not language.is_data and group.style == "block"
    is_inline = is_inline and group.kind != "file" and b"\n" not in lead
    if is_inline:  # As in `if hurt: flee()`, which has no room for more.
        indent = group.owner.indent + (b"\t" if language is GDSCRIPT else b"    ")
        lead = b"\n" + indent

    items = _with_fillers(list(_items(slots, undone, indent)), group)
    if group.kind == "file" and any(item.unit.kind == FUTURE for item in items):
        docstring = own[0] if own and own[0].role == "filler" else None
        items.sort(key=lambda item: (item.unit is not docstring, item.unit.kind != FUTURE))
    if group.style == "branches":
        items = _as_branches(items, language.elif_word.encode())
    if not items and is_block and language.is_indented:
        if language is YAML:
            return b" {}" if group.kind == "block_mapping" else b" []"
        return lead + b"pass" + tail

    # What stood before each unit, such as a comment, stays with it.
    gaps = {b: content[a.end : b.start] for a, b in itertools.pairwise(own)}
    usual = b"\n" + indent if is_block else b", "
    out = []
    for at, item in enumerate(items):
        if at:
            gap = gaps.get(item.unit, usual)
            out.append(usual if is_inline or (is_block and b"\n" not in gap) else gap)
        out.append(item.text)
    if group.kind == "tuple" and len(items) == 1:
        out.append(b",")
    if is_block and not language.is_indented and [item.unit for item in items] != own:
        # A directive or a comment needs its line to itself.
        if group.kind == "bare":
            return b" {\n" + b"".join(out) + b"\n}"
        if not own:
            return lead + (b"\n" if group.start else b"") + b"".join(out) + b"\n" + tail
    return lead + b"".join(out) + tail


def _with_fillers(items: list[_Item], group: Group) -> list[_Item]:
    """A docstring stays first. Others stay before the unit that they preceded."""
    if not group.fillers:
        return items
    source = group.owner.source
    waiting = group.fillers[::-1]
    first = group.units[0].start if group.units else len(source.content)
    merged = []
    for item in [*items, None]:
        limit = len(source.content) + 1
        if item:
            limit = item.unit.start if item.unit.source is source else first
        while waiting and waiting[-1].start < limit:
            filler = waiting.pop()
            merged.append(_Item(source.content[filler.start : filler.end], filler))
        merged += [item] if item else []
    return merged


def _as_branches(items: list[_Item], elif_word: bytes) -> list[_Item]:
    items = sorted(items, key=lambda item: item.unit.role == "else")
    for at, (text, unit) in enumerate(items):
        if found := _BRANCH_WORD.match(text) if unit.role != "else" else None:
            items[at] = _Item((elif_word if at else b"if") + text[found.end() :], unit)
    return items
