"""Finds the lines whose running shows that play reached a change."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from playprobe.edits.bindings import bound_names
from playprobe.edits.changes import Side
from playprobe.edits.files import WORD, Folder, is_code
from playprobe.edits.languages import PYTHON
from playprobe.edits.rows import INK
from playprobe.edits.tree import Source, Unit

Line = tuple[str, int]
_MAX_DEPTH = 4


class RunLines:
    """Answers for one version. Each answer is the lines that prove it, and looser hints."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._readers: dict[tuple[str, ...], set[Line]] = {}
        self._namers: dict[str, list[tuple[Source, int]]] = {}

    def of_file(self, file: str) -> tuple[set[Line], set[Line]]:
        if is_code(file):
            source = self._folder.source(file)
            return _entries(source.root) if source else set(), set()
        return set(), self._file_readers(file)

    def of_rename(self, side: Side) -> tuple[set[Line], set[Line]]:
        units = (side.source.owners[token] for token in side.tokens)
        return {line for u in units if u.in_function for line in _start(u.statement)}, set()

    def of_side(self, side: Side, other: Side, *, is_header: bool) -> tuple[set[Line], set[Line]]:
        if side.source.file.lower().endswith(INK):
            return _of_story(side)
        runs: set[Line] = set()
        near = _guard(side.unit, including=not side.units)
        if not side.units:
            assert side.group
            gone = other.unit
            if gone.is_entry and (not gone.in_function or _is_kept(side.unit)):
                return self._of_entry(side.unit, [*_keys(side.unit), _key(gone)])
            if gone.in_function:
                return _gap(side), near
            # What still reads the name now finds it elsewhere, such as in a base class.
            return {line for n in _names(gone) for line in self.readers(side.unit, n)}, near
        for unit in side.units:
            if unit.role in ("function", "class") and not (unit.in_function and not unit.name):
                runs |= _entries(unit)
                runs |= self.readers(unit, unit.name) if unit.role == "class" else set()
            elif unit.is_entry and (not unit.in_function or _is_kept(unit)):
                found = self._of_entry(unit, _keys(unit))
                runs, near = runs | found[0], near | found[1]
            elif unit.in_function and is_header and unit.blocks and unit.kind != "branch":
                runs |= {(side.source.file, n) for s in side.spans for n in side.source.lines(s)}
                runs |= _start(unit)
            elif unit.in_function:
                runs |= _start(unit.statement)
            else:
                for each in unit.descendants():
                    if not each.in_function and (not each.is_entry or each is unit):
                        for name in _names(each):
                            runs |= self.readers(each, name)
                runs |= _entries(unit)
                if not runs:
                    for name in side.source.names_in(unit.head)[:1]:
                        near |= self.readers(unit, name)
        return runs, near

    def _of_entry(self, unit: Unit, keys: list[str]) -> tuple[set[Line], set[Line]]:
        """A line that names only the last key, such as `hp`, may mean another entry's."""
        source = unit.source
        if source.language.is_data:
            near = self._file_readers(source.file)
        else:
            statement = unit.statement
            near = {line for n in bound_names(statement) for line in self.readers(statement, n)}
            near |= _start(statement) if statement.in_function else set()
            if unit.kind.startswith("enum"):
                return self.readers(unit, unit.name), near
            if unit.group and unit.group.style == "arguments" and not unit.name:
                return set(), near
        named = [
            {(s.file, s.owners[t].scope, s.line(s.starts[t])) for s, t in self._naming(key)}
            for key in keys
        ]
        if not named:
            return set(), near
        functions = [{(file, scope) for file, scope, _ in each} for each in named]
        whole = set.intersection(*functions)
        near |= {(file, line) for each in named for file, _, line in each}
        return {(file, line) for file, scope, line in named[-1] if (file, scope) in whole}, near

    def _sources_with(self, word: str) -> Iterator[Source]:
        first = WORD.search(word)
        files = self._folder.code_with.get(first[0], ()) if first else ()
        return filter(None, map(self._folder.source, files))

    def _naming(self, key: str) -> list[tuple[Source, int]]:
        """The tokens in functions that name a key: as a string, or after a dot."""
        if key not in self._namers:
            self._namers[key] = [
                (source, token)
                for source in self._sources_with(key)
                for token in (*source.mentions.get(f'"{key}', ()), *source.mentions.get(key, ()))
                if source.owners[token].in_function
                and (
                    source.kinds[token] == "string" or source.texts[token - 1] in (".", "->", "::")
                )
                and not (source.owners[token].is_entry and source.owners[token].name == key)
            ]
        return self._namers[key]

    def _file_readers(self, file: str) -> set[Line]:
        if (file, "") not in self._readers:
            name = PurePosixPath(file).name
            found = self._readers[file, ""] = set()
            for source in self._sources_with(name):
                for text, tokens in source.mentions.items():
                    if text.endswith(name):
                        found |= self._through(source, tokens, 1)
        return self._readers[file, ""]

    def readers(self, home: Unit, name: str, depth: int = 0) -> set[Line]:
        """The lines in functions that read a name which `home` binds, or one made from it."""
        if not name or depth > _MAX_DEPTH:
            return set()
        key = (home.source.file, home.place, name)
        if key not in self._readers:
            found = self._readers[key] = set()
            is_private = home.role == "import" and home.source.language is PYTHON
            for source in [home.source] if is_private else self._sources_with(name):
                tokens = _meaning(home, name, source)
                reads = (token for token in tokens if source.texts[token + 1 : token + 2] != ["="])
                found |= self._through(source, reads, depth + 1)
        return self._readers[key]

    def _through(self, source: Source, tokens: Iterable[int], depth: int) -> set[Line]:
        found: set[Line] = set()
        for token in tokens:
            unit = source.owners[token]
            if unit.in_function:
                found |= _start(unit.statement) if not unit.blocks else set()
                found.add((source.file, source.line(source.starts[token])))
            elif unit.role == "function":  # A default argument, unless it is the name itself.
                if source.texts[token] not in bound_names(unit):
                    found |= _entries(unit)
            elif unit.role not in ("class", "import") or "as" in source.texts[token : unit.last]:
                for name in bound_names(unit.statement):
                    found |= self.readers(unit.statement, name, depth)
        return found


