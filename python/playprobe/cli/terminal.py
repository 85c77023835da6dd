"""Puts lines on standard output, whatever a game's words hold."""

import sys
from contextlib import suppress


def plain(text: str) -> str:
    """A game's words must not move the cursor, or defeat the terminal's encoding."""
    printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return printable.encode(encoding, "backslashreplace").decode(encoding)


def say(line: str = "") -> None:
    with suppress(BrokenPipeError):  # `| head` must not change the exit status.
        print(plain(line), flush=True)


def count(number: float, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
