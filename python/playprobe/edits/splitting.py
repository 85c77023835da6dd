"""Splits the difference between two folders into edits, and says what undoing some leaves."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from playprobe.edits.changes import Change, Pair, Side, compare
from playprobe.edits.describing import Describer, short_id
from playprobe.edits.edit import Edit
from playprobe.edits.files import Folder, is_play
from playprobe.edits.joining import join
from playprobe.edits.parsing import parse
from playprobe.edits.renames import Rename, find_renames, renamed, tokens_of
from playprobe.edits.rendering import render
from playprobe.edits.tree import Source

# Sizes and not seconds, so that no result depends on the clock.
MAX_CHANGES_IN_FILE = 2000
MAX_PARSED_BYTES = 16 << 20


@dataclass
class _File:
    changes: list[Change]
    pair: Pair | None = None  # None if the file is one change.
    renames: dict[Rename, bool] = field(default_factory=dict)


class Split:
    """The edits between two folders. Files for which `skip` is true are none."""

    def __init__(self, old: Path, new: Path, skip: Callable[[str], bool] = lambda _: False) -> None:
        self.notices: list[str] = []
        self._old, self._new = self.folders = Folder(old), Folder(new)
        self._parsed = 0
        self._unsplit: list[str] = []
        names = sorted(self._old.files | self._new.files)
        differing = [n for n in names if not skip(n) and not self._old.has_same(n, self._new)]
        self._files = {name: self._compare(name) for name in differing}
        self._set_renames_aside()
        if self._unsplit:
            self.notices.append(
                f"{len(self._unsplit)} changed file(s), such as {self._unsplit[0]}, are too large "
                "to split or do not parse. Each counts as one edit."
            )

        changes = [change for file in self._files.values() for change in file.changes]
        describer = Describer(self._old, self._new)
        described = [(describer.edit(b), b) for b in join(changes, self._old, self._new)]
        described.sort(key=lambda each: (each[0].file, each[0].line))
        self._bundles = [bundle for _, bundle in described]
        self.edits = with_unique_ids([edit for edit, _ in described])

    def contents(self, undone: Collection[int]) -> dict[str, bytes | Path | None]:
        """The files that then differ from the new version's: as text, an old file, or absent."""
        undone = set(undone)
        changes: set[Change] = set()
        still_needed: set[Change] = set()
        for at, bundle in enumerate(self._bundles):
            if at in undone:
                changes.update(bundle.own, bundle.added, bundle.removed)
            else:
                still_needed.update(bundle.added)
        changes -= still_needed
        return {name: self._content(name, changes) for name in {each.file for each in changes}}

    def _content(self, name: str, undone: set[Change]) -> bytes | Path | None:
        file = self._files[name]
        if not file.pair or undone.issuperset(file.changes):
            return self._old.root / name if name in self._old.files else None
        content = render(file.pair, undone)
        renames = [each for each in file.changes if each.kind == "rename" and each in undone]
        if renames and (source := parse(name, content)):
            content = renamed(source, {(c.scope, c.names[1]): c.names[0] for c in renames})
        has_returns = b"\r\n" in (self._new.read(name) or b"")
        return content.replace(b"\n", b"\r\n") if has_returns else content

    def _compare(self, name: str) -> _File:
        whole = _File([Change(name, "file")])
        before, after = self._old.read(name), self._new.read(name)
        if before is None or after is None:
            return whole
        if before.replace(b"\r\n", b"\n") == after.replace(b"\r\n", b"\n"):
            return _File([])
        if not is_play(name):
            return whole
        self._parsed += len(after)
        if self._parsed <= MAX_PARSED_BYTES:
            old, new = self._old.source(name), self._new.source(name)
            if old and new:
                if old.texts == new.texts:
                    return _File([])
                pair, changes = compare(old, new)
                if pair and len(changes) <= MAX_CHANGES_IN_FILE:
                    renames = {} if new.language.is_data else find_renames(old, new, changes)
                    return _File(changes, pair, renames)
                if not pair:
                    return whole
        self._unsplit.append(name)
        return whole

    def _set_renames_aside(self) -> None:
        """Gives the old files the new names, so that what still differs is another edit."""
        found = (each for file in self._files.values() for each in file.renames.items())
        declared = {rename for rename, is_declared in found if is_declared}
        for name, file in self._files.items():
            renames = [rename for rename in file.renames if rename in declared]
            if not renames or not file.pair:
                continue
            old, new = file.pair.old.source, file.pair.new.source
            as_new = parse(name, renamed(old, {(r.scope, r.old): r.new for r in renames}))
            pair, changes = compare(as_new, new) if as_new else (None, [])
            if pair:
                for scope, before, after in renames:
                    sides = _mentions(old, scope, before), _mentions(new, scope, after)
                    changes.append(Change(name, "rename", *sides, (before, after), scope))
                file.pair, file.changes = pair, changes


def _mentions(source: Source, scope: str, name: str) -> Side:
    tokens = tokens_of(source, scope, name)
    spans = [(source.starts[token], source.starts[token] + 1) for token in tokens]
    return Side(source, [source.owners[tokens[0]]], tokens, spans)


def with_unique_ids(edits: list[Edit]) -> list[Edit]:
    """Equal edits in one place are told apart by the conditions around them, and then by order."""
    counts: dict[str, int] = {}
    for edit in edits:
        counts[edit.id] = counts.get(edit.id, 0) + 1
    taken = {each for each, count in counts.items() if count == 1}
    repeats: dict[object, int] = {}
    unique = []
    for edit in edits:
        if counts[edit.id] > 1:
            key, name = (edit.id, edit.context), ""
            while not name or name in taken:
                repeats[key] = repeats.get(key, 0) + 1
                name = short_id(key, repeats[key])
            taken.add(name)
            edit = replace(edit, id=name)
        unique.append(edit)
    return unique
