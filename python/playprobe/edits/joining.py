"""Gathers changes that cannot run apart into edits."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal

from playprobe.edits.bindings import bound_names, is_binding
from playprobe.edits.changes import Change, Side
from playprobe.edits.files import WORD, Folder, is_code, is_play
from playprobe.edits.languages import FUTURE, PYTHON, YAML
from playprobe.edits.tree import Unit

_Which = Literal["old", "new"]
_SIDES: tuple[_Which, _Which] = ("old", "new")
# A missed join costs time and a wrong one loses the line, so a name with more users joins none.
_MAX_USERS = 6
_MIN_TOKENS_MOVED_FAR = 12


@dataclass
class Bundle:
    """The changes of one edit."""

    own: list[Change]
    # Definitions, which other edits may need too. A hybrid has each while any edit needs it.
    added: list[Change] = field(default_factory=list)
    removed: list[Change] = field(default_factory=list)


def join(changes: Sequence[Change], old: Folder, new: Folder) -> list[Bundle]:
    folders = {"old": old, "new": new}
    together = {change: [change] for change in changes}

    def merge(a: Change, b: Change) -> None:
        smaller, larger = sorted((together[a], together[b]), key=len)
        if smaller is not larger:
            larger += smaller
            together.update(dict.fromkeys(smaller, larger))

    needs: dict[Change, list[Change]] = defaultdict(list)
    definitions: dict[Change, _Which] = {}
    for which, other in (_SIDES, _SIDES[::-1]):
        names = _Names(changes, which, folders[which], folders[other])
        for change in changes:
            users = names.users_of(change)
            if users and names.only_defines(change):
                definitions[change] = which
                for user in users:
                    needs[user].append(change)
            elif len(users) <= _MAX_USERS or _scope(change):
                for user in users:
                    merge(change, user)

    free = [change for change in changes if change not in definitions]
    for a, b in (*_ties(free), *_moves(free), *_moved_files(free, old, new)):
        merge(a, b)
    # A definition that was joined to something else is undone with that, like any change.
    definitions = {c: which for c, which in definitions.items() if len(together[c]) == 1}

    groups: dict[Change, list[Change]] = defaultdict(list)
    for change in changes:
        if change not in definitions:
            groups[together[change][0]].append(change)
    bundles = [_bundle(own, needs, definitions) for own in groups.values()]
    held = {change for bundle in bundles for change in (*bundle.added, *bundle.removed)}
    for change in list(definitions):
        if change not in held:  # Definitions that only use each other.
            own = [change, *_needed([change], needs, definitions.keys() - held)]
            held.update(own)
            for each in own:
                del definitions[each]
            bundles.append(_bundle(own, needs, definitions))
    return bundles


def _needed(
    own: list[Change], needs: dict[Change, list[Change]], among: Iterable[Change]
) -> list[Change]:
    seen, found = set(own), list(own)
    for change in found:
        for each in needs.get(change, ()):
            if each in among and each not in seen:
                seen.add(each)
                found.append(each)
    return found[len(own) :]


def _bundle(
    own: list[Change], needs: dict[Change, list[Change]], definitions: dict[Change, _Which]
) -> Bundle:
    needed = _needed(own, needs, definitions)
    added = [change for change in needed if definitions[change] == "new"]
    return Bundle(own, added, [change for change in needed if definitions[change] == "old"])


def _scope(change: Change) -> str:
    """The function that holds the change in both versions, if any."""
    if change.old and change.new and change.old.unit.scope == change.new.unit.scope:
        return change.new.unit.scope
    return ""


class _Names:
    """The names that only one version has, and the changes that use them there."""

    def __init__(self, changes: Sequence[Change], which: _Which, here: Folder, there: Folder):
        self._which, self._here, self._there = which, here, there
        self._users: dict[str, list[Change]] = defaultdict(list)
        for change in changes:
            for word in self._words(change):
                self._users[word].append(change)

    def _sides(self, change: Change) -> tuple[Side | None, Side | None]:
        return (change.old, change.new) if self._which == "old" else (change.new, change.old)

    def _words(self, change: Change) -> set[str]:
        if change.kind == "file":
            is_read = is_code(change.file) and is_play(change.file)
            return set(WORD.findall(self._here.text(change.file))) if is_read else set()
        side, _ = self._sides(change)
        if not side or change.kind in ("order", "rename"):
            return set()
        words = set(side.source.words_in(side.tokens)) | {"def"}.intersection(side.texts)
        if side.group and side.group.style == "imports" and side.units:
            words.update(side.source.names_in(range(side.group.owner.first, side.group.first)))
        # A string may name a file or a module.
        paths = [word for word in words if ("." in word or "/" in word) and " " not in word]
        return words | {part for path in paths for part in WORD.findall(path)}

    def only_defines(self, change: Change) -> bool:
        """Whether it does nothing while nothing uses it."""
        if change.kind == "file":
            return change.file not in self._there.files
        side, other = self._sides(change)
        if not side or not other or other.units or len(side.units) != 1:
            return False
        unit = side.unit
        if unit.is_entry or not bound_names(unit):
            return False
        return bool(unit.role) or not unit.in_function or self._is_member(unit)

    def _is_member(self, unit: Unit) -> bool:
        return not {".", "->"}.isdisjoint(unit.source.texts[unit.first : unit.first + 2])

    def users_of(self, change: Change) -> list[Change]:
        found = self._file_users(change) if change.kind == "file" else self._name_users(change)
        return [user for user in dict.fromkeys(found) if user is not change]

    def _file_users(self, change: Change) -> Iterator[Change]:
        path = PurePosixPath(change.file)
        if change.file in self._there.files or not is_play(change.file):
            return
        stem = path.parent.name if path.stem == "__init__" else path.stem
        for user in self._users.get(stem, ()):
            side, _ = self._sides(user)
            if (
                not side
                or any(unit.role == "import" for unit in side.units)
                or stem not in self._names_there(user)
                or path.name in side.texts
            ):
                yield user

    def _names_there(self, change: Change) -> frozenset[str]:
        _, other = self._sides(change)
        return other.source.names if other else frozenset()

    def _name_users(self, change: Change) -> Iterator[Change]:
        side, other = self._sides(change)
        if not side or not other or change.kind in ("order", "rename"):
            return
        source = side.source
        if source.language.is_data:
            if source.language is YAML:
                for anchor in (t for t in side.tokens if source.texts[t - 1] == "&"):
                    if source.texts[anchor] not in other.texts:
                        yield from self._in_file(source.texts[anchor], change)
            return
        scope = side.unit.scope if side.unit.in_function or change.kind == "header" else ""
        if side.unit.kind == FUTURE and not other.units:
            yield from self._in_file("def", change)  # Their annotations may need it.
        before = set(other.texts)
        for token in side.tokens:
            name, unit = source.texts[token], source.owners[token]
            if source.kinds[token] != "name" or name in before:
                continue
            is_member = source.texts[token - 1] in (".", "->")
            is_local = (unit.in_function and not is_member) or (
                unit.role == "function" and name not in bound_names(unit)
            )
            if is_local and not scope:
                continue  # It comes and goes with its whole function.
            if is_local:
                mentions = other.source.mentions.get(name, ())
                is_new = not any(
                    other.source.owners[t].scope == scope and other.source.texts[t - 1] != "."
                    for t in mentions
                )
                if is_new and is_binding(source, token):
                    users = self._in_file(name, change)
                    yield from (user for user in users if _scope(user) == scope)
            elif name not in other.source.names and name in bound_names(unit):
                yield from self._users_anywhere(name, unit, change)
            elif unit.role == "import" and name in bound_names(unit):
                owners = (other.source.owners[token] for token in other.source.mentions[name])
                was_bound = any(
                    name in bound_names(each) and (each.role == "import" or each.place == name)
                    for each in owners
                )
                yield from () if was_bound else self._in_file(name, change)
        if change.kind == "header" and side.unit.role == "function":
            yield from self._callers(change, side, other)

    def _in_file(self, name: str, change: Change) -> list[Change]:
        return [user for user in self._users.get(name, ()) if user.file == change.file]

    def _users_anywhere(self, name: str, unit: Unit, change: Change) -> Iterator[Change]:
        is_member = unit.role != "import" and ("." in unit.place or unit.in_function)
        if is_member and self._there.has_name(name):
            return  # It may override another, and so act with no new user.
        is_private = unit.role == "import" and not change.file.endswith("__init__.py")
        for user in self._users.get(name, ()):
            side, _ = self._sides(user)
            if user.file == change.file:
                yield user
            elif is_private or (side and name in self._names_there(user) and not _imports(side)):
                continue
            elif unit.source.language is not PYTHON or is_member:
                yield user
            elif not side or _imports(side) or _reads_member(side, name):
                # A module's name is reached only through that module, or its package.
                path = PurePosixPath(change.file)
                stem = path.parent.name if path.stem == "__init__" else path.stem
                if user.file in self._here.code_with.get(stem, ()):
                    yield user

    def _callers(self, change: Change, side: Side, other: Side) -> Iterator[Change]:
        """Calls that changed with the parameters."""
        parameters = [
            [
                each.source.texts[token]
                for token in each.tokens
                if each.source.texts[token + 1 : token + 2] in ([","], [")"], ["="], [":"])
                and each.source.texts[token - 1] not in ("=", ":", "->", "[", "|", ".")
                and each.source.kinds[token] == "name"
            ]
            for each in (side, other)
        ]
        if parameters[0] == parameters[1] or not side.unit.name:
            return
        for name in sorted({*parameters[0]} - {*parameters[1]}):
            yield from (u for u in self._in_file(name, change) if _scope(u) == side.unit.scope)
        *outer, name = side.unit.place.split(".")
        name = outer[-1] if outer and name == "__init__" else name
        is_reordered = sorted(parameters[0]) == sorted(parameters[1])
        callers = []
        for user in self._users.get(name, ()):
            if user.old and user.new and (user.file == change.file or not _defines(user.new, name)):
                before, after = _calls(user.old, name), _calls(user.new, name)
                if before and after and (is_reordered or before != after):
                    callers.append(user)
        yield from callers if len(callers) <= _MAX_USERS else ()


def _defines(side: Side, name: str) -> bool:
    owners = (side.source.owners[token] for token in side.source.mentions.get(name, ()))
    return any(unit.role == "function" and name in bound_names(unit) for unit in owners)


def _calls(side: Side, name: str) -> list[list[str]]:
    """For each call of a function, its commas and keywords."""
    texts, found = side.source.texts, []
    for token in side.tokens:
        if texts[token] == name and texts[token + 1 : token + 2] == ["("]:
            shape, depth = [], 0
            for at in range(token + 1, len(texts)):
                depth += (texts[at] in ("(", "[", "{")) - (texts[at] in (")", "]", "}"))
                if not depth:
                    break
                if at == token + 2:
                    shape.append("first")
                if depth == 1 and texts[at] in (",", "="):
                    shape.append("," if texts[at] == "," else texts[at - 1])
            found.append(shape)
    return found


def _imports(side: Side) -> bool:
    return any(unit.role == "import" for unit in side.units)


def _reads_member(side: Side, name: str) -> bool:
    texts = side.source.texts
    return any(texts[token] == name and texts[token - 1] == "." for token in side.tokens)


def _ties(changes: Sequence[Change]) -> Iterator[tuple[Change, Change]]:
    renames: dict[tuple[str, str], Change] = {}
    sections: dict[tuple[str, str], Change] = {}
    for change in changes:
        yield from ((change, other) for other in change.ties)
        if change.kind == "rename" and not change.scope:
            yield change, renames.setdefault(change.names, change)
        if change.kind == "units" and change.old and change.new:
            # In INI, a setting without its heading would belong to the section before.
            for unit in (*change.old.units, *change.new.units):
                if unit.kind == "section":
                    sections[change.file, unit.name] = change
                elif heading := sections.get((change.file, unit.name.rpartition(".")[0])):
                    yield change, heading


def _moves(changes: Sequence[Change]) -> Iterator[tuple[Change, Change]]:
    """Pairs of which one removes the very statement that the other adds."""
    holders: dict[str, tuple[dict[Change, Unit], dict[Change, Unit]]] = defaultdict(
        lambda: ({}, {})
    )
    for change in changes:
        if change.kind != "units" or not change.old or not change.new:
            continue
        kinds = [
            [(unit.kind, bool(unit.blocks)) for unit in s.units] for s in (change.old, change.new)
        ]
        if kinds[0] == kinds[1] and len(kinds[0]) == 1 and not kinds[0][0][1]:
            continue  # A plain statement that was changed where it stands.
        for at, side in enumerate((change.old, change.new)):
            for top in side.units:
                for unit in top.descendants():
                    if unit is top or not unit.is_entry:
                        holders[unit.key][at][change] = unit
                    if not unit.in_function and not unit.is_entry:
                        # The same name may now be defined in another way.
                        for name in bound_names(unit) if unit.role == "import" else [unit.place]:
                            if unit.name:
                                holders[f"{change.file} {name}"][at].setdefault(change, unit)
    for gone, come in holders.values():
        if len(gone) > 1 and len(come) > 1:
            continue
        for a, before in gone.items():
            for b, after in come.items():
                assert a.old and b.new
                if before.is_entry or after.is_entry:
                    is_near = bool(before.group and after.group) and a.old.group is (
                        b.old and b.old.group
                    )
                else:
                    is_near = a.file == b.file and before.scope == after.scope
                    is_near |= before.last - before.first >= _MIN_TOKENS_MOVED_FAR
                is_top = before in a.old.units or after in b.new.units or before.kind == "branch"
                if is_near and is_top and len(gone) + len(come) <= _MAX_USERS:
                    yield a, b


def _moved_files(
    changes: Sequence[Change], old: Folder, new: Folder
) -> Iterator[tuple[Change, Change]]:
    files = [change for change in changes if change.kind == "file"]
    gone: dict[bytes, list[Change]] = defaultdict(list)
    for change in files:
        if change.file not in new.files:
            for key in filter(
                None, (os.fsencode(PurePosixPath(change.file).name), old.read(change.file))
            ):
                gone[key].append(change)
    for change in files:
        if change.file not in old.files:
            for key in filter(
                None, (os.fsencode(PurePosixPath(change.file).name), new.read(change.file))
            ):
                if len(gone.get(key, ())) == 1:
                    yield change, gone[key][0]
