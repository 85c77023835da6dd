"""What the two versions' sources say of the names in facts."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from playprobe.edits.files import WORD, Folder, is_play

_WRITE = re.compile(r"(\w+)\s*((?:\[[^\]\n]*\]\s*)*)(\+\+|--(?!\s*\w)|[-+*/%|&]=|(?<!:)=(?!=))")
_STEP_BEFORE = re.compile(r"(?:\+\+|--)(?:\w+\.)*(\w+)")


class Names:
    def __init__(self, files: Path, suffixes: Collection[str]) -> None:
        self._folder = folder = Folder(files)
        self._scripts = [
            f for f in sorted(folder.files) if f.endswith(tuple(suffixes)) and is_play(f)
        ]
        self._stems = {PurePosixPath(file).stem for file in self._scripts}
        self._words: set[str] = set()
        self._writes: Counter[str] = Counter()
        for text in map(folder.text, self._scripts):
            self._words.update(WORD.findall(text))
            # A definition counts once. Any other sort of write proves that the value can change.
            for name, index, sign in _WRITE.findall(text):
                self._writes[name] += 2 if sign != "=" else 1
                self._writes[f"{name}[]"] += 2 * bool(index)
            self._writes.update(2 * _STEP_BEFORE.findall(text))

    def only_its_own(self, other: "Names") -> set[str]:
        """The variables and scripts whose names the other has nowhere. A string is no name."""
        changed = (f for f in self._scripts if not self._folder.has_same(f, other._folder))
        sources = filter(None, map(self._folder.source, changed))
        names = {name for source in sources for name in source.names} - other._words
        return names | (self._stems - other._stems - other._words)

    def may_be_written(self, fact: str) -> bool:
        *above, last = fact.split(".")
        is_listed = last == "count"  # A list grows by calls, which do not show here.
        indexed = any(self._writes[f"{part}[]"] for part in above)
        return self._writes[last] > 1 or indexed or is_listed
