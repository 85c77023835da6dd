"""Reads the claims of one note. What is not understood for sure is only "changed"."""

import re
from dataclasses import dataclass, field, replace

from playprobe.notes.claim import Claim
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.abilities import ability_claims, as_effect
from playprobe.notes.english.additions import about_new_thing, presence_claims
from playprobe.notes.english.clauses import clauses, respell, sentences
from playprobe.notes.english.conditions import split_condition
from playprobe.notes.english.fixes import FIXED, bug_claims, crash_claims, unblocked_claims
from playprobe.notes.english.numbers import number_claims
from playprobe.notes.english.phrases import (
    at_preposition,
    attribute,
    first_clause,
    leading_deed,
    named,
)
from playprobe.notes.english.predicates import split_predicate
from playprobe.notes.english.sections import Mood, mood_of

MAX_NOTE = 2000
MAX_SENTENCE = 400

_LABEL = re.compile(
    r"\[([\w &/-]{1,30})\]:? *|([^\W\d][\w '&/-]{0,40}?)(?:\([^()]*\))?!?(?:: | - )"
)
_PENDING = lex.pattern(
    r"\b(?:coming soon|(?:next|future|later) (?:update|patch|release|version)s?|we (?:plan|hope"
    r"|intend)|not yet|unchanged|still|remains?|as before)\b"
)
_HEDGE = lex.pattern(r"\b(?:might|may(?! now)|maybe|probably|revert(?:ed|s)?|temporarily)\b")
_TOLD_AS_NEWS = lex.pattern(rf"\b(?:now|no longer|any ?more)\b|^(?:{lex.CHANGED}|added|removed)\b")
_OLD_VALUE = lex.pattern(
    r"(?:previously|before(?: this)?,?|(?:it|they|this) (?:was|were|used to \w+)|was|up from"
    r"|down from),?(?: (?:it|they) \w+)? (\d[\w .,%]*)"
)
_WAS_AND_IS = lex.pattern(
    r"(.+?) (?:used to (\w+)|was|were) (\d[\w .%]*?)[,;.]? (?:but |and )?(?:now (?:it |they )?"
    r"|(?:it|they) (?:is |are )?now |is now )(?:[a-z]+ )?(\d[\w %]*(?:\.\d+)?)"
)
_VERBLESS = lex.pattern(r"(?:now|no longer|can|cannot|will|is|are|has|have)\b")
_ALTERED = lex.pattern(rf"^(?:\w+ly )?(?:{lex.CHANGED}|made|moved|renamed|replaced|redesigned) ")
_ALTERED_LAST = lex.pattern(rf" (?:{lex.CHANGED})$")
_MAY_BE_LIMITED = ("number", "can_now", "does_now", "no_longer")
_UNKNOWN_VERB = re.compile(r" \w+s (?=(?:an?|the|it|them|from) )|(?<=s) \w+ (?=(?:an?|the|from) )")


@dataclass
class _Reading:
    mood: Mood = "plain"
    # What "it" means, and the subject of a clause that has none.
    topic: str = ""
    # The thing that the note's own label names: the "Inferno" of "Inferno: price 80 -> 110".
    owner: str = ""
    claims: list[Claim] = field(default_factory=list)


def parse_claims(text: str, section: str = "") -> tuple[Claim, ...]:
    """`section` holds the headings above the note, outermost first, joined by " / "."""
    reading = _Reading()
    for heading in section.split(" / ")[-8:]:
        _take_label(reading, heading)
    note = _without_labels(reading, respell(text[:MAX_NOTE]))
    if reading.mood == "pending" or (_PENDING.match(text) and " will " in note):
        return ()
    note = _WAS_AND_IS.sub(_as_change, note) if len(note) <= MAX_SENTENCE else note
    parts = [part.strip(" .!?") for each in sentences(note) for part in each.split("; ")]
    if len(text) > MAX_NOTE:
        parts = parts[:-1]  # It may have been cut in the middle of a number.
    for index, part in enumerate(parts):
        if not part or len(part) > MAX_SENTENCE or _OLD_VALUE.fullmatch(part):
            continue
        if old := _OLD_VALUE.fullmatch("".join(parts[index + 1 : index + 2])):
            part += f" (was {old[1]})"
        for position, clause in enumerate(clauses(part)):
            _add(reading, _read(reading, _with_subject(reading, clause, position > 0)))
    return tuple(dict.fromkeys(reading.claims))


