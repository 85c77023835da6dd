"""The game's words, and how often each has been understood."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from playprobe.playtesting.commands.english import (
    AVOIDED,
    DIRECTIONS,
    VERBS,
    WITHOUT_NOUN,
    things_in,
)
from playprobe.stories.words import content_words, words_of

# The chance that the game knows a word, before it is tried, by where the word came from.
_LISTED, _USUAL, _THING, _UNLISTED, _ANY_WORD = 1.0, 0.5, 0.6, 0.15, 0.1
_GUESS_TRIES = 3  # What a guess at a rate counts as.
_MISSES = 0.9  # Of commands whose words it knows, a game may refuse so many as it refuses nonsense.
_LEAST_RATE = 0.25  # A word that seldom works may yet be the one that a puzzle needs.
_MOST_NOUNS = 40
_LIST = re.compile(r"[a-z]+(?:\s*(?:[,/|]|\bor\b|\band\b)+\s*[a-z]+){2,}")
_SINGLED_OUT = re.compile(r"""(?<!\w)["'`]([A-Za-z]+)[ "'`]|\b([A-Z]{3,})\b""")

Use = tuple[str, str]  # A word, and its part in a command: "verb", "noun" or "alone".


class Lexicon:
    def __init__(self) -> None:
        self.verbs: dict[str, None] = dict.fromkeys(VERBS)
        self.anywhere: dict[str, None] = dict.fromkeys(DIRECTIONS)  # To type alone in each place.
        self.unknown: set[str] = set()  # The game has said so.
        self._guesses: dict[Use, float] = {(verb, "verb"): _USUAL for verb in VERBS}
        self._guesses |= {(word, "alone"): _USUAL for word in DIRECTIONS}
        self._tries: Counter[Use] = Counter()
        self._understood: Counter[Use] = Counter()
        self._doubts: dict[Use, float] = {}  # Tries in vain, each weighed by its other word.
        self._has_list = False

    def read(self, text: str) -> list[str]:
        """Learns from a text, and returns the words in it that may be things or ways."""
        for thing in things_in(text):
            self._guess([(thing[-1], "noun")], _THING)
        for found in _LIST.findall(text.lower()):
            if len({*words_of(found)} & {*VERBS, *WITHOUT_NOUN}) >= 2:
                if not self._has_list:
                    self._guesses |= {(verb, "verb"): _UNLISTED for verb in VERBS}
                self._has_list = True
                self.add_verbs(content_words(found))
        for word in ("".join(each).lower() for each in _SINGLED_OUT.findall(text)):
            self.add_verbs(content_words(word), _USUAL)
        words = dict.fromkeys(word for word in content_words(text) if not AVOIDED.search(word))
        return [word for word in words if word not in self.unknown][:_MOST_NOUNS]

    def add_verbs(self, words: Iterable[str], guess: float = _LISTED) -> None:
        for word in words:
            if not AVOIDED.search(word):
                self.anywhere[word] = None
                self.verbs |= {} if word in WITHOUT_NOUN else {word: None}
                self._guess([(word, "verb"), (word, "alone")], guess)

    def rate(self, word: str, part: str) -> float:
        """How promising it is."""
        if word in self.unknown:
            return 0
        use = word, part
        guess = self._guesses.get(use, _ANY_WORD) if part == "alone" else _USUAL
        rate = (self._understood[use] + _GUESS_TRIES * guess) / (self._tries[use] + _GUESS_TRIES)
        return rate if part == "alone" else 2 * self._chance_known(use) * max(rate, _LEAST_RATE)

    def count(self, uses: Sequence[Use], *, understood: bool, as_nonsense: bool) -> None:
        chances = [*map(self._chance_known, uses)]
        for place, use in enumerate(uses):
            self._tries[use] += 1
            self._understood[use] += understood
            if as_nonsense:
                others = math.prod(chances[:place] + chances[place + 1 :])
                self._doubts[use] = self._doubts.get(use, 0) + others

    def _chance_known(self, use: Use) -> float:
        if self._understood[use]:
            return 1
        guess = min(self._guesses.get(use, _ANY_WORD), 1)
        known: float = guess * _MISSES ** min(self._doubts.get(use, 0), 100)
        return known / (known + 1 - guess)

    def has_worked(self, word: str) -> bool:
        return any(self._understood[word, part] for part in ("verb", "noun", "alone"))

    def _guess(self, uses: Iterable[Use], guess: float) -> None:
        for use in uses:
            self._guesses[use] = max(self._guesses.get(use, 0), guess)
