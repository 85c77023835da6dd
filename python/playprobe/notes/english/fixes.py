"""Reads a clause about a bug: a crash that is gone, or something that behaved wrongly."""

import re
from dataclasses import replace

from playprobe.notes.claim import Claim
from playprobe.notes.english import lexicon as lex
from playprobe.notes.english.abilities import ability_claims
from playprobe.notes.english.conditions import split_condition
from playprobe.notes.english.numbers import number_claims
from playprobe.notes.english.phrases import (
    at_preposition,
    attribute,
    first_clause,
    leading_deed,
    named,
)
from playprobe.notes.english.predicates import split_predicate

FIXED = lex.pattern(
    r"^(?:we(?: have|'ve)? )?(?:fix(?:e[ds])?|resolve[ds]?|address(?:ed)?|corrected|solved|patched)"
    r"(?: for)?\b:? *|,? (?:(?:has|have) been|is(?: now)?|was|were) (?:fixed|resolved)$"
)
_PREAMBLE = lex.pattern(
    r"^(?:(?:an?|the|some) )?(?:\w+ )?(?:bug|issue|problem|glitch|exploit|error|case)s? "
    r"(?:where(?:by)?|in which|(?:that|which) (?:caused|made|let|allowed|prevented)|that|which"
    r"|with|causing|making|preventing|allowing|when|in) "
)
_STALL = r"(?:hang(?:s|ing)?|hung|freez(?:es?|ing)|froze|lock(?:s|ing)?[ -]?ups?)"
# Water freezes and pictures hang, so those words count only of the game, or as nouns.
_CRASH = lex.pattern(
    r"\b(?:crash(?:e[sd]|ing)?(?! (?:into|through|land|site|report|message|log|dump|handl))"
    r"|segfaults?|ctd"
    r"|segmentation fault|infinite loop|(?-i:[A-Z]\w+(?:Error|Exception))|exception|traceback"
    rf"|{_STALL}(?= the game)|(?<=game ){_STALL}"
    rf"|(?:^|(?<=^a )|(?<=rare )|(?<=possible )|(?<=causes a )|(?<=game no longer )"
    rf"|(?<=game would )|(?<=game could )|(?<=game to )){_STALL}(?= (?:when|while|on|after|if|in"
    r"|that|caused|during|at|upon)\b|$))\b"
)
_GONE = lex.pattern(r"\b(?:no longer|no more|not|prevent(?:ed)?|avoid(?:ed)?|stop(?:ped)?)\b")
_TRIGGER = lex.pattern(
    r"\b(?:when(?:ever)?|while|if|after|upon|on|caused by|due to|from|during|in|with|at|by) "
    r"(?:(?:you|(?:the |a )?players?) )?(?:(?:tr(?:y|ies|ied|ying)|attempt\w*) to )?(.+)"
)
_BLOCKED = lex.pattern(
    r"(.+?) (?:(?:being|was|were) (?:unable|not able) to|not being able to|could not) (.+)"
)
_LEAD_IN = lex.pattern(
    r"(?: (?:no longer|could|would|will|can|does|not|sometimes|caus\w+|mak\w+|made|leads? to|to"
    r"|raises?|throws?|an?|the|game))+ *$"
)


def crash_claims(clause: str, is_fix: bool, topic: str) -> list[Claim]:
    bug = _bug_in(clause)
    crash = _CRASH.search(bug)
    if not crash or not (is_fix or _GONE.search(bug[: crash.start()])):
        return []
    trigger = _TRIGGER.search(bug[crash.end() :])
    cause = _LEAD_IN.sub(
        "", " " + re.sub(r"(?i)^(?:prevent|avoid|stop|no more)\w*", "", bug[: crash.start()])
    ).strip()
    verb, phrase = leading_deed(trigger[1] if trigger else cause)
    first, _, rest = phrase.partition(" ")
    by_player = trigger and re.search(r"\b(?:you|players?|to) $", trigger[0][: -len(trigger[1])])
    if not verb and by_player and rest and lex.stem(first) in lex.DEEDS:
        verb, phrase = first, rest
    if not verb and (said := split_predicate(phrase)).verb:
        verb, phrase = lex.deed(said.verb), f"{said.subject} {said.rest if said.passive else ''}"
    subject, _, other = at_preposition(phrase)
    subject = named(subject) or named(cause if trigger else "") or verb or topic
    return [Claim("crash_fixed", clause, subject, verb, other)]


def unblocked_claims(clause: str) -> list[Claim]:
    """ "Fixed hogs being unable to walk" says that they now can."""
    bug, condition = split_condition(_bug_in(clause))
    if not (blocked := _BLOCKED.fullmatch(bug)):
        return []
    claims = ability_claims(f"{blocked[1]} can now {blocked[2]}", "")
    return [
        replace(each, text=clause, condition=f"{each.condition} {condition}".strip())
        for each in claims
        if each.kind == "can_now"
    ]


def bug_claims(clause: str, topic: str) -> list[Claim]:
    """The clause tells what was wrong, so a number in it is the old one."""
    bug = _bug_in(clause)
    if re.search(r"->|\bfrom \S+(?: \w+)? to \d|\(was ", bug):
        return [replace(claim, text=clause) for claim in number_claims(bug, topic)]
    said = split_predicate(bug, gerunds=True)
    verb, subject = leading_deed(first_clause(said.subject))
    subject = re.sub(r"(?i)^(?:an? |the )?(?:incorrect|wrong|broken|missing) | to$", "", subject)
    owned = attribute(subject)
    verb = verb or (lex.deed(said.verb) if lex.is_verb(said.verb) else "")
    changed = Claim("changed", clause, named(owned.owner if owned.name else subject) or topic, verb)
    stated = number_claims(f"{said.subject} now {said.verb} {said.rest}", topic)
    if (
        len(stated) != 1
        or stated[0].kind != "number"
        or said.passive
        or said.subject.endswith(" to")
    ):
        return [replace(changed, measure=owned.measure)]
    # "Logs give 3 instead of 4" under a heading may state the bug or the cure.
    is_past = (
        said.verb.endswith("ing")
        or lex.is_participle(said.verb)
        or bool(_PREAMBLE.match(FIXED.sub("", clause)))
    )
    wrong, right = stated[0].new, stated[0].old
    claim = replace(stated[0], text=clause, kind="changed", old=None, new=None, direction=0)
    if not is_past or wrong is None:
        return [claim]
    if right is None:
        return [replace(claim, old=wrong)]
    direction = (right > wrong) - (right < wrong)
    return [replace(claim, kind="number", old=wrong, new=right, direction=direction)]


def _bug_in(clause: str) -> str:
    """The clause without the words that only say that something is fixed."""
    return _PREAMBLE.sub("", FIXED.sub("", clause))
