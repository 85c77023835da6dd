"""Reduces prose and identifiers to terms, so that "iron swords" meets `IRON_SWORD`."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache

from playprobe import _core
from playprobe.notes.claim import Measure
from playprobe.notes.english import lexicon as lex

Terms = frozenset[str]

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
# Prose and code spell these differently in any game.
_SYNONYMS = {
    word: group.split()[0]
    for group in (
        "health hp hitpoint hitpoints",
        "damage dmg",
        "hunger hungry hungrier",
        "thirst thirsty thirstier",
        "maximum max",
        "minimum min",
        "chance probability prob odds",
        "start starting initial",
        "experience xp exp",
        "observation observations obs",
        "position positions pos",
        "terminate terminated terminates termination terminal",
        "truncate truncated truncates truncation",
    )
    for word in group.split()
}
# Grammar, the words in which any change is told, and the keywords of programming languages.
_FILLERS = (
    lex.ARTICLES
    | lex.PREPOSITIONS
    | lex.CONJUNCTIONS
    | lex.PLAYERS
    | lex.PRONOUNS
    | (lex.VAGUE - lex.words("life random balance"))
    | lex.CATEGORIES - lex.words("enemy monster weapon tool")
    | lex.words(
        "now no not longer anymore can cannot could will would may should must be have do get give "
        "take make made use need require also only just instead rather previously used its their "
        "your our his her those any all each every both same again always never ever then too very "
        "much less fewer than slightly correctly properly incorrectly wrongly wrong incorrect "
        "sometimes longer able add remove increase decrease reduce raise lower adjust correct set "
        "improve rework rebalance buff nerf tune retune overhaul resolve cause allow let prevent "
        "option argument parameter setting support "
        "case patch release version double twice half halve triple behaviour behavior code logic "
        "self def if elif else return true false none null nil int float str bool const var func "
        "function local end py action actions s t"
    )
)


@lru_cache(maxsize=1 << 16)
def key(word: str) -> str:
    """The same for each form of a word."""
    word = word.lower()
    return _core.key_of(_SYNONYMS.get(word) or lex.stem(word))


_FILLER_KEYS = frozenset(map(key, _FILLERS))


def terms_in_order(text: str) -> list[str]:
    keys = (key(word) for word in _WORD.findall(text) if len(word) > 1)
    return [each for each in keys if each not in _FILLER_KEYS]


def terms_of(*texts: str) -> Terms:
    return frozenset(terms_in_order(" ".join(texts)))


# What code and facts call each kind of number.
MEASURE_TERMS: dict[Measure, Terms] = {
    "cost": terms_of("cost price fee ingredient consume spend requirement"),
    "gain": terms_of("yield gain receive output drop heal restore produce loot income"),
    "damage": terms_of("damage attack hurt strength health"),
    "health": terms_of("health life heart"),
    "time": terms_of(
        "time timer duration cooldown delay interval tick turn second frame speed rate period "
        "progress fast slow wait lifetime"
    ),
    "chance": terms_of("chance random rate luck rng roll uniform"),
    "limit": terms_of("limit cap capacity maximum minimum size"),
    "reward": terms_of("reward score payout payoff pay point bounty"),
    "": frozenset(),
}


@dataclass(frozen=True)
class Vocabulary:
    """The terms of a game's own actions and facts."""

    actions: Terms = frozenset()
    facts: Terms = frozenset()
    names: frozenset[Terms] = frozenset()

    @staticmethod
    def of(actions: Collection[str], facts: Collection[str]) -> "Vocabulary":
        names = frozenset(map(terms_of, (*actions, *facts)))
        return Vocabulary(terms_of(*actions), terms_of(*facts), names)

    @cached_property
    def terms(self) -> Terms:
        return self.actions | self.facts

    def names_another(self, subject: Terms, found: Terms) -> bool:
        """Whether `found` has only part of a name in the game: the sword of "iron sword"."""
        shared, missing = subject & found, subject - found
        return bool(shared and missing) and any(
            name & shared and name & missing for name in self.names
        )
