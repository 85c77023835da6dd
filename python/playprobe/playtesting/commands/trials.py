"""Which commands have been tried where, and with what, and so which are worth trying now."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import NamedTuple

from playprobe.playtesting.commands.answers import Answer
from playprobe.playtesting.commands.english import DIRECTIONS, EXAMINE, LOOK, TAKING
from playprobe.playtesting.commands.lexicon import Lexicon, Use

# How much a command is worth, beside one that has never been tried in this place.
_AFTER_A_DEED, _WITH_MORE, _AGAIN = 0.5, 0.1, 0.001
_HINTED = 5  # A refusal that few commands get says that something is in the way.
_FEW = 12
_ALIKE_VERBS, _SAME_TO_ALL = 4, 0.02
_FIRST_THINGS = 3  # Taking and examining show whether a word is a thing.
_BACKWARDS, _AS_VERB = 0.02, 0.3  # "lamp take", and a word of the text as a verb.


class Command(NamedTuple):
    text: str
    uses: tuple[Use, ...] = ()
    noun: str = ""
    weight: float = 1


@dataclass
class Circumstances:
    """Of one game, so far. A deed is a command that was not refused, and led nowhere else."""

    place: str | None = None
    nouns: list[str] = field(default_factory=list)  # Named here.
    carried: dict[str, None] = field(default_factory=dict)
    done_to: dict[str, set[Answer]] = field(default_factory=dict)  # By noun.
    done_in: dict[str | None, set[Answer]] = field(default_factory=dict)  # By place.

    def means(self) -> set[object]:
        return {*self.carried, *(a for a in self.done_in.get(self.place, ()) if a.changes)}


@dataclass
class _Tried:
    count: int = 0
    retries: int = 0  # After a deed.
    had: set[object] = field(default_factory=set)
    answer: Answer | None = None  # The last.
    answers: set[Answer] = field(default_factory=set)


class Trials:
    def __init__(self, lexicon: Lexicon, random: Random) -> None:
        self._lexicon, self._random = lexicon, random
        self._in_place: dict[tuple[str | None, str], _Tried] = {}
        self._anywhere: dict[str, _Tried] = {}
        self._stopped_in: dict[Answer, set[str | None]] = {}  # By the answer to a direction.
        self._at_obstacle = False
        self._by_thing: dict[tuple[str | None, str], list[Answer]] = {}  # By place and noun.
        self._same_to_all: set[tuple[str | None, str]] = set()

    def note(self, command: Command, now: Circumstances, answer: Answer) -> None:
        here = self._in_place.setdefault((now.place, command.text), _Tried())
        anywhere = self._anywhere.setdefault(command.text, _Tried())
        here.had |= now.means() | now.done_in.get(now.place, set())
        deeds = now.done_to.get(command.noun, set()) - anywhere.had
        anywhere.retries += bool(anywhere.count) and any(each.is_own for each in deeds)
        anywhere.had |= now.done_to.get(command.noun, set())
        if not (here.count and answer.is_refusal):
            self._lexicon.count(
                command.uses, understood=not answer.is_refusal, as_nonsense=answer.to_nonsense
            )
        if command.noun and not (here.count or answer.to_nonsense):
            self._compare_verbs((now.place, command.noun), answer)
        if command.text in DIRECTIONS and not answer.to_nonsense:
            self._stopped_in.setdefault(answer, set()).add(now.place)
        for tried in (here, anywhere):
            tried.count, tried.answer = tried.count + 1, answer
        anywhere.answers.add(answer)

    def _compare_verbs(self, thing: tuple[str | None, str], answer: Answer) -> None:
        """A thing that is not here, or that names a way, gets one answer whatever the verb."""
        answers = self._by_thing.setdefault(thing, [])
        answers.append(answer)
        [(_, most)] = Counter(each.moved or each for each in answers).most_common(1)
        self._same_to_all.discard(thing)
        if most >= _ALIKE_VERBS and 2 * most > len(answers):
            self._same_to_all.add(thing)

    def obstacles(self) -> set[str | None]:
        """The places where a way is shut, in words that are used nowhere else."""
        rare = (
            own for answer, own in self._stopped_in.items() if len(own) == 1 and not answer.moved
        )
        return set().union(*rare)

    def is_idle(self, text: str) -> bool:
        """Whether all its answers are now known to be refusals."""
        tried = self._anywhere.get(text)
        return bool(tried and all(each.is_refusal for each in tried.answers))

    def answer_in(self, place: str | None, text: str) -> Answer | None:
        tried = self._in_place.get((place, text))
        return tried.answer if tried else None

    def best(self, now: Circumstances, count: int) -> list[tuple[float, Command]]:
        """The best last."""
        self._at_obstacle = now.place in self.obstacles()
        means, draw, rate = now.means(), self._random.random, cache(self._lexicon.rate)
        best: list[tuple[float, Command]] = [(0, Command(LOOK))]  # A heap.
        for text, uses, noun, weight in self._all(now):
            most = weight * (1 + draw())  # If it is new.
            for use in uses:
                most *= rate(*use)
            if len(best) < count or most > best[0][0]:
                command = Command(text, uses, noun, weight)
                add = heapq.heappush if len(best) < count else heapq.heappushpop
                add(best, (most * self._novelty(command, now, means), command))
        return sorted(best)

    def worth(self, command: Command, now: Circumstances, means: set[object]) -> float:
        rates = math.prod(self._lexicon.rate(*use) for use in command.uses)
        return self._novelty(command, now, means) * rates * command.weight

    def _novelty(self, command: Command, now: Circumstances, means: set[object]) -> float:
        """At most 1."""
        here = self._in_place.get((now.place, command.text))
        anywhere = self._anywhere.get(command.text)
        novelty = 1.0
        if here and here.answer:
            hinted = here.answer.heard < _FEW + here.count and not here.answer.moved
            more = _WITH_MORE * (_HINTED if hinted else 1)
            novelty = (_AGAIN if means <= here.had else more) / here.count
            if self._at_obstacle and command.text in DIRECTIONS and not here.answer.moved:
                fresh = now.done_in.get(now.place, set()) - here.had
                novelty = 1 if any(each.is_own for each in fresh) else novelty
        elif anywhere and (command.noun in now.carried or command.noun not in now.nouns):
            may_open = self._at_obstacle and command.noun in now.carried
            novelty /= anywhere.count if command.noun and not may_open else 1
        if anywhere and (deeds := now.done_to.get(command.noun, set()) - anywhere.had):
            if any(each.changes for each in deeds):
                novelty = max(novelty, _AFTER_A_DEED / anywhere.count)
            # What a deed with no visible effect has changed shows in what worked before it.
            if all(any(each.is_own for each in own) for own in (deeds, anywhere.answers)):
                novelty = max(novelty, _AFTER_A_DEED / (1 + anywhere.retries) ** 2)
        if (now.place, command.noun) in self._same_to_all:
            novelty *= _SAME_TO_ALL
        return novelty

    def _all(self, now: Circumstances) -> Iterator[tuple[str, tuple[Use, ...], str, float]]:
        """The fields of each command."""
        lexicon = self._lexicon
        nouns = [n for n in dict.fromkeys([*now.nouns, *now.carried]) if n not in lexicon.unknown]
        for word in dict.fromkeys([*lexicon.anywhere, *nouns]):
            yield (word, ((word, "alone"),), "", 1)
        verbs = [verb for verb in lexicon.verbs if verb not in lexicon.unknown]
        first = (next(filter(lexicon.has_worked, TAKING), TAKING[0]), EXAMINE)
        for noun in nouns:
            own = noun, "noun"
            for verb in verbs:
                weight = _FIRST_THINGS if verb in first else 1
                yield (f"{verb} {noun}", ((verb, "verb"), own), noun, weight)
            if lexicon.has_worked(noun):
                for verb in verbs:
                    uses = (verb, "verb"), own
                    yield (f"{noun} {verb}", uses, noun, _BACKWARDS)
                for verb in (word for word in now.nouns if word not in lexicon.verbs):
                    yield (f"{verb} {noun}", ((verb, "verb"), own), noun, _AS_VERB)
