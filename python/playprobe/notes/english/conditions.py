"""Sets apart the words of a clause that say when it holds."""

import re

from playprobe.notes.english import lexicon as lex

_LEADING = lex.pattern(
    r"((?:if|when(?:ever)?|while|during|unless|at night|on \w+ (?:mode|difficulty))\b[^,]*), (.+)"
)
_TRAILING = lex.pattern(
    r",? \(?\b((?:when(?:ever)?|while|if|unless|until|except|during|against|at night|by day)\b"
    r"|(?:on|in|at) (?:\w+ ){1,2}(?:mode|difficulty|multiplayer)\b|on (?:hard|easy|normal)\b)"
)
# What follows a condition and still belongs to the change: "at night from 2 to 3", "(was 2)".
_RESUMES = lex.pattern(
    rf" (?:(?:is |are |has been )?(?:{lex.RAISED}|{lex.LOWERED}|changed)\b|(?:from|to|by) \d"
    r"|instead of|now\b|no longer\b|\((?:was|up|down|previously|from)\b|[\d.]+%? ->)"
    r"|, (?:up|down) from|: "
)


def split_condition(clause: str) -> tuple[str, str]:
    """The clause without its condition, and that condition or nothing."""
    if leading := _LEADING.fullmatch(clause):
        return leading[2], leading[1]
    if not (found := _TRAILING.search(clause)) or not found.start():
        return clause, ""
    rest = clause[found.start(1) :]
    end = resumes.start() if (resumes := _RESUMES.search(rest)) else len(rest)
    condition = rest[:end].strip(" ()")
    if re.search(r"\d.* (?:instead of|->)|\band \d", clause[found.start(1) :]) and not resumes:
        return clause, ""  # It has numbers of its own.
    return clause[: found.start()] + rest[end:], condition