def _as_change(match: re.Match[str]) -> str:
    return f"{match[1]} now {match[2] or 'is'} {match[4]} instead of {match[3]}"


def _take_label(reading: _Reading, label: str) -> None:
    mood = mood_of(label)
    if mood is None:
        reading.topic = "" if re.fullmatch(r"v?[\d.]+", label) else named(label[:80])
    elif mood != "plain" and reading.mood != "pending":
        reading.mood = mood


def _without_labels(reading: _Reading, note: str) -> str:
    while match := _LABEL.match(note):
        label, rest = match[1] or match[2], note[match.end() :]
        if not mood_of(label):
            is_clause = len(label.split()) > 4 or _TOLD_AS_NEWS.search(label) or FIXED.match(label)
            is_value = re.match(r"(?:from |now )?[-+$]?\d", rest)
            is_new_name = reading.mood in ("added", "removed") and not _TOLD_AS_NEWS.search(rest)
            if match[2] and (
                is_clause or is_value or is_new_name or re.match("(?i)add |new ", label)
            ):
                break
            if (owned := attribute(label)).name and not owned.owner:
                break
        _take_label(reading, label)
        reading.owner = "" if mood_of(label) or label.endswith("s") else reading.topic
        note = rest
    return note


def _with_subject(reading: _Reading, clause: str, continues: bool) -> str:
    clause = re.sub(r"(?i)^(?:and|also|additionally|in addition|finally|however),? ", "", clause)
    clause = re.sub(r"(?i)^now,? (you|it|they|an?|the|players) (\w+)", _now_moved, clause)
    topic = reading.topic
    if not topic or not clause:
        return clause
    first, _, rest = clause.partition(" ")
    if first.lower() in lex.PRONOUNS and not re.search(r"possible to|\d.* to \w+ an? ", rest):
        return f"{topic} {rest}"
    if first.lower() in ("its", "their"):
        return f"{topic}'s {rest}"
    is_verb = lex.stem(first) in lex.VERBS and not first.endswith("ing") and "->" not in rest
    is_verb &= bool(re.match(r"\d|(?:for|up to|an?|more|less) ", rest)) or continues
    if _VERBLESS.match(clause) or (is_verb and not re.match(rf"(?:{lex.CHANGED}|from|to)\b", rest)):
        now = "now " if continues and not _TOLD_AS_NEWS.search(clause) else ""
        return f"{topic} {now}{clause[0].lower()}{clause[1:]}"
    return clause


def _now_moved(match: re.Match[str]) -> str:
    return match[0] if match[1].lower() in lex.ARTICLES else f"{match[1]} now {match[2]}"


def _read(reading: _Reading, clause: str) -> list[Claim]:
    topic = reading.topic
    says_fixed = bool(FIXED.search(clause))
    is_fix = says_fixed or reading.mood == "fixed"
    if not says_fixed and _PENDING.search(clause) and not _TOLD_AS_NEWS.search(clause):
        return [Claim("detail", clause, _changed(clause, topic).subject)]
    if how := re.fullmatch(r"(?i)changed how (.+) works?", clause):
        return [Claim("changed", clause, how[1])]
    if crashes := crash_claims(clause, is_fix, topic):
        return crashes
    is_news = bool(_TOLD_AS_NEWS.search(clause))
    if says_fixed or (is_fix and not is_news):
        return unblocked_claims(clause) or bug_claims(clause, topic) or [_changed(clause, topic)]

    follows_addition = any(claim.kind == "added" for claim in reading.claims)
    describes = follows_addition or (reading.mood == "added" and bool(reading.claims))
    is_about_it = follows_addition and clause.startswith(f"{topic} ")
    if describes and (is_about_it or not (is_news or re.search(r"->|instead of|\(was", clause))):
        subject = topic if is_about_it else _changed(clause, topic).subject
        return [
            replace(claim, text=clause)
            for claim in about_new_thing(_marked(clause, topic) if is_about_it else clause, subject)
        ]

    claims = _statement(reading, clause)
    main, condition = split_condition(clause)
    if condition and all(claim.kind == "changed" or condition in claim.subject for claim in claims):
        limited = _statement(reading, main)
        if limited and all(each.kind in _MAY_BE_LIMITED for each in limited):
            claims = [
                replace(each, text=clause, condition=f"{each.condition} {condition}".strip())
                for each in limited
            ]
    if victim := lex.TO_PLAYER.search(clause):  # Play does not know which health is the player's.
        claims = [replace(x, condition=victim[0]) if x.measure == "damage" else x for x in claims]
    if _HEDGE.search(clause):
        return [replace(claim, kind="changed") for claim in claims]
    return claims


