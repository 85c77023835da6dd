"""Matches a model's wording to the game's own names, despite case, plurals, `_` and spacing."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

_WORD = re.compile(r"(?<!\w)-\d+|[^\W_]+")  # The sign stays: "turn -1" is not "turn 1".
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_NAME = 6


def words(text: str) -> list[str]:
    return _WORD.findall(_CAMEL_JOINT.sub(" ", text).casefold())


def key(text: str) -> str:
    """The same for every way of writing one name."""
    return "".join(map(_stem, words(text)))


def phrases(text: str) -> list[str]:
    """The key of each short run of words in the text, in order, the longest first."""
    stems = [_stem(word) for word in words(text)]
    return [
        "".join(stems[start:end])
        for start in range(len(stems))
        for end in range(min(start + _LONGEST_NAME, len(stems)), start, -1)
    ]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    """What a word shares with its plural, which need not be a word: berry and berries are berri."""
    word = re.sub(r"(?<=..)(?<!s)s$", "", word)
    word = re.sub(r"(?<=.[sxzhoivf])e$", "", word)
    return re.sub("v$", "f", re.sub("y$", "i", word))


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(dict.fromkeys(names))
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(self._names):
            stems = [_stem(word) for word in words(name)]
            self._by_key["".join(stems)].append(name)
            for stem in set(stems):
                self._by_word[stem].append(index)

    def find(self, text: str) -> str | None:
        """The one name that the text can mean."""
        alike = self._by_key.get(key(text), [])
        if text in alike:
            return text
        if len(alike) > 1:
            alike = [name for name in alike if words(name) == words(text)]
        return alike[0] if len(alike) == 1 and words(text) else None

    def keep(self, texts: Iterable[str]) -> list[str]:
        """The names that the texts mean, in order. The rest are dropped."""
        return [name for name in map(self.find, texts) if name is not None]

    def named_in(self, text: str) -> list[str]:
        found = (name for phrase in phrases(text) for name in self._by_key.get(phrase, []))
        return list(dict.fromkeys(found))

    def closest(self, text: str, limit: int, *, context: str = "", fill: bool = False) -> list[str]:
        """Names that share rare words with the text or, for less, with its context."""
        weights = {_stem(word): 0.25 for word in words(context)}
        weights |= {_stem(word): 1.0 for word in words(text)}
        scores: defaultdict[int, float] = defaultdict(float)
        for stem, weight in weights.items():
            holders = self._by_word.get(stem, [])
            for index in holders:
                scores[index] += weight * math.log1p(len(self._names) / len(holders))
        best = heapq.nsmallest(limit, scores, key=lambda index: (-scores[index], index))
        if fill:
            best += [i for i in range(min(2 * limit, len(self._names))) if i not in scores]
        return [self._names[index] for index in best[:limit]]


def index_of(names: Sequence[str]) -> Names:
    """Kept between calls, because a game may have 100,000 actions."""
    return _cached(tuple(names))


_cached = lru_cache(maxsize=4)(Names)
