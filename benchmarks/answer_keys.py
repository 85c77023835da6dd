"""Reads the built-in games' answer keys. They score runs, and no agent sees them."""

import re
from pathlib import Path

_VERSION = 4


def _key(game: str) -> str:
    return (
        Path(__file__).parents[1] / "envs/builtin" / game.split(":")[0] / "answer_key.h"
    ).read_text()


def updated_elements(game: str) -> dict[str, str]:
    """A pattern for each."""
    rows = re.findall(r'^ +\{"([a-z ]+)", \d, "(.+)"\},$', _key(game), re.MULTILINE)
    return {name: pattern.replace("\\\\", "\\") for name, pattern in rows}


def reachable_functions(game: str) -> set[str]:
    """Those of the last version."""
    table = _key(game).split("kReachableFunctions[] = {")[1].split("};")[0]
    return {
        name
        for first, last, names in re.findall(r"\{(\d), (\d),([^}]+)\}", table)
        if int(first) <= _VERSION <= int(last)
        for name in re.findall(r"\w+", names)
    }