def _marked(clause: str, subject: str) -> str:
    """With "now" after the subject, where it tells the verb from the last word of a name."""
    return clause if " now " in clause else f"{subject} now{clause.removeprefix(subject)}"


def _statement(reading: _Reading, clause: str) -> list[Claim]:
    topic, mood = reading.topic, reading.mood
    if re.match(r"(?i)add(?:ed)? (?:the |an )?ability to ", clause):
        return ability_claims(clause, topic)
    bare_names = mood if (mood == "added" or mood == "removed") and not reading.claims else None
    if presence := presence_claims(clause, bare_names):
        return presence
    if re.match(r"(?i)(?:added|removed) ", clause):
        return []
    denied = re.search(r"(?i)\b(?:no longer|cannot|never|(?:do|does|will|is|are) not)\b", clause)
    numbers = [] if denied else number_claims(clause, topic)
    if numbers and mood == "added" and not _TOLD_AS_NEWS.search(clause):
        return [replace(claim, of_new_thing=claim.old is None) for claim in numbers]
    return numbers or ability_claims(clause, topic) or [as_effect(_changed(clause, topic))]


def _changed(clause: str, topic: str) -> Claim:
    said = split_predicate(clause)
    if _ALTERED.match(clause) and " now " not in clause:
        said = said._replace(subject=_ALTERED.sub("", clause), verb="", rest="")
    elif not said.verb and (guess := _UNKNOWN_VERB.search(clause)):
        said = said._replace(subject=clause[: guess.start()])
    verb, subject = leading_deed(_ALTERED_LAST.sub("", first_clause(said.subject)))
    owned = attribute(subject)
    name = named(owned.owner if owned.name else subject) or verb
    if not name and (owned.name or not subject.strip()):
        name = topic
    active = lex.deed(said.verb) if lex.is_verb(said.verb) or " now " in clause else ""
    thing = at_preposition(said.rest)[0] if active and not verb else ""
    return Claim("changed", clause, name, verb or active, thing, owned.measure)


def _of_owner(reading: _Reading, claim: Claim) -> Claim:
    """After "Inferno: price 80 -> 110," a "burn radius" is the inferno's too."""
    owner = reading.owner
    is_part = claim.kind == "number" and claim.subject[:1].islower() and owner not in claim.subject
    return replace(claim, subject=f"{owner} {claim.subject}") if owner and is_part else claim


def _add(reading: _Reading, claims: list[Claim]) -> None:
    claims = [_of_owner(reading, claim) for claim in claims]
    if len(claims) == 1 and reading.claims and (joined := _joined(reading.claims[-1], claims[0])):
        reading.claims[-1] = joined
        return
    reading.claims += claims
    if claims and claims[0].subject and not claims[0].of_new_thing:
        is_part = reading.owner and claims[0].subject.startswith(f"{reading.owner} ")
        reading.topic = reading.owner if is_part else claims[0].subject


def _joined(bug: Claim, cure: Claim) -> Claim | None:
    """One claim from "Fixed a log making 3 planks" and "It now makes 4"."""
    if bug.kind != "changed" or bug.old is None or bug.new is not None or cure.new is None:
        return None
    if (bug.subject, bug.measure) != (cure.subject, cure.measure) or cure.kind != "number":
        return None
    if cure.old is not None or cure.object not in ("", bug.object):
        return None
    direction = (cure.new > bug.old) - (cure.new < bug.old)
    text = f"{bug.text}. {cure.text}"
    return replace(bug, kind="number", text=text, new=cure.new, direction=direction)
