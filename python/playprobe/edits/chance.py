"""Tells from its text whether an edit could move a random stream and do nothing else.

Trials decide what it does. Those of an edit that could not are just held to a higher standard.
"""

import re
from collections import Counter

from playprobe.edits.edit import Edit

_TOKEN = re.compile(r"\w+|[^\w\s]")
_COMMENT = re.compile(r"(?:#|//|--\s).*")
# What the generators of common languages and libraries, and their methods, are called.
_DRAW = re.compile(r"rand|rng|dice|roll|shuffle|choice|sample|uniform|gauss|seed", re.IGNORECASE)
_DECIDING = frozenset({"if", "elif", "else", "while", "switch", "case", "match", "return", "?"})


def may_move_chance(edit: Edit) -> bool:
    """It only adds, removes or swaps draws that decide nothing, or puts things in another order."""
    old, new = (
        Counter(_TOKEN.findall(_COMMENT.sub("", "\n".join(texts))))
        for texts in ([piece.old for piece in edit.pieces], [piece.new for piece in edit.pieces])
    )
    removed, added = old - new, new - old
    if not _DECIDING.isdisjoint(removed + added):
        return False
    if removed and added:
        return any(map(_DRAW.search, removed)) and any(map(_DRAW.search, added))
    return not (removed or added) or any(map(_DRAW.search, removed + added))