def _of_story(side: Side) -> tuple[set[Line], set[Line]]:
    """A line of ink is traced as its words are printed, and a header as its passage is entered."""
    source = side.source
    rows = source.root.groups[0].units
    before = rows[: side.units[0].index if side.units else side.index]
    headers = [row for row in before if source.texts[row.first] == "="]
    own, near = (
        {(source.file, source.line(u.start)) for u in us} for us in (side.units, headers[-1:])
    )
    return own, near


def _meaning(home: Unit, name: str, source: Source) -> list[int]:
    """The mentions of a name that may mean the one which `home` binds."""
    tokens, texts = source.mentions.get(name, []), source.texts
    if source.language is not PYTHON:
        return tokens
    dotted = [token for token in tokens if texts[token - 1] == "."]
    if any(unit.role == "class" for unit in list(home.lineage())[home.role == "class" :]):
        beside = (t for t in tokens if source is home.source and not source.owners[t].in_function)
        return [*dotted, *beside]
    plain = [token for token in tokens if texts[token - 1] != "."]
    path = PurePosixPath(home.source.file)
    modules = {path.stem, *path.parent.parts}
    if source.file != home.source.file:
        imports = (source.owners[token] for token in plain)
        is_imported = "*" in source.imported or any(unit.role == "import" for unit in imports)
        plain = plain if is_imported else []
        modules |= source.imported
    return [*plain, *(token for token in dotted if texts[token - 2] in modules)]


def _names(unit: Unit) -> list[str]:
    return [] if unit.kind == "file" else bound_names(unit)


def _is_kept(unit: Unit) -> bool:
    """Whether it is in a table that a function stores for later, as in `self.prices = {...}`."""
    statement = unit.statement
    source = statement.source
    if not statement.groups or statement.groups[0].style != "table" or statement.blocks:
        return False
    head = source.texts[statement.first : statement.groups[0].first]
    is_keyed = statement.groups[0].units and statement.groups[0].units[0].name
    return bool(is_keyed) and head[1:2] in (["."], ["->"]) and head[-1] == "="


def _key(unit: Unit) -> str:
    """An entry with no key is known by its value, if that is a word."""
    words = unit.source.words_in(range(unit.first, unit.last))
    return unit.name.rpartition(".")[2] or (words[0] if words else "")


def _keys(unit: Unit) -> list[str]:
    outer = [each for each in unit.lineage() if each.is_entry][::-1]
    keys = [key for each in outer for key in each.name.split(".") if key]
    return keys if unit.name or not unit.is_entry or unit.groups else [*keys, _key(unit)]


def _start(unit: Unit) -> set[Line]:
    """The lines that a tracer reports when a statement begins."""
    first = unit.source.texts[unit.first : unit.first + 1]
    is_opener = first in (["else"], ["try"], ["do"], ["{"], ["case"], ["default"])
    if is_opener and unit.blocks and (found := _first_run(unit.blocks[0].units)):
        return found
    if unit.kind == "file":
        return set()
    return {(unit.source.file, line) for line in unit.source.lines(unit.head_span)}


def _is_silent(unit: Unit) -> bool:
    """Some statements compile to nothing."""
    if unit.kind in ("global_statement", "nonlocal_statement"):
        return True
    if unit.kind == "break_statement":
        return not unit.source.language.is_indented
    texts = unit.source.texts[unit.first : unit.last]
    return unit.kind == "declaration" and ("static" in texts or {"=", "("}.isdisjoint(texts))


def _first_run(units: list[Unit]) -> set[Line]:
    return next((_start(unit) for unit in units if not _is_silent(unit)), set())


def _entries(unit: Unit) -> set[Line]:
    """The first line of each function in it."""
    if unit.role != "function":
        inner = (each for group in unit.groups for each in group.units)
        return {line for each in inner for line in _entries(each)}
    if not unit.blocks:
        return _start(unit)
    body = unit.blocks[-1]
    return _first_run(body.units) or {(unit.source.file, unit.source.line(body.end - 1))}


def _gap(side: Side) -> set[Line]:
    """Lines that run when a removed statement would have been reached."""
    group = side.group
    assert group
    if group.style not in ("block", "branches"):
        return _start(group.owner.statement)
    after, before = group.units[side.index :], group.units[: side.index][::-1]
    if found := _first_run(after) or _first_run(before):
        return found
    source = side.source
    passes = {(source.file, source.line(filler.start)) for filler in group.fillers}
    return passes or _start(group.owner)


def _guard(unit: Unit, *, including: bool) -> set[Line]:
    for outer in list(unit.lineage())[not including :]:
        if outer.in_function and outer.blocks and outer.blocks[0].style == "block":
            if outer.role == "else" and outer.group:
                outer = outer.group.units[-2]
            return {(outer.source.file, line) for line in outer.source.lines(outer.head_span)}
    return set()
