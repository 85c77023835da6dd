"""Turns a bundle of changes into an edit: its id, its words and its line for people."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path, PurePosixPath

from playprobe.edits.changes import Change, Side
from playprobe.edits.edit import Edit, Lines, Piece
from playprobe.edits.files import WORD, Folder, is_code, is_play
from playprobe.edits.joining import Bundle
from playprobe.edits.run_lines import Line, RunLines
from playprobe.edits.tree import Unit

_SHOWN = 60
_MAX_TOKENS = 600
_MAX_WORDS = 200


def short_id(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:6]


def by_file(lines: Iterable[Line]) -> Lines:
    found: dict[str, set[int]] = {}
    for file, line in lines:
        found.setdefault(file, set()).add(line)
    return {file: frozenset(found[file]) for file in sorted(found)}


class Describer:
    def __init__(self, old: Folder, new: Folder) -> None:
        self._old, self._new = old, new
        self._reach = RunLines(old), RunLines(new)
        self._lines: dict[tuple[Folder, str], list[str]] = {}
        self._pieces: dict[Change, list[Piece]] = {}

    def edit(self, bundle: Bundle) -> Edit:
        main = max(bundle.own, key=_weight)
        changes = [
            main,
            *(c for c in (*bundle.own, *bundle.added, *bundle.removed) if c is not main),
        ]
        runs, old_runs, near = set[Line](), set[Line](), set[Line]()
        for change in bundle.own if is_play(main.file) else ():
            old_runs |= self._reached(change, is_old=True)[0]
            found = self._reached(change, is_old=False)
            runs, near = runs | found[0], near | found[1]
        words: list[str] = []
        old_numbers: list[float] = []
        new_numbers: list[float] = []
        for change in changes:
            if change.old and change.new and change.kind != "order":
                gone, come = _differing(change.old, change.new)
                old_numbers += _numbers(change.old, gone)
                new_numbers += _numbers(change.new, come)
                words += [*change.new.source.words_in(come), *change.old.source.words_in(gone)]
                words += [*_statement_words(change.new), *_statement_words(change.old)]
        # A number that only moved into a constant has not changed.
        for number in list(old_numbers) if len(changes) > 1 else ():
            if number in new_numbers:
                old_numbers.remove(number)
                new_numbers.remove(number)
        place = _place(main)
        names = place.split(".") if main.new else WORD.findall(PurePosixPath(main.file).stem)
        pieces = [piece for change in changes for piece in self._pieces_of(change)]
        is_binary = main.kind == "file" and not (pieces[0].old or pieces[0].new)
        is_whole = main.kind == "file" and main.file in self._old.files & self._new.files
        return Edit(
            id=short_id(sorted({self._identity(c) for c in changes if c is main or _weight(c)[1]})),
            file=main.file,
            line=pieces[0].line,
            place=place,
            text=self._text(main, bundle),
            pieces=tuple(dict.fromkeys(pieces)),
            runs=by_file(runs),
            old_runs=by_file(old_runs),
            near=by_file(near - runs),
            words=_distinct([*_distinct(words)[:_MAX_WORDS], *names]),
            context=_context(main),
            old_numbers=tuple(old_numbers),
            new_numbers=tuple(new_numbers),
            opaque=is_play(main.file) and is_whole and (is_binary or is_code(main.file)),
            is_play=any(is_play(change.file) for change in bundle.own),
        )

    def _reached(self, change: Change, *, is_old: bool) -> tuple[set[Line], set[Line]]:
        reach = self._reach[not is_old]
        if not change.old or not change.new:
            return reach.of_file(change.file)
        side, other = (change.old, change.new) if is_old else (change.new, change.old)
        if change.kind == "rename":
            return reach.of_rename(side)
        return reach.of_side(side, other, is_header=change.kind == "header")

    def _identity(self, change: Change) -> str:
        if not change.old or not change.new:
            paths = (folder.root / change.file for folder in (self._old, self._new))
            contents = (_content(path) for path in paths)
            return repr((change.file, *(hashlib.sha256(each).digest() for each in contents)))
        if change.kind == "rename":
            return repr((change.scope, change.names))
        # A row's number is like a line's.
        place = re.sub(r"\.\d+\b", "", _place(change))
        texts = (change.old.texts, change.new.texts) if change.kind != "order" else ()
        return repr((change.file, change.kind, place, texts))

    def _whole_lines(self, folder: Folder, file: str, lines: range) -> str:
        if (folder, file) not in self._lines:
            self._lines[folder, file] = folder.text(file).split("\n")
        return "\n".join(self._lines[folder, file][lines.start - 1 : lines.stop - 1])

    def _pieces_of(self, change: Change) -> list[Piece]:
        if change not in self._pieces:
            self._pieces[change] = self._cut_pieces(change)
        return self._pieces[change]

    def _cut_pieces(self, change: Change) -> list[Piece]:
        file, old, new = change.file, change.old, change.new
        if not old or not new:
            texts = (folder.text(file).removesuffix("\n") for folder in (self._old, self._new))
            return [Piece(file, 1, 1, *texts)]
        befores, afters = ([side.source.lines(span) for span in side.spans] for side in (old, new))
        if change.kind == "rename":
            befores, afters = list(dict.fromkeys(befores)), list(dict.fromkeys(afters))
        pieces = []
        for at in range(max(len(befores), len(afters))):
            before = befores[at] if at < len(befores) else range(old.line, old.line)
            after = afters[at] if at < len(afters) else range(new.line, new.line)
            if change.kind in ("units", "header") and before and after:
                before, after = self._narrowed(file, before, after)
            texts = (
                self._whole_lines(f, file, r) for f, r in ((self._old, before), (self._new, after))
            )
            pieces.append(Piece(file, after.start, before.start, *texts))
        return pieces

    def _narrowed(self, file: str, before: range, after: range) -> tuple[range, range]:
        """Leaves out the lines at either end that are the same."""
        for end, rest in ((slice(1), slice(1, None)), (slice(-1, None), slice(-1))):
            while min(len(before), len(after)) > 1 and self._whole_lines(
                self._old, file, before[end]
            ) == self._whole_lines(self._new, file, after[end]):
                before, after = before[rest], after[rest]
        return before, after

    def _text(self, main: Change, bundle: Bundle) -> str:
        old, new = main.old, main.new
        if not old or not new:
            is_in = main.file in self._old.files, main.file in self._new.files
            return f"{'changed' if all(is_in) else 'removed' if is_in[0] else 'added'} {main.file}"
        if main.kind == "rename":
            return "renamed `{}` to `{}`".format(*main.names)
        if main.kind == "order":
            return f"moved `{new.unit.name}`"
        before, after = _shown(old), _shown(new)
        others = (each for each in bundle.own if each.old and each is not main)
        if not old.units and any(each.old and each.old.texts == new.texts for each in others):
            return f"moved `{_cut(after)}`"
        unit = new.unit if new.units else old.unit
        is_keyed = unit.is_entry and not unit.in_function and unit.kind != "section"
        where = f"{unit.place}: " if is_keyed and unit.place else ""
        if not old.units or not new.units:
            outer = unit.group.owner.place if unit.group and where else ""
            verb, preposition = ("added", "to") if new.units else ("removed", "from")
            return f"{verb} `{_cut(before or after)}`" + f" {preposition} {outer}" * bool(outer)
        if where and unit.name and old.unit.name == unit.name and main.kind == "units":
            key = re.match(r"[^:=]*[:=]\s*", after)
            other = re.match(r"[^:=]*[:=]\s*", before)
            if key and other:
                before, after = _apart(before[other.end() :], after[key.end() :])
                return f"{where}{before or 'nothing'} became {after or 'nothing'}"
        before, after = _apart(before, after)
        return f"{where}`{before}` became `{after}`"


def _content(path: Path) -> bytes:
    if path.is_symlink():
        return bytes(path.readlink())
    return path.read_bytes() if path.is_file() else b""


def _weight(change: Change) -> tuple[bool, ...]:
    """The greatest is where play most likely changes."""
    old, new = change.old, change.new
    if not old or not new:
        return False, True
    unit = new.unit if new.units else old.unit
    return (
        True,
        unit.role != "import",
        change.kind != "rename",
        unit.in_function,
        bool(new.units),
        bool(old.units),
    )


def _place(change: Change) -> str:
    if not change.old or not change.new:
        return change.file
    if change.kind == "rename":
        return change.scope or change.new.unit.place or change.names[1]
    unit = change.new.unit if change.new.units else change.old.unit
    return unit.place or PurePosixPath(change.file).stem


def _differing(old: Side, new: Side) -> tuple[list[int], list[int]]:
    before, after = old.texts, new.texts
    if len(before) == len(after):
        places = [at for at, (a, b) in enumerate(zip(before, after, strict=True)) if a != b]
        return [old.tokens[at] for at in places], [new.tokens[at] for at in places]
    if not before or not after or len(before) + len(after) > _MAX_TOKENS:
        shared = set(before) & set(after)
        gone, come = ([t for t in s.tokens if s.source.texts[t] not in shared] for s in (old, new))
        return gone, come
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    steps = [step for step in steps if step[0] != "equal"]
    gone = [token for _, a, b, _, _ in steps for token in old.tokens[a:b]]
    return gone, [token for _, _, _, a, b in steps for token in new.tokens[a:b]]


def _numbers(side: Side, tokens: Sequence[int]) -> list[float]:
    found = []
    texts, kinds = side.source.texts, side.source.kinds
    for token in tokens:
        if kinds[token] == "number":
            text = texts[token].replace("'", "")
            is_negated = texts[token - 1] == "-" and (
                kinds[token - 2] in ("sign", "mark") and texts[token - 2] not in ")]"
            )
            with suppress(ValueError, OverflowError):
                is_based = text.startswith(("0x", "0b", "0o"))
                value = float(int(text.rstrip("ul"), 0) if is_based else text.rstrip("ulfdm"))
                found.append(-value if is_negated else value)
    return found


def _statement_words(side: Side) -> list[str]:
    """For an entry, the rest of its table would be other edits' words."""
    words = []
    for unit in side.units:
        words += side.source.words_in(unit.head)
        outer = unit.statement
        if unit.is_entry and outer.group and outer.groups:
            words += side.source.words_in(range(outer.first, outer.groups[0].first))
    return words


