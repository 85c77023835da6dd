"""Which notes own up to a shift in balance, a broken save or a slowdown."""

import re
from collections.abc import Mapping, Sequence

from playprobe.edits.edit import Edit
from playprobe.notes.claim import Note
from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching.stance import denies
from playprobe.notes.matching.statements import says_play_changed
from playprobe.notes.matching.terms import terms_of

Believed = Mapping[int, Note]  # By their place: the notes that play did not contradict.

_OF_ODDS = lex.pattern(r"\bwin[- ]?rates?\b|\bwins? (?:more|less|fewer)\b")
_OF_SAVES = lex.pattern(r"\bsave(?:s|d games?| ?(?:files?|games?|data))\b")
_BROKEN = lex.pattern(
    r"\b(?:incompatible|not compatible|can ?(?:no|')t be loaded|(?:are|be) (?:reset|lost|wiped)"
    r"|(?:no longer|will not|won't|do not|don't) (?:load|work|open))\b"
)
# "Takes longer" is mostly said of time in the game.
_DEARER = lex.pattern(r"\b(?:slower|more (?:memory|ram|cpu)|performance (?:cost|hit))\b")
_TAKEN_BACK = lex.pattern(r"\b(?:no|not|never|fix\w*|resolved?)\b|n't\b")


def _admits(note: Note, words: re.Pattern[str]) -> bool:
    found = words.search(note.text)
    return bool(found and not _TAKEN_BACK.search(note.text[: found.start()]))


def on_old_saves(notes: Believed) -> frozenset[int]:
    return frozenset(
        at for at, note in notes.items() if _OF_SAVES.search(note.text) and _admits(note, _BROKEN)
    )


def on_slowdown(notes: Believed, edits: Sequence[Edit], actions: Sequence[str]) -> frozenset[int]:
    """A tie is not enough, since it may be there for what the edit does to play."""
    names, ids = terms_of(*actions, *(edit.place for edit in edits)), {edit.id for edit in edits}
    return frozenset(
        at
        for at, note in notes.items()
        if _admits(note, _DEARER) and (ids & {*note.ties} or names & terms_of(note.text))
    )


def on_shift(
    notes: Believed, edits: Mapping[int, Edit], edits_of: Sequence[Sequence[int]], is_alone: bool
) -> frozenset[int]:
    """Each of its `edits` needs a note. Talk of win rates will do if no other edit shifted any."""
    told = [
        {
            at
            for at, note in notes.items()
            if edit.id in note.ties or (place in edits_of[at] and says_play_changed(note))
        }
        for place, edit in edits.items()
    ]
    if told and all(told):
        return frozenset[int]().union(*told)
    is_news = {
        at for at, note in notes.items() if _admits(note, _OF_ODDS) and not denies(note.text)
    }
    return frozenset(is_news if is_alone and len(edits) <= 1 else ())
