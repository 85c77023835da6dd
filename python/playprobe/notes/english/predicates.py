"""Finds the subject and the verb of a clause."""

import re
from typing import NamedTuple

from playprobe.notes.english import lexicon as lex

_HELPERS = lex.words(
    "now will can must also only just always correctly properly finally again actually instead "
    "is are was were be been being"
)
_PIVOT = lex.pattern(
    r"(?:^| )(?=(?:now|no longer|can|cannot|will|must|is|are|was|were|has|have|had|does|did|do"
    r"|would|could|should|may|might|not|never|still|sometimes|occasionally)\b)"
)


class Predicate(NamedTuple):
    subject: str
    verb: str
    rest: str
    passive: bool = False


def split_predicate(clause: str, *, gerunds: bool = False) -> Predicate:
    """`gerunds` is for the clause after "Fixed", as in "a log making 3 planks"."""
    tokens = clause.split()
    pivot = _PIVOT.search(clause)
    start = len(clause[: pivot.start()].split()) if pivot else len(tokens)
    # "Bread costs now 2" and "Bread costs 2 now" have their verb before the pivot.
    after_now = "".join(tokens[start + 1 : start + 2]).lower()
    verb_follows = after_now.isalpha() and after_now not in lex.ARTICLES | lex.PREPOSITIONS
    if not pivot or gerunds or (tokens[start].lower().startswith("now") and not verb_follows):
        start = next((at for at in range(1, start) if _is_main(tokens, at, gerunds)), start)
    at = start
    while at < len(tokens) and tokens[at].lower() in _HELPERS:
        at += 1
    helpers = [
        token for token in tokens[start:at] if lex.stem(token.replace("being", "be")) == "be"
    ]
    subject = " ".join(tokens[:start])
    verb = tokens[at].strip(",:") if at < len(tokens) else ""
    if helpers and not lex.is_participle(verb):
        return Predicate(subject, helpers[-1], " ".join(tokens[at:]))
    if not re.fullmatch(r"[^\W\d][\w-]*", verb) or verb.lower() in lex.ARTICLES:
        return Predicate(subject, "", " ".join(tokens[at:]))
    return Predicate(subject, verb, " ".join(tokens[at + 1 :]), bool(helpers))


def _is_main(tokens: list[str], at: int, gerunds: bool) -> bool:
    word, previous = tokens[at].lower(), tokens[at - 1].lower()
    following = "".join(tokens[at + 1 : at + 2]).lower()
    if previous in lex.ARTICLES | lex.PREPOSITIONS or previous.endswith("'s"):
        return False
    if word.endswith("ing"):
        is_verb = lex.is_verb(word) or len(word) > len("string")
        return gerunds and is_verb and lex.singular(following) not in lex.DEVICES
    # A verb agrees with its subject, which tells "swords cost" from "sword cost".
    plural = previous.endswith("s") or previous in ("you", "they")
    agrees = word.endswith("s") != plural or lex.is_participle(word)
    if lex.stem(following) in lex.VERBS and following not in lex.ATTRIBUTES:
        return False
    return agrees and lex.is_verb(word)
