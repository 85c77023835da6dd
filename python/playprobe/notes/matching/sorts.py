"""Tells whether an edit is the sort of change that a statement tells of, by the edit's text."""

import re

from playprobe.edits.edit import Edit
from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching.statements import Statement
from playprobe.notes.matching.terms import MEASURE_TERMS, terms_of

_TELLS_LIMIT = lex.pattern(
    r"\b(?:off[- ]by[- ]one|limits?|boundary|(?:upper|lower) bounds?|thresholds?|caps?|capped)\b"
)
# "Twice as much" and "twice the gold" are sizes.
_TELLS_REPEAT = lex.pattern(
    r"\b(?:twice|(?:two|three|\d+) times|a second time)\b(?! (?:as|the|its|their|more|\w+er)\b)"
)
_TELLS_ADDITION = lex.pattern(r"^(?:add(?:ed|s)?|introduc(?:e|ed|es))\b")
_TELLS_REMOVAL = lex.pattern(r"^(?:remov|delet)(?:e|ed|es)\b")

_BOUND = re.compile(r"(?<![-=<>])[<>](?![<>])|\b(?:range|clamp|clip)\b")
_LOOP = re.compile(r"\b(?:for|while|repeat|loop)\b")
_STATEMENT = re.compile(r"[^\s;][^\n;]*")
_TOKEN = re.compile(r"\w+|[^\w\s()]")
_OFF = re.compile(r"(?i)\b(?:false|none|null|nil)\b")


def tells_repeat(statement: Statement) -> bool:
    return bool(_TELLS_REPEAT.search(statement.claim.text))


def is_of_its_sort(statement: Statement, edit: Edit) -> bool:
    """True too if the statement tells no sort."""
    text = statement.claim.text
    old = "\n".join(piece.old for piece in edit.pieces)
    new = "\n".join(piece.new for piece in edit.pieces)
    growth = len(_TOKEN.findall(new)) - len(_TOKEN.findall(old))
    pairs = list(zip(edit.old_numbers, edit.new_numbers, strict=False))
    if _TELLS_LIMIT.search(text):
        is_named = MEASURE_TERMS["limit"] & terms_of(edit.place, *edit.words)
        return bool(pairs or is_named or _BOUND.search(old) or _BOUND.search(new))
    if tells_repeat(statement):
        is_multiplied = any(a and abs(b) > abs(a) and b % a == 0 for a, b in pairs)
        is_scaled = not edit.old_numbers and any(each > 1 for each in edit.new_numbers)
        is_looped = len(_LOOP.findall(new)) > len(_LOOP.findall(old))
        is_longer = len(_STATEMENT.findall(new)) > len(_STATEMENT.findall(old))
        return is_longer or is_looped or is_multiplied or is_scaled
    if _TELLS_ADDITION.search(text):
        is_counted = bool(statement.numbers) or statement.claim.new is not None
        return growth > 0 or (growth == 0 and (is_counted or not pairs))
    if _TELLS_REMOVAL.search(text):
        is_turned_off = 0 in edit.new_numbers or len(_OFF.findall(new)) > len(_OFF.findall(old))
        return growth < 0 or is_turned_off or (growth == 0 and not pairs)
    return True
