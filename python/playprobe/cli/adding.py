"""Adds an option to the parsers of the commands that have it."""

from argparse import _ActionsContainer
from typing import Any

REPEATABLE: dict[str, Any] = {"action": "append"}
ON: dict[str, Any] = {"action": "store_true", "default": None}  # None leaves it to playprobe.toml.
OFF: dict[str, Any] = {"action": "store_false", "default": None}

_TYPES = {"N": int, "MB": int, "SECONDS": float, "SHARE": float}


def add(to: _ActionsContainer | list[Any], usage: str, text: str | None, **more: Any) -> None:
    """`usage` is such as "--seed N", where N tells the type."""
    flag, _, value = usage.partition(" ")
    typed: dict[str, Any] = {"metavar": value, "type": _TYPES.get(value)} if value else {}
    for parser in to if isinstance(to, list) else [to]:
        parser.add_argument(flag, help=text, **typed | more)
