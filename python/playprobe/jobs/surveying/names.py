"""What a version's sources say of the names in facts."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from playprobe.edits.files import WORD, Folder, is_play

# Parts of facts' names that reflection makes up.
_GIVEN = {"count", "page", "position", "scene", "storage", "window", *"xyzwh"}

# Each of these gives a name a value, as its definition does.
_SETTINGS = re.compile(
    r"(\w+)\s*=(?!=)"  # x = 1
    r"|(?:^|[{,]|\b(?:var|const))[ \t\"']*(\w+)(?=[\"']?\s*:)"  # x := 1, x: int = 1, {x: 1}
    r"|(\w+)(?=(?:\s*,\s*[\w.]+)+\s*=(?!=))",  # x, y = 1, 2
    re.MULTILINE,
)
# And each of these changes one that it has.
_UPDATES = re.compile(
    r"(\w+)\s*(?:\+\+|--(?!\s*\w)|(?:[-+*/%|&^]|\*\*|//|<<|>>)=)|(?:\+\+|--)(?:\w+\.)*(\w+)"
)
_ENTRY_WRITES = re.compile(r"(\w+)\s*(?:\[[^\]\n]*\]\s*)+(?:\+\+|--|[-+*/%|&^]?=(?!=))")
_CONDITION = re.compile(
    r"^.*(?:\b(?:(?:el|else)?if|while|until)\b|[<>=!~]=|\s[<>?]\s).*", re.MULTILINE
)


class Names:
    def __init__(self, files: Path, suffixes: Collection[str]) -> None:
        self._folder = folder = Folder(files)
        playing = [*filter(is_play, sorted(folder.files))]
        self._scripts = [file for file in playing if file.endswith(tuple(suffixes))]
        self._stems = {PurePosixPath(file).stem for file in self._scripts}
        self._words = _GIVEN.union(*(WORD.findall(folder.text(file)) for file in playing))
        self._settings: Counter[str] = Counter()
        self._updated: set[str] = set()
        self._indexed: set[str] = set()
        self._in_conditions: set[str] = set()
        for text in map(folder.text, self._scripts):
            self._settings.update(map("".join, _SETTINGS.findall(text)))
            self._updated.update(map("".join, _UPDATES.findall(text)))
            self._indexed.update(_ENTRY_WRITES.findall(text))
            self._in_conditions.update(WORD.findall("\n".join(_CONDITION.findall(text))))

    def only_its_own(self, other: "Names") -> set[str]:
        """The variables and scripts whose names the other has nowhere. A string is no name."""
        changed = (f for f in self._scripts if not self._folder.has_same(f, other._folder))
        sources = filter(None, map(self._folder.source, changed))
        names = {name for source in sources for name in source.names} - other._words
        return names | (self._stems - other._stems - other._words)

    def may_be_written(self, fact: str) -> bool:
        *above, last = fact.split(".")
        is_listed = last == "count"  # A list grows by calls, which do not show here.
        is_set_again = self._settings[last] > 1 or last in self._updated
        return is_set_again or is_listed or not self._indexed.isdisjoint(above)

    def may_decide(self, fact: str) -> bool:
        """Whether a condition names it, or the engine may make it collide."""
        last = next((part for part in reversed(fact.split(".")) if not part.isdigit()), "")
        return last in self._in_conditions or last in _GIVEN
