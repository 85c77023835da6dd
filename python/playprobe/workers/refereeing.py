"""Built-in games whose play is scored against their answer keys, out of every agent's sight."""

import mmap
import random
import re
from pathlib import Path

from playprobe import _core
from playprobe._scoring import KEYS

_TALLY_BYTES = 8 * (4 + 64)


class Tally:
    """See `Scoreboard` in python/scoring/referee.h. With a file, many processes count into one."""

    def __init__(self, file: Path | None = None) -> None:
        if file is None:
            self.memory = mmap.mmap(-1, _TALLY_BYTES)
            return
        with file.open("a+b") as stream:
            stream.truncate(_TALLY_BYTES)
            self.memory = mmap.mmap(stream.fileno(), _TALLY_BYTES)

    def read(self) -> tuple[set[int], set[int], int, int]:
        """The bugs that fired, the elements met, the steps, and those that met an element."""
        bugs, elements, steps, on_elements = memoryview(self.memory).cast("Q")[:4]
        return _bits(bugs), _bits(elements), steps, on_elements

    def first_step(self, bug: int) -> int | None:
        """How many steps had been played when it first fired."""
        return memoryview(self.memory).cast("Q")[4 + bug] or None


def _bits(mask: int) -> set[int]:
    return {bit for bit in range(64) if mask >> bit & 1}


def refereed(game: str, version: str, tally: str, swaps: dict[str, str]) -> _core.GameSource:
    source: _core.GameSource = KEYS[game].source(int(version), Tally(Path(tally)).memory, swaps)
    return source


def word_swaps(game: str, seed: int) -> dict[str, str]:
    """Shuffles the words of the things that actions name, and so what each recipe seems to be."""
    newest = _core.builtin_game(game, _core.builtin_versions(game)[-1])
    actions = [re.findall("[a-z]+", action) for action in _core.LiveGame(newest, 0).actions]
    verbs = {_core.key_of(words[0]) for words in actions}
    things = {word for words in actions for word in words[1:] if _core.key_of(word) not in verbs}
    # Left alone are short words such as "on", and those with a second form, as "wooden" is wood's.
    keys = [_core.key_of(word) for word in things]
    words = sorted(
        word
        for word in things
        if len(word) > 2 and word not in ("from", "and") and keys.count(_core.key_of(word)) == 1
    )
    return dict(zip(words, random.Random(seed).sample(words, len(words)), strict=True))


def swapped(text: str, swaps: dict[str, str]) -> str:
    def swap(match: re.Match[str]) -> str:
        word = match[0].lower()
        if word not in swaps and word.removesuffix("s") in swaps:
            return swaps[word[:-1]].removesuffix("s") + "s"
        return swaps.get(word, match[0])

    return re.sub("[A-Za-z]+", swap, text)
