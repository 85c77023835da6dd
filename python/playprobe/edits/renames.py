"""Finds names that were replaced throughout a file or a function, and puts them back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from playprobe.edits.bindings import is_binding
from playprobe.edits.changes import Change, Side
from playprobe.edits.tree import Source

_MAX_TOKENS = 400


class Rename(NamedTuple):
    scope: str  # A function's place, or "" for the whole file.
    old: str
    new: str


def find_renames(old: Source, new: Source, changes: Sequence[Change]) -> dict[Rename, bool]:
    """Each with whether the name is declared in this file. `min` to `max` is no rename."""
    votes: Counter[Rename] = Counter()
    for change in changes:
        if change.old and change.new and change.kind != "order":
            for before, after in _swapped_names(change.old, change.new):
                names = old.texts[before], new.texts[after]
                scope = new.owners[after].scope
                if names[0] not in new.names and names[1] not in old.names:
                    votes[Rename("", *names)] += 1
                elif scope and scope == old.owners[before].scope:
                    is_gone = not tokens_of(new, scope, names[0])
                    if is_gone and not tokens_of(old, scope, names[1]):
                        votes[Rename(scope, *names)] += 1
    found = {}
    taken: dict[str, set[str]] = defaultdict(set)
    for rename, count in votes.most_common():
        scopes = taken[rename.old] | taken[rename.new]
        if rename.scope in scopes or "" in scopes or (scopes and not rename.scope):
            continue
        sides = [
            (source, tokens_of(source, rename.scope, name))
            for source, name in ((old, rename.old), (new, rename.new))
        ]
        if 2 * count < max(len(tokens) for _, tokens in sides):
            continue  # One name went and another came, and they met by chance.
        is_declared = all(_declares(source, tokens) for source, tokens in sides)
        is_member = any(source.texts[t - 1] in (".", "->") for source, ts in sides for t in ts)
        if not rename.scope or (is_declared and not is_member):
            found[rename] = is_declared
            taken[rename.old].add(rename.scope)
            taken[rename.new].add(rename.scope)
    return found


def _declares(source: Source, tokens: Sequence[int]) -> bool:
    # A lone `self.hp = 0` may be read elsewhere, so that another name there changes play.
    is_lone = len(tokens) == 1 and source.owners[tokens[0]].in_function
    return not is_lone and any(is_binding(source, token) for token in tokens)


def tokens_of(source: Source, scope: str, name: str) -> list[int]:
    tokens = source.mentions.get(name, [])
    return [token for token in tokens if not scope or source.owners[token].scope == scope]


def renamed(source: Source, names: Mapping[tuple[str, str], str]) -> bytes:
    """The file with another name for each (scope, name)."""
    swaps = sorted(
        (source.starts[token], name, other)
        for (scope, name), other in names.items()
        for token in tokens_of(source, scope, name)
    )
    out, at = [], 0
    for start, name, other in swaps:
        out += [source.content[at:start], other.encode(errors="surrogateescape")]
        at = start + len(name.encode(errors="surrogateescape"))
    return b"".join([*out, source.content[at:]])


def _swapped_names(old: Side, new: Side) -> Iterator[tuple[int, int]]:
    before, after = old.texts, new.texts
    pairs: Iterable[tuple[int, int]] = ()
    if len(before) == len(after):
        pairs = zip(old.tokens, new.tokens, strict=True)
    elif before and after and len(before) + len(after) <= _MAX_TOKENS:
        steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        single = (step for step in steps if step[2] - step[1] == step[4] - step[3] == 1)
        pairs = ((old.tokens[a], new.tokens[b]) for _, a, _, b, _ in single)
    for a, b in pairs:
        are_names = old.source.kinds[a] == new.source.kinds[b] == "name"
        if are_names and old.source.texts[a] != new.source.texts[b]:
            yield a, b
