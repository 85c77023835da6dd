"""Gives a claim, before any play, the edits whose code leaves no doubt that it means them.

A verdict rests on this, so it asks far more than declaring does, which has the effects to go by.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playprobe.edits.edit import Edit
from playprobe.notes.claim import Claim, Note
from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching.fitting import PER_STEP, written_numbers
from playprobe.notes.matching.statements import Statement, statements_of
from playprobe.notes.matching.terms import MEASURE_TERMS, Terms, terms_of

# It says that its subject changed, and nothing of how.
_BARE = lex.pattern(
    r"(?:changed|reworked|adjusted|tweaked|rebalanced|overhauled) "
    r"(?:how (?P<works>.+) works?|(?P<thing>(?:the )?\w+(?: \w+)?))"
)
_SPLIT_NOUN = lex.pattern(r"(cool|life|hit)_?(down|time|points)")  # Prose has these as one word.
_NEGATED = lex.pattern(r"\b(?:not?|non|unless|except|until|without|outside|or)\b|\d")
_DIGITS = lex.pattern(r"(?<!\w)[\d.]+")
_CLOCK_UNITS = lex.words("second sec s ms millisecond minute min hour day")
_QUALIFIERS = terms_of("base default start init amount count value number")
_START = terms_of("start")
_ANY_MEASURE = frozenset[str]().union(*MEASURE_TERMS.values())


class Meant(NamedTuple):
    edits: tuple[int, ...] = ()
    is_named: bool = False  # Their code names the claim's subject.


@dataclass(frozen=True)
class _Code:
    """The terms of an edit that changes a number."""

    names: tuple[Terms, ...]  # Of each name in it and around it.
    terms: Terms  # Of all those names.
    leaf: Terms  # Of the name that it sets, where its place ends in that.
    line: Terms

    @staticmethod
    def of(edit: Edit) -> "_Code":
        path = edit.place.split(".") if edit.place != edit.file else []
        names = tuple(map(_terms_of_name, (*path, *edit.words, *edit.context)))
        lines = _terms_of_name(" ".join(piece.new for piece in edit.pieces))
        leaf = _terms_of_name("".join(path[-1:]))
        terms = frozenset[str]().union(*names)
        return _Code(names, terms, leaf if leaf <= lines else frozenset(), lines)


class Meeting:
    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        playable = (at for at, edit in enumerate(edits) if edit.is_play and not edit.opaque)
        self._code = {at: _Code.of(edits[at]) for at in playable}
        played = [edit for edit in edits if edit.is_play]
        self._new_numbers = {number for edit in played for number in edit.new_numbers}
        self._is_only_numbers = all(map(_changes_only_numbers, played))

    def has_no_edit(self, claim: Claim) -> bool:
        """Whether the edits that can be read rule out that one of them is the claim's."""
        if claim.kind == "number":
            forms = {claim.new, 100 * (claim.new or 0)}  # A chance may be a percentage.
            return forms.isdisjoint(self._new_numbers)
        subject = terms_of(claim.subject)
        is_named = any(subject & code.terms for code in self._code.values())
        return self._is_only_numbers and not is_named

    def meant(self, note: Note) -> list[Meant]:
        """One for each of the note's claims."""
        told = {each.claim: each for each in statements_of(note) if each.stance == "play"}
        tied = tuple(at for at in self._code if self._edits[at].id in note.ties)
        return [self._meant(note, claim, told.get(claim), tied) for claim in note.claims]

    def _meant(
        self, note: Note, claim: Claim, statement: Statement | None, tied: tuple[int, ...]
    ) -> Meant:
        if claim.kind == "changed" and _is_bare(claim):
            subject = terms_of(claim.subject)
            return Meant(tied, bool(subject) and any(subject <= self._code[x].terms for x in tied))
        # Play counts steps, and cannot know how many make a second.
        if claim.kind != "number" or lex.singular(claim.object) in _CLOCK_UNITS:
            return Meant()
        # Names alone cannot show that a condition does not hold, nor that one without any does.
        if _NEGATED.search(claim.condition) or (claim.condition and not terms_of(claim.condition)):
            return Meant()
        among = tied or [
            x for x in self._code if self._edits[x].commit in (note.commit, "") or not note.commit
        ]
        named = self._named(statement, among) if statement else ()
        return Meant(named, True) if named else Meant(() if claim.condition else tied)

    def _named(self, statement: Statement, among: Sequence[int]) -> tuple[int, ...]:
        numbers = {at: written_numbers(statement, self._edits[at]) for at in among}
        ranks = {
            at: (numbers[at], len(statement.terms & self._code[at].terms))
            for at in among
            if self._edits[at].new_numbers and _is_about(statement, self._code[at])
        }
        best = max(ranks.values(), default=(0, 0))
        # An edit that has both its numbers may be its own, under a name that was not understood.
        if best[0] < 2 <= max(numbers.values(), default=0):
            return ()
        return tuple(at for at in ranks if ranks[at] == best)


def _terms_of_name(name: str) -> Terms:
    return terms_of(_SPLIT_NOUN.sub(lambda found: f" {found[1]}{found[2]} ".lower(), name))


def _changes_only_numbers(edit: Edit) -> bool:
    return not edit.opaque and all(
        _DIGITS.sub("", piece.old) == _DIGITS.sub("", piece.new) != "" for piece in edit.pieces
    )


def _is_bare(claim: Claim) -> bool:
    found = _BARE.fullmatch(claim.text)
    return bool(found and terms_of(found["works"] or found["thing"]) == terms_of(claim.subject))


def _is_about(statement: Statement, code: _Code) -> bool:
    claim, subject = statement.claim, statement.subject
    said = statement.terms | MEASURE_TERMS[claim.measure] | _QUALIFIERS
    # `enemy_shot_interval` says more than "shot cooldown" does, and so is another thing's.
    own = [name for name in code.names if name & subject]
    spoken = [name for name in own if name <= said]
    if not subject or not subject <= frozenset[str]().union(*spoken):
        return False
    if (
        len(subject) > 1
        and not any(subject <= name for name in spoken)
        and any(name - said for name in own)
    ):
        return False  # A stone sword's wood is no wood sword.
    if not terms_of(claim.condition) <= code.terms or (code.leaf & _ANY_MEASURE) - said:
        return False
    counted = MEASURE_TERMS[claim.measure] | terms_of(claim.object)
    if claim.measure == "limit" and _START & code.terms and not MEASURE_TERMS["limit"] & code.terms:
        return False
    # A step's amount shows its unit in play. For the others there is only the name to go by.
    if claim.measure not in PER_STEP and code.leaf - said:
        return False
    if not claim.measure:
        return terms_of(claim.object) <= code.terms | _QUALIFIERS
    # A class names its every number, so the line itself must have the thing or what is counted.
    return bool((code.line | code.leaf) & (counted | subject))
