"""Finds program text that has leaked into a story's: unfilled templates, and empty values."""

import re

from playprobe.formats.scene import Error
from playprobe.playtesting.commands.english import VERBS

_NAME = r"[A-Za-z_][\w.\[\]]+"  # One letter may be a button.
_TEMPLATE = re.compile(
    rf"\{{\{{ *{_NAME} *\}}\}}|\$?\{{(?:{_NAME}|\d)(?:![rs])?(?::[\w.<>]+)?\}}|%\({_NAME}\)[sdr]"
    r"|(?<=[^\W_]{2}[ ,])\{\}|(?<=[^\W_][,:] )\{\}"
    r"|(?<![\w%])%[sd]\b|<[\w.]+ (?:object|[\w.]+) at 0x[0-9a-f]+>|\[object \w+\]"
)
# Each is also a word, so it counts only where prose would not have it: "aged None", "You have NaN".
_VALUE = re.compile(
    r"(?<=[a-z,] )None\b(?! [A-Z])|\bNone's|\bNaN\b|\b(?:undefined|null)(?=[.,!?]|'s|$)"
)
_USAGE = re.compile(rf"(?i)(^|[\"'`:,;] ?|\n *)({'|'.join(VERBS)}|look( at)?|say|ask) $|usage:.*$")
_ADJECTIVE = re.compile(r"(?i)\b(is|are|was|were|be|been|and|or|yet|left|remains?|still|as) $")
_LAST_WORD = re.compile(r"\S*\s*\Z")
_CONTEXT = 30


def leaks_in(text: str, typed: str) -> list[Error]:
    """What the player `typed` may be said back, and `take {item}` explains a command."""
    found = [
        each
        for pattern in (_TEMPLATE, _VALUE)
        for each in pattern.finditer(text)
        if each[0].lower() not in typed.lower() and not _USAGE.search(text[: each.start()])
        if not (each[0] in ("undefined", "null") and _ADJECTIVE.search(text[: each.start()]))
    ]
    if not found:
        return []
    words = [*dict.fromkeys(re.sub("0x[0-9a-f]+>", "", each[0]) for each in found)]
    first = min(found, key=re.Match.start)
    before = text[max(first.start() - _CONTEXT, 0) : first.start()]
    shown = " ".join(f"{before}{text[first.start() : first.end() + _CONTEXT]}".split())
    # An empty value has no name, so it is told from another by the word before it.
    where = "" if _TEMPLATE.search(text) else re.sub(r"\s+", " ", _LAST_WORD.findall(before)[0])
    message = f"The text shows {' and '.join(f'`{word}`' for word in words)}: {shown}"
    return [Error("leak", message, signature="\n".join([where, *words]))]


def leaked_words(error: Error) -> list[str]:
    where, *words = error.signature.split("\n")
    return [f"{where}{word}".strip() for word in words[: 1 if where else None]]
