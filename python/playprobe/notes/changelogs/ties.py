"""Reads the markers that tie a note to edits: `[edit e41c07]`, `<!-- edit e41c07 -->`."""

import re

from playprobe.notes.english import lexicon as lex

_IDS = r"edits?:? +((?=[a-z]*\d|[a-f]{6}\b)\w+(?:[ ,]+\w+){0,50}?)"
_COMMENT = lex.pattern(rf"(?:\s{{0,20}})<!--\s*{_IDS}\s*-->")
_MARKER = lex.pattern(rf" ?\[{_IDS}\](?!\()")


def comments_as_markers(text: str) -> str:
    """Markup drops comments. One on a line of its own belongs to the note above it."""
    return _COMMENT.sub(r" [edit \1]", text)


def split_ties(text: str) -> tuple[str, tuple[str, ...]]:
    """The text without its markers, and the ids in them."""
    text = comments_as_markers(text)
    ids = re.findall(r"\w+", " ".join(_MARKER.findall(text)).lower())
    kept = (each for each in ids if each not in ("and", "edit"))
    return _MARKER.sub("", text), tuple(dict.fromkeys(kept))
