"""Reads TOML, with errors that name what an editor or a web page may have put into it."""

import io
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError

MAX_BYTES = 1 << 20
# More than the name of any fact has. The parser's time and memory go by the square of the number.
MAX_KEY_PARTS = 64

_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}"""
)


def read_toml(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise PlayprobeError(f"{file} is over the {MAX_BYTES >> 20} MB that it may be")
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except OSError as error:
        raise PlayprobeError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PlayprobeError(f"{file} is not UTF-8 text: save it as UTF-8") from None
    if key := _LONG_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise PlayprobeError(f"{file}:{line}: a name may have at most {MAX_KEY_PARTS} dotted parts")
    try:
        document = tomllib.loads(text)
    except RecursionError:
        raise PlayprobeError(f"{file} is nested too deeply to be settings") from None
    except ValueError as error:
        raise PlayprobeError(f"{file} is not valid TOML: {error}{_fix(text, str(error))}") from None
    _check(document, file)
    return document


def _check(value: object, file: Path, depth: int = 0) -> None:
    """Refuses what could not even be shown in a message."""
    if depth > 2 * MAX_KEY_PARTS:  # A table's name, and a key in it.
        raise PlayprobeError(f"{file} is nested too deeply to be settings")
    if isinstance(value, int) and value.bit_length() > 64:
        raise PlayprobeError(f"{file} has a whole number too large for TOML: put it in quotes")
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            _check(each, file, depth + 1)


def _fix(text: str, problem: str) -> str:
    """Told by the character at which the parser stopped."""
    place = re.search(r"\(at line (\d+), column (\d+)\)$", problem)
    if not place:
        return ". Is a quote or a bracket left open?" * problem.endswith("end of document)")
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    found = line[column : column + 1] or " "
    if not found.isascii():
        name = unicodedata.name(found, f"U+{ord(found):04X}").lower()
        if found.isspace():
            return f". That is a {name}, where TOML needs a plain one: type it again"
        if not found.isprintable():
            return f". There is an invisible character there ({name}): delete it"
        if "quotation mark" in name:
            return '. That is a curly quote, where TOML needs a straight one (")'
        return f". Outside quotes, TOML takes no {found} ({name})"
    if problem.startswith(("Unescaped", "Invalid hex value")):
        return ". Write a path with /, or put text that holds \\ in single quotes"
    if problem.startswith("Invalid value"):
        return ". Text goes in quotes, and true and false in small letters"
    if problem.startswith("Expected newline") and "=" in line[:column]:
        return ". Text goes in quotes, a list in [ ], and a number has no unit or comma"
    return ""
