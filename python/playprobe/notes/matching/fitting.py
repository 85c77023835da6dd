"""Gives a statement to the edits that it fits best, by the names and numbers that they share."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from playprobe.edits.edit import Edit
from playprobe.notes.matching.effects import (
    Effect,
    action_terms,
    amounts_of,
    differing_terms,
    step_terms,
)
from playprobe.notes.matching.sorts import is_of_its_sort, tells_repeat
from playprobe.notes.matching.statements import Statement
from playprobe.notes.matching.terms import (
    MEASURE_TERMS,
    Terms,
    Vocabulary,
    terms_in_order,
    terms_of,
)

# What a shared term is worth. Only edits that change play have effects, so those count for less
# than the edit's own text: otherwise they would draw a note away from an edit that was not reached.
_OWN, _NEAR, _FAR = 1.0, 0.6, 0.3
# Edits that fit this nearly as well as the best share its note, as one fix in two places does.
_TIE = 0.85
TO_SCALE = 0.5  # What numbers are worth that agree only in their ratio.
PER_STEP = ("cost", "gain", "damage", "reward")  # What one step adds to a fact.
RISES = {"cost": False, "damage": False, "gain": True}  # Whether the fact that is counted goes up.
_START = terms_of("start")


@dataclass(frozen=True)
class Profile:
    """All that is known of an edit, in the terms of notes."""

    edit: Edit
    effects: tuple[Effect, ...]
    strengths: dict[str, float]
    written: dict[str, float]  # The same without its effects: what the code alone says.
    gained: Terms  # Terms that only its new text has.
    lost: Terms

    @cached_property
    def terms(self) -> Terms:
        return frozenset(self.strengths)

    @property
    def changes_only_numbers(self) -> bool:
        return bool(self.edit.old_numbers and self.edit.new_numbers) and not self.gained | self.lost


def profile_of(edit: Edit, effects: Sequence[Effect]) -> Profile:
    old = terms_of(*(piece.old for piece in edit.pieces))
    new = terms_of(*(piece.new for piece in edit.pieces))
    # Pieces are whole lines, which may hold other edits, so they speak only for a whole file.
    whole = old | new if edit.place == edit.file else frozenset()
    own = terms_of(*edit.words) | whole
    gained, lost = own & new - old, own & old - new
    if not (edit.old_numbers and edit.new_numbers):
        lists = [each for each in effects if not each.action]
        gained |= terms_of(*(name for each in lists for name in each.added)) - old
        lost |= terms_of(*(name for each in lists for name in each.removed)) - new
    file = str(PurePosixPath(edit.file).with_suffix("")) if edit.file.strip("./") else ""
    layers = [
        (_FAR, whole.union(*map(step_terms, effects))),
        *((_NEAR, _START) for each in effects if each.facts and not each.action),
        (_NEAR, terms_of(file, *edit.context)),
        *((_NEAR, action_terms(each) | differing_terms(each)) for each in effects),
        (_OWN, terms_of(edit.place, *edit.words)),
    ]
    strengths = {term: strength for strength, terms in layers for term in terms}
    written = dict.fromkeys(whole, _FAR) | dict.fromkeys(terms_of(file, *edit.context), _NEAR)
    written |= dict.fromkeys(terms_of(edit.place, *edit.words), _OWN)
    return Profile(edit, tuple(effects), strengths, written, gained, lost)


class Fitter:
    def __init__(self, profiles: Sequence[Profile], vocabulary: Vocabulary) -> None:
        self._profiles, self._vocabulary = profiles, vocabulary
        played = [each for each in profiles if each.edit.is_play]
        self._uses = Counter(term for each in played for term in each.strengths)
        self._edits = len(played)

    def score(self, statement: Statement, index: int) -> float:
        """0 if they share no name."""
        profile = self._profiles[index]
        is_crash = statement.claim.kind == "crash_fixed"
        cures = is_crash and any(each.fixed_fault for each in profile.effects)
        if not (cures or statement.terms & profile.terms or statement.scope & profile.terms):
            return 0
        strength = profile.strengths.get
        names = sum(
            strength(term, 0) * self._rarity(term) * (2 if term in statement.subject else 1)
            for term in statement.terms
        )
        names += sum(strength(term, 0) * self._rarity(term) for term in statement.scope)
        measure = max((strength(term, 0) for term in MEASURE_TERMS[statement.measure]), default=0)
        return names + measure + 2 * (cures + shared_numbers(statement, profile))

    def best(self, statement: Statement, among: Iterable[int], is_vouched: bool) -> list[int]:
        """`is_vouched` if a commit already says that the statement is about one of these edits."""
        scores = self._scores(statement, among, is_vouched)
        if statement.is_of_presence:  # A new thing is many edits: its action, its rule, its fact.
            return [x for x in scores if not self._is_elsewhere(statement, x, scores)]
        named = {x: scores[x] for x in scores if not self._is_outnamed(statement, x, scores)}
        least = _TIE * max(named.values(), default=0)
        best = [self._profiles[index] for index in named if named[index] >= least]
        return [
            x for x in scores if any(_is_twin(self._profiles[x], each, statement) for each in best)
        ]

    def rivals(self, statement: Statement, index: int, among: Iterable[int]) -> list[int]:
        """The other edits that the statement could as well be about, twins aside."""
        if statement.is_of_presence or statement.is_wholesale:
            return []
        own, scores = self._profiles[index], self._scores(statement, among, is_vouched=False)
        least = _TIE * self.score(statement, index)

        def is_as_good(other: int) -> bool:
            profile = self._profiles[other]
            if profile.effects:
                return scores[other] >= least and not self._is_outnamed(statement, other, [index])
            # It has no effects to earn a score with, so only the code of the two can be compared.
            names = statement.terms & own.written.keys()
            return all(profile.written.get(each, 0) >= own.written[each] for each in names) and (
                shared_numbers(statement, profile) >= shared_numbers(statement, own)
            )

        others = (x for x in scores if not _is_twin(own, self._profiles[x], statement))
        return list(filter(is_as_good, others))

    def _scores(
        self, statement: Statement, among: Iterable[int], is_vouched: bool
    ) -> dict[int, float]:
        scores = {
            index: score
            for index in among
            if (score := self.score(statement, index))
            and self._is_about(statement, self._profiles[index], is_vouched)
        }
        # Docs and tests repeat a rule in the note's own words, so they would win any contest.
        return {x: scores[x] for x in scores if self._competes(statement, x)} or scores

    def _is_outnamed(self, statement: Statement, index: int, others: Iterable[int]) -> bool:
        """Whether another edit has all that this one has of the statement, and a name more."""
        own = self._profiles[index]
        names = statement.terms & own.written.keys()
        return statement.stance == "play" and any(
            names < statement.terms & other.written.keys()
            and statement.terms & terms_of(other.edit.place, *other.edit.words) - own.terms
            and shared_numbers(statement, other) >= shared_numbers(statement, own)
            for other in (self._profiles[each] for each in others)
        )

    def _is_elsewhere(self, statement: Statement, index: int, others: Iterable[int]) -> bool:
        """Whether the statement says where the thing is, and this rule is not there."""
        own = self._profiles[index]
        if not any(each.action for each in own.effects):  # Lists of actions and facts serve all.
            return False
        missing = statement.terms - own.written.keys()
        there = (x for x in others if missing & terms_of(self._profiles[x].edit.place))
        return self._is_outnamed(statement, index, there)

    def _rarity(self, term: str) -> float:
        """1 for a term of one edit, and about a half for one that every edit has."""
        return 1 - math.log(self._uses[term] or 1) / (2 * math.log(self._edits + 1) or 1)

    def _competes(self, statement: Statement, index: int) -> bool:
        edit = self._profiles[index].edit
        return edit.is_play or statement.stance == "aside"

    def _is_about(self, statement: Statement, profile: Profile, is_vouched: bool) -> bool:
        claim, found = statement.claim, profile.terms
        shared = statement.terms & found
        if statement.stance == "denial":
            return bool(shared)
        if statement.stance == "aside":  # Most edits that share one name with it are about play.
            return len(shared) >= (2 if profile.edit.is_play else 1)
        if statement.is_of_presence:
            return self._brings(statement, profile)
        if claim.kind == "crash_fixed":
            return bool(shared) or not terms_of(claim.subject, claim.verb) & self._vocabulary.terms
        if not is_of_its_sort(statement, profile.edit):
            return False
        numbers = shared_numbers(statement, profile)
        # Any edit can end in a change of health, so names that only its effects have are too few.
        is_written = not (statement.terms | statement.scope).isdisjoint(profile.written)
        if not (is_written or numbers or is_vouched):
            return False
        if not self._has_subject(statement, found, is_vouched or numbers >= 2):
            return False
        deeds = statement.terms & (self._vocabulary.actions - self._vocabulary.facts | _START)
        is_exact = numbers and claim.new is not None
        if deeds and not deeds & found and profile.effects and not is_exact:
            return False  # It happens on another action than the one that the note names.
        if claim.new is not None and not numbers and not _may_be_misstated(statement, profile):
            return False
        needed = terms_of(claim.object) & self._vocabulary.terms
        if claim.kind in ("can_now", "no_longer") and needed and not needed & found:
            return False
        if is_vouched or statement.is_wholesale or statement.stance == "wording":
            return bool(shared)
        if claim.kind == "number" or numbers:
            return bool(shared)
        # Nothing but names ties the two, so one name is too few: "Ore now hums" names the ore.
        # An edit to a number needs most of them, unless the note speaks of an amount too.
        wanted = 3 / 4 if profile.changes_only_numbers and not statement.is_of_size else 1 / 3
        clues = len(shared) + statement.is_of_size + bool(statement.scope & found)
        clues += claim.kind in ("can_now", "no_longer") and shared == statement.terms
        return bool(shared) and clues >= 2 and len(shared) >= min(wanted * len(statement.terms), 4)

    def _has_subject(self, statement: Statement, found: Terms, is_likely: bool) -> bool:
        subject = statement.subject
        # A longer subject is a clause that was not understood, and no name.
        if len(subject) <= 3 and self._vocabulary.names_another(subject, found):
            return False
        if not subject or subject & found:
            return True
        # A name that nothing in the game or the update has may be the studio's word for the thing.
        return is_likely and not any(
            self._uses[term] or term in self._vocabulary.terms for term in subject
        )

    def _brings(self, statement: Statement, profile: Profile) -> bool:
        """Whether the edit brings in the thing that was added, or takes out what was removed."""
        fresh = profile.lost if statement.claim.kind == "removed" else profile.gained
        name = terms_in_order(statement.claim.subject) or sorted(statement.terms)
        subject, found = frozenset(name), profile.terms
        # "Sword enchantments" are enchantments, and an edit to swords is not theirs.
        is_named = bool(name) and 2 * len(subject & found) + (name[-1] in found) > len(subject)
        is_another = self._vocabulary.names_another(subject, found)
        return is_named and bool(subject & fresh) and not is_another


def _is_twin(one: Profile, another: Profile, statement: Statement) -> bool:
    """A price is often written twice in one function: where it is checked and where it is paid."""
    edit, other = one.edit, another.edit
    if (edit.file, edit.place) == (
        other.file,
        other.place,
    ) and one.gained & another.gained & statement.terms:
        return True
    marks = [(x.file, x.place, set(x.old_numbers), set(x.new_numbers)) for x in (edit, other)]
    return edit is other or (bool(edit.new_numbers) and marks[0] == marks[1])


def _may_be_misstated(statement: Statement, profile: Profile) -> bool:
    """Whether an edit that has none of a note's numbers could still be the one that it means."""
    counts = bool(profile.edit.new_numbers) or bool(profile.gained & statement.terms)
    counts |= tells_repeat(statement)  # A call that is written out again has no 2 in it.
    return counts and statement.claim.old is None


