"""Decides which notes declare which effects of an update's edits. In doubt, none does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from playprobe.edits.edit import Edit
from playprobe.notes.claim import Note
from playprobe.notes.matching.covering import covered
from playprobe.notes.matching.effects import Change, Effect, action_terms, differing_terms
from playprobe.notes.matching.fitting import Fitter, profile_of
from playprobe.notes.matching.misstating import is_misstated
from playprobe.notes.matching.stance import promises_no_change
from playprobe.notes.matching.statements import Statement, says_play_changed, statements_of
from playprobe.notes.matching.terms import Vocabulary, terms_of

__all__ = ["Change", "Declaration", "Declarations", "Effect", "declare", "says_play_changed"]


@dataclass(frozen=True)
class Declaration:
    notes: tuple[frozenset[int], ...]  # For each effect, the notes that declare it.
    likeliest: int | None  # If some effect is undeclared, the note that came nearest.


@dataclass(frozen=True)
class Declarations:
    changes: list[Declaration]
    edits_of: list[tuple[int, ...]]  # By note, whether or not the edits change play.
    contradicted: dict[int, int]  # From a note that claims no change to the change that it made.
    notices: list[str]


def declare(
    notes: Sequence[Note],
    edits: Sequence[Edit],
    changes: Sequence[Change],
    actions: Collection[str],
    facts: Collection[str],
    *,
    unjudged: Collection[int] = (),
    accepted: Collection[int] = (),
) -> Declarations:
    """`actions` and `facts` are all the names that the game has shown, in either version.

    Play neither confirmed nor contradicted the notes in `unjudged`. The changes in `accepted`
    contradict no note, as a commit's message cannot be mended.
    """
    matching = _Matching(notes, edits, changes, Vocabulary.of(actions, facts), unjudged)
    declarations = [matching.declaration(change) for change in changes]
    undeclared = [index for index, each in enumerate(declarations) if not all(each.notes)]
    found = {note: matching.contradiction(note, undeclared, accepted) for note in range(len(notes))}
    contradicted = {note: change for note, change in found.items() if change is not None}
    edits_of = [matching.edits_of(note) for note in range(len(notes))]
    for note, change in contradicted.items():
        edits_of[note] |= set(changes[change].edits)
    ids = {edit.id for edit in edits}
    notices = [
        f'The note "{note.text}" is tied to edit {tie}, and this update has no such edit. An '
        "edit's id changes with its text: take the new one from the report"
        for note in notes
        for tie in note.ties
        if tie not in ids
    ]
    return Declarations(
        declarations, [tuple(sorted(each)) for each in edits_of], contradicted, notices
    )


class _Matching:
    """Each statement of each note, with the edits that it was given to."""

    def __init__(
        self,
        notes: Sequence[Note],
        edits: Sequence[Edit],
        changes: Sequence[Change],
        vocabulary: Vocabulary,
        unjudged: Collection[int],
    ) -> None:
        self._notes, self._edits, self._changes = notes, edits, changes
        self._vocabulary, self._unjudged = vocabulary, unjudged
        effects: list[list[Effect]] = [[] for _ in edits]
        for change in changes:
            for index in change.edits:
                effects[index] += change.effects
        self._profiles = list(map(profile_of, edits, effects))
        self._fitter = Fitter(self._profiles, vocabulary)
        self._has_commits = any(edit.commit for edit in edits)
        self._given = [self._give(note) for note in notes]

    def edits_of(self, note: int) -> set[int]:
        given = {index for _, edits in self._given[note] for index in edits}
        return given | self._tied(self._notes[note])

    def declaration(self, change: Change) -> Declaration:
        spoken_for = [self._spoken_for(note, change) for note in range(len(self._notes))]
        notes = tuple(
            frozenset(note for note, effects in enumerate(spoken_for) if effect in effects)
            for effect in change.effects
        )
        return Declaration(notes, None if notes and all(notes) else self._likeliest(change))

    def contradiction(
        self, index: int, undeclared: Sequence[int], accepted: Collection[int]
    ) -> int | None:
        """The first change that the note denies."""
        note, given = self._notes[index], self._given[index]
        denials = [(each, edits) for each, edits in given if each.stance == "denial"]
        if note.ties or not (denials or promises_no_change(note)):
            return None
        is_whole = len(denials) == len(given) or promises_no_change(note)
        own = set(self._candidates(note))
        if self._is_by_commit(note) and is_whole:
            mine = (at for at, each in enumerate(self._changes) if own.issuperset(each.edits))
            return next((at for at in mine if at not in accepted), None)
        # Names are weaker evidence than a commit, so a change that a note declares is that note's.
        for at in (each for each in undeclared if each not in accepted):
            change = self._changes[at]
            if own.intersection(change.edits) and any(
                self._denies(each, edits, change, is_whole) for each, edits in denials
            ):
                return at
        return None

    def _denies(self, denial: Statement, given: list[int], change: Change, is_whole: bool) -> bool:
        if not denial.terms | denial.scope:  # "No gameplay changes."
            return is_whole and denial.is_outright
        edits = [self._edits[index] for index in change.edits]
        names = terms_of(*(name for edit in edits for name in (edit.place, *edit.words)))
        names = names.union(*(action_terms(x) | differing_terms(x) for x in change.effects))
        if denial.is_outright and denial.terms and denial.terms <= names:
            return True
        if denial.is_outright and denial.terms & self._vocabulary.terms - names:
            return False  # It names a thing in the game that this change does not touch.
        # A rewrite is contradicted only by an edit that fits it better than any harmless one does.
        is_its_own = bool(set(given) & set(change.edits))
        is_its_own &= all(self._profiles[index].effects for index in given)
        shared = (denial.terms | denial.scope) & names
        return is_its_own and 2 * len(shared) >= max(len(denial.terms), 1)

    def _is_by_commit(self, note: Note) -> bool:
        return bool(note.commit) and self._has_commits

    def _candidates(self, note: Note) -> list[int]:
        commit = note.commit if self._is_by_commit(note) else None
        return [index for index, edit in enumerate(self._edits) if commit in (None, edit.commit)]

    def _tied(self, note: Note) -> set[int]:
        return {index for index, edit in enumerate(self._edits) if edit.id in note.ties}

    def _is_vouched(self, note: Note) -> bool:
        among = set(self._candidates(note))
        changes = sum(not among.isdisjoint(change.edits) for change in self._changes)
        return self._is_by_commit(note) and changes == 1

    def _give(self, note: Note) -> list[tuple[Statement, list[int]]]:
        among, is_vouched = self._candidates(note), self._is_vouched(note)
        return [
            (each, self._fitter.best(each, among, is_vouched))
            for each in statements_of(note, self._vocabulary.terms)
        ]

    def _spoken_for(self, note: int, change: Change) -> Sequence[Effect]:
        if self._notes[note].ties and self._tied(self._notes[note]).intersection(change.edits):
            return change.effects
        return [
            effect
            for statement, edits in self._given[note]
            for index in edits
            if index in change.edits and not self._is_in_doubt(note, statement, index, change)
            if not (note in self._unjudged and is_misstated(statement, self._profiles[index]))
            for effect in covered(statement, self._profiles[index], self._vocabulary)
        ]

    def _is_in_doubt(self, note: int, statement: Statement, index: int, change: Change) -> bool:
        """Whether the statement could as well mean an edit that is no part of this change."""
        if self._is_vouched(self._notes[note]) or statement.claim.kind == "crash_fixed":
            return False
        rivals = self._fitter.rivals(statement, index, self._candidates(self._notes[note]))
        profiles = (self._profiles[each] for each in rivals if each not in change.edits)
        return any(not x.effects or covered(statement, x, self._vocabulary) for x in profiles)

    def _likeliest(self, change: Change) -> int | None:
        def nearness(index: int) -> tuple[bool, float]:
            note, given = self._notes[index], self._given[index]
            is_its_commit = any(note.commit == self._edits[x].commit != "" for x in change.edits)
            scores = (self._fitter.score(each, x) for each, _ in given for x in change.edits)
            return is_its_commit, max(scores, default=0)

        best = max(range(len(self._notes)), key=nearness, default=None)
        return best if best is not None and any(nearness(best)) else None
