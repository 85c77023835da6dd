"""A file as tokens, and as a tree of the parts that can be added, removed or replaced alone."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from playprobe.edits.languages import Language

TokenKind = Literal["name", "string", "number", "sign", "mark"]  # A mark opens or ends a group.
Style = Literal["block", "branches", "table", "arguments", "imports"]
Span = tuple[int, int]


@dataclass(eq=False)
class Source:
    """Tokens leave out layout and comments. A string's token is `"` and then its value."""

    file: str
    language: Language
    content: bytes
    texts: list[str] = field(default_factory=list)
    kinds: list[TokenKind] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    owners: list[Unit] = field(default_factory=list)
    verbatim: list[Span] = field(default_factory=list)  # Strings that indenting would change.
    root: Unit = field(init=False)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.content))]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self.names_in(range(len(self.texts))))

    @cached_property
    def mentions(self) -> dict[str, list[int]]:
        """The tokens of each name and string."""
        found: dict[str, list[int]] = {}
        for token, kind in enumerate(self.kinds):
            if kind == "name" or kind == "string":
                found.setdefault(self.texts[token], []).append(token)
        return found

    @cached_property
    def imported(self) -> frozenset[str]:
        """Every token of its imports."""
        pairs = zip(self.texts, self.owners, strict=True)
        return frozenset(text for text, unit in pairs if unit.role == "import")

    def names_in(self, tokens: Iterable[int]) -> list[str]:
        return [self.texts[token] for token in tokens if self.kinds[token] == "name"]

    def words_in(self, tokens: Iterable[int]) -> list[str]:
        wanted = (token for token in tokens if self.kinds[token] in ("name", "string"))
        return [word for token in wanted if (word := self.texts[token].removeprefix('"'))]

    def line(self, byte: int) -> int:
        return bisect_right(self._line_starts, byte)

    def unit_at(self, line: int) -> Unit | None:
        """That of the first word on a line."""
        start = self._line_starts[min(line, len(self._line_starts)) - 1]
        for token in range(bisect_left(self.starts, start), len(self.starts)):
            if self.kinds[token] != "mark":
                return self.owners[token] if self.line(self.starts[token]) == line else None
        return None

    def lines(self, span: Span) -> range:
        return range(self.line(span[0]), self.line(max(span[0], span[1] - 1)) + 1)

    def before(self, byte: int) -> bytes:
        """What precedes it on its line."""
        return self.content[self._line_starts[self.line(byte) - 1] : byte]


@dataclass(eq=False, repr=False)
class Unit:
    """A statement, a branch of an `if`, an entry or a row. It has tokens `first` to `last - 1`."""

    source: Source
    kind: str
    group: Group | None
    start: int
    first: int
    end: int = 0
    last: int = 0
    index: int = 0  # Among the group's units.
    groups: list[Group] = field(default_factory=list)
    name: str = ""  # Of a function, a class, an entry, or a variable outside functions.
    role: Literal["", "function", "class", "import", "else", "filler"] = ""
    in_function: bool = False

    @cached_property
    def key(self) -> str:
        return "\0".join(self.source.texts[self.first : self.last])

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        kinds, texts = self.source.kinds, self.source.texts
        return frozenset(texts[at] for at in range(self.first, self.last) if kinds[at] != "mark")

    @property
    def is_entry(self) -> bool:
        if self.group is None:
            return False
        return self.source.language.is_data or self.group.style in ("table", "arguments")

    @property
    def blocks(self) -> list[Group]:
        return [group for group in self.groups if group.style in ("block", "branches")]

    @property
    def statement(self) -> Unit:
        """Itself, or the statement that it is an entry of."""
        return next(u for u in self.lineage() if not u.is_entry or u.role == "function")

    @cached_property
    def scope(self) -> str:
        """The place of the outermost function around it, or "" outside functions."""
        outer = self.group.owner.scope if self.group else ""
        return outer or ((self.place or "function") if self.role == "function" else "")

    @cached_property
    def place(self) -> str:
        outer = self.group.owner.place if self.group else ""
        is_row = self.is_entry and not self.name and bool(self.groups) and not self.in_function
        own = str(self.index) if is_row and self.role != "function" else self.name
        is_left_out = self.role in ("else", "import") or (self.in_function and self.is_entry)
        return outer if is_left_out or not own else f"{outer}.{own}".removeprefix(".")

    @property
    def head(self) -> range:
        """Its tokens up to its first block. For an `if`, those of its first branch."""
        blocks = self.blocks
        if blocks and blocks[0].style == "branches":
            return blocks[0].units[0].head
        return range(self.first, blocks[0].first if blocks else self.last)

    @property
    def head_span(self) -> Span:
        blocks = self.blocks
        if blocks and blocks[0].style == "branches":
            return blocks[0].units[0].head_span
        return self.start, blocks[0].start if blocks else self.end

    @property
    def indent(self) -> bytes:
        before = self.source.before(self.start)
        if self.source.language.is_data:
            return b" " * len(before)  # In YAML, a mapping may start after a dash.
        return before[: len(before) - len(before.lstrip())]

    def lineage(self) -> Iterator[Unit]:
        """Itself, and then each unit around it."""
        unit = self
        yield unit
        while unit.group:
            unit = unit.group.owner
            yield unit

    def descendants(self) -> Iterator[Unit]:
        """Itself, and every unit inside it."""
        yield self
        for group in self.groups:
            for unit in group.units:
                yield from unit.descendants()


@dataclass(eq=False, repr=False)
class Group:
    """A run of units. Its span takes in its brackets, or the layout before its first unit."""

    owner: Unit
    kind: str
    style: Style
    start: int
    first: int
    end: int = 0
    last: int = 0
    inside: Span = (0, 0)  # From its first unit to its last, with any comma after that.
    units: list[Unit] = field(default_factory=list)
    fillers: list[Unit] = field(default_factory=list)  # Docstrings and `pass`: never edits.
