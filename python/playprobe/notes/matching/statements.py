"""Turns a note into statements: its claims, in the terms and numbers that an edit can share."""

import re
from dataclasses import dataclass, replace

from playprobe.notes.claim import Claim, Measure, Note
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.quantities import factors_in, in_digits
from playprobe.notes.english.sections import mood_of
from playprobe.notes.matching import stance
from playprobe.notes.matching.stance import Stance
from playprobe.notes.matching.terms import Terms, terms_of

_NUMBER = re.compile(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?)(?: ?(?:/|:|in|to) ?(\d+)\b(?!\.\d))?")
# A parsed claim has its measure only where the parser is sure enough for a verdict.
_MEASURE_WORDS: dict[Measure, re.Pattern[str]] = {
    "chance": lex.pattern(r"\b(?:chances?|odds|probabilit\w+|often|likely|rarer|common)\b"),
    "time": lex.pattern(r"\b(?:faster|slower|quick\w+|slowly|sooner|sped|speed|cooldown)\b"),
    "damage": lex.pattern(r"\b(?:damage|(?:hit|bite|strike)s?(?: \w+){0,3} (?:harder|softer))\b"),
    "cost": lex.pattern(r"\b(?:costs?|prices?|cheaper|dearer|pricier|expensive)\b"),
    "reward": lex.pattern(r"\b(?:rewards?|payouts?|payoffs?|scor(?:es?|ing))\b"),
    "gain": lex.pattern(r"\b(?:yields?|yielding)\b"),
}
_OF_SIZE = lex.pattern(
    rf"\b(?:{lex.RAISED}|{lex.LOWERED}|(?<!no )more|less|fewer|too|amount|number of|stronger|weaker"
    r"|harder|easier"
    r"|tougher|bigger|larger|smaller|higher|further|farther|wider|(?<!no )longer|shorter)\b"
)
_WHOLESALE = lex.pattern(
    r"\b(?:rework|rebalanc|retun|overhaul|buff|nerf|revamp)(?:e|ed|s)?\b|^balanced? "
)
_FIX = lex.pattern(r"\b(?:fix\w*|resolved?|correct\w*|no longer|prevent\w*|handle[ds]?|avoid\w*)\b")
_NEWS = lex.pattern(
    rf"\b(?:now|no longer|any ?more|instead|{lex.CHANGED}|fix\w*|add(?:ed|s)?|remov(?:e|ed|es)"
    r"|ma[kd]es?|allow\w*|prevent\w*|let|stop\w*|correct|replace[ds]?|new|cannot|do not|give)\b|->"
)


@dataclass(frozen=True)
class Statement:
    claim: Claim
    stance: Stance
    terms: Terms
    subject: Terms  # The thing that it is about.
    scope: Terms  # From headings and prefixes, which say where to look and no more.
    numbers: tuple[float, ...]  # All but the claim's own old and new.
    measure: Measure
    is_news: bool  # It tells of a change, and does not merely mention a thing.
    is_of_size: bool  # It says that there is more or less of something.
    is_fix: bool
    is_outright: bool  # It denies a change in so many words, and does not merely imply that.
    is_wholesale: bool  # "Reworked the furnace" speaks for all that the furnace does.

    @property
    def is_of_presence(self) -> bool:
        return self.claim.kind in ("added", "removed") or self.claim.of_new_thing


def statements_of(note: Note, known: Terms = frozenset()) -> list[Statement]:
    labels, text = stance.labels_of(note)
    claims = list(note.claims)
    if not claims and "pending" not in map(mood_of, labels) and not re.search(r"\bwill\b", text):
        claims = [Claim("changed", text)]
    if any(
        claim.kind in ("added", "changed", "does_now") and not claim.of_new_thing
        for claim in claims
    ):
        # What describes a new thing is declared with it, and must not stray to an old one.
        claims = [claim for claim in claims if not claim.of_new_thing]
    found = [_statement(claim, claims, labels, known) for claim in claims]
    if stance.denies_all_play(text):
        is_aside = any(each.stance == "aside" for each in found)
        whole = _statement(Claim("changed", text), [], labels, known)
        return [replace(whole, stance="aside" if is_aside else "denial")]
    return found


def says_play_changed(note: Note) -> bool:
    """False for notes on looks, sound, speed, docs and refactoring, and for denials."""
    is_quoted = bool(re.search(r"[\"\u201c].+[\"\u201d]", note.text))
    return any(
        (each.stance == "play" or (each.stance == "wording" and is_quoted))
        and bool(each.terms)
        and each.is_news
        for each in statements_of(note)
    )


def _statement(claim: Claim, claims: list[Claim], labels: list[str], known: Terms) -> Statement:
    position = stance.stance_of(claim, labels, known)
    text = stance.without_denial(claim.text) if position == "denial" else claim.text
    # "Swords and shields now cost 3 ore" is a claim for each, and neither is about the other.
    theirs = terms_of(*(f"{each.subject} {each.object}" for each in claims if each.text == text))
    terms = terms_of(text) - (theirs - terms_of(claim.subject, claim.object))
    subject = terms_of(claim.subject)
    if position == "denial":
        subject &= terms
    measure = claim.measure or next(
        (each for each, form in _MEASURE_WORDS.items() if form.search(text)), ""
    )
    numbers = _numbers(text)
    is_of_size = bool(measure or numbers or claim.direction or _OF_SIZE.search(text))
    is_listed = any(mood_of(label) in ("added", "removed", "fixed") for label in labels)
    is_wholesale = bool(_WHOLESALE.search(text))
    is_parsed = claim.kind not in ("changed", "detail")
    return Statement(
        claim,
        position,
        terms | subject,
        subject,
        terms_of(*(label for label in labels if not mood_of(label))) - terms,
        tuple(each for each in numbers if each not in (claim.old, claim.new)),
        measure,
        is_news=is_parsed or is_listed or is_of_size or is_wholesale or bool(_NEWS.search(text)),
        is_of_size=is_of_size,
        is_fix="fixed" in map(mood_of, labels) or bool(_FIX.search(text)),
        is_outright=stance.denies(claim.text),
        is_wholesale=is_wholesale,
    )


def _numbers(text: str) -> list[float]:
    found = factors_in(text)
    for first, second in _NUMBER.findall(in_digits(text)):
        found.append(float(first.replace(",", "")))
        if second and float(second):  # A ratio such as 3:2 or 1 in 5, or the two ends of a change.
            found += [float(second), found[-1] / float(second)]
    return list(dict.fromkeys(found))
