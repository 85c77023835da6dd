"""Tells from how GAME is written what kind of game it is."""

import re


def is_library(game: str) -> bool:
    return bool(re.search(r"\.so(\.\d+)*$", game)) and not game.startswith(("gym:", "exec:"))


def is_project(game: str) -> bool:
    """As reports and scenarios name one."""
    return game.endswith("/") and not game.startswith(("gym:", "exec:"))


def is_ink(game: str) -> bool:
    """A story's source, or its compiled form."""
    return game.lower().endswith((".ink", ".json")) and not game.startswith(("gym:", "exec:"))


def is_game_file(game: str) -> bool:
    is_python = game.endswith(".py") and not game.startswith(("gym:", "exec:"))
    return is_python or is_library(game) or is_ink(game)