def shared_numbers(statement: Statement, profile: Profile) -> float:
    """About 1 for each number of the statement that the edit or its effects have."""
    edit, claim = profile.edit, statement.claim
    if claim.new is None and claim.old is None and not statement.numbers:
        return 0
    written = written_numbers(statement, edit)
    return max([written, *(measured_numbers(statement, each) for each in profile.effects)])


def written_numbers(statement: Statement, edit: Edit) -> float:
    return _matches(statement, edit.old_numbers, edit.new_numbers)


def measured_numbers(statement: Statement, effect: Effect) -> float:
    pairs = [(each.old, each.new) for each in amounts_of(effect)]
    pairs += [
        (old, new)
        for _, before, old, new in effect.facts
        if isinstance(old, int | float) and isinstance(new, int | float) and before != new
    ]
    return max((_matches(statement, [old], [new]) for old, new in pairs), default=0)


def _matches(statement: Statement, olds: Sequence[float], news: Sequence[float]) -> float:
    olds, news = [abs(each) for each in olds], [abs(each) for each in news]
    pairs = list(zip(olds, news, strict=False))
    steps = [abs(new - old) for old, new in pairs]
    steps += [each for old, new in pairs if old for each in (new / old, abs(new / old - 1))]
    claim = statement.claim
    # "Now costs 1" gives a value, and says nothing of an edit that differs by 1.
    loose = sum(
        _is_among(each, [*olds, *news, *([] if each in (claim.old, claim.new) else steps)])
        for each in statement.numbers
    )
    is_share = "%" in claim.text or claim.measure == "chance"
    if is_share:  # Code has a share as a fraction or as a percentage.
        olds, news = ([*side, *(each / 100 for each in side)] for side in (olds, news))
        percents = [each / 100 for each in statement.numbers]
        loose = max(loose, sum(_is_among(each, [*olds, *news, *steps]) for each in percents))
    exact = min(2, _is_among(claim.old, olds) + _is_among(claim.new, news) + loose)
    # The note may count seconds where the code counts frames.
    ratios = [new / old for old, new in pairs if old]
    is_to_scale = claim.old and claim.new and _is_among(claim.new / claim.old, ratios)
    return exact or TO_SCALE * bool(is_to_scale)


def _is_among(value: float | None, values: Iterable[float]) -> bool:
    return value is not None and any(math.isclose(abs(value), x, rel_tol=1e-3) for x in values)