def _context(change: Change) -> tuple[str, ...]:
    if not change.old or not change.new or change.kind == "rename":
        return ()
    side = change.new if change.new.units else change.old
    words: list[str] = []
    for unit in list(side.unit.lineage())[1:]:
        if unit.role in ("function", "class") or unit.is_entry:
            words += unit.name.split(".") if unit.name else _row_name(unit)
        elif unit.group and unit.blocks and unit.blocks[0].style == "block":
            words += side.source.words_in(unit.head)
        elif unit.groups and unit.groups[0].style == "arguments":
            words += _row_name(unit)
    return _distinct(words)


def _row_name(unit: Unit) -> list[str]:
    """A row such as `{"name": "wolf", "hp": 3}` is known by its first few strings."""
    source = unit.source
    fields = (each for group in unit.groups for each in group.units if not each.groups)
    values = [each.last - 1 for each in fields if source.kinds[each.last - 1] == "string"]
    return source.words_in(values[:2])


def _distinct(words: Iterable[str]) -> tuple[str, ...]:
    printable = (word.encode(errors="replace").decode() for word in words if word)
    return tuple(dict.fromkeys(printable))


def _shown(side: Side) -> str:
    parts = (side.source.content[start:end] for start, end in side.spans)
    return " ".join(b" ... ".join(parts).decode(errors="replace").split())


def _cut(text: str) -> str:
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN - 3]}..."


def _apart(before: str, after: str) -> tuple[str, str]:
    """Both, short, and with their first difference in view."""
    same = next((at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    same = min(len(before), len(after)) if same is None else same
    if max(len(before), len(after)) > _SHOWN and same > _SHOWN // 2:
        start = before.rfind(" ", 0, same - _SHOWN // 4) + 1 or same - _SHOWN // 4
        before, after = f"...{before[start:]}", f"...{after[start:]}"
    return _cut(before), _cut(after)
