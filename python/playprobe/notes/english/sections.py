"""Tells what a heading or a label, such as "Bugfixes" or "feat:", makes of the notes under it."""

from typing import Literal

from playprobe.notes.english import lexicon as lex

Mood = Literal["added", "removed", "fixed", "pending", "plain"]

_MOODS: dict[Mood, str] = {
    "pending": r"known (?:issues?|bugs?|problems?)|upcoming(?: \w+)?|coming (?:soon|next)|planned"
    r"(?: \w+)?|roadmap|to ?do|deprecated|deprecations",
    "fixed": r"(?:\w+ )?(?:bug ?|hot ?)?fix(?:e[sd])?(?: (?:bugs?|issues?|crashes))?"
    r"(?: (?:in|and|&) .+)?|bugs?|crashes|(?:resolved|closed) issues"
    r"|(?:bugs|issues) (?:resolved|squashed)",
    "added": r"add(?:ed|itions?)?|feat|(?:new |major |minor )?features?|new(?: \w+)?",
    "removed": r"remov(?:ed?|als?)(?: \w+)?",
    "plain": r"(?:\w+ )?(?:change[sd]?|tweaks?|improvements?|updates?|notes?|adjustments?)"
    r"|(?:re)?balanc(?:e|ing)|other|misc(?:ellaneous)?|general|gameplay|what's (?:new|changed)"
    r"|changelog|highlights|chore|docs|perf|refactor|style|tests?|build|ci|revert|buffs?|nerfs?"
    r"|breaking|security|performance|audio|sounds?|graphics|ui|qol|quality of life",
}
_PATTERNS = {mood: lex.pattern(rf"\W*(?:{text})\W*") for mood, text in _MOODS.items()}


def mood_of(label: str) -> Mood | None:
    """None for a label that may be the name of a thing."""
    return next((mood for mood, form in _PATTERNS.items() if form.fullmatch(label[:80])), None)
