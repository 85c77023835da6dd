"""Reads what follows `gym:`, as in `FrozenLake-v1(map_name="8x8", is_slippery=False)`."""

import ast
from typing import Any

from playprobe.errors import PlayprobeError

# As JSON and TOML spell them. Taken for text, `false` would be true.
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}


def read_gym_id(text: str) -> tuple[str, str, dict[str, Any]]:
    """The module, which may be empty, the id, and the arguments to make it with."""
    name, bracket, rest = text.partition("(")
    module, _, environment = name.strip().rpartition(":")
    try:
        return module, environment, _arguments(bracket + rest.strip()) if bracket else {}
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise PlayprobeError(
            f"cannot read the arguments in gym:{text}. Give each once, by name, with a value as "
            """Python writes it: 'gym:FrozenLake-v1(map_name="8x8", is_slippery=False)'"""
        ) from None


def _arguments(brackets: str) -> dict[str, Any]:
    match ast.parse(f"make{brackets}", mode="eval").body:
        case ast.Call(func=ast.Name(), args=[], keywords=keywords):
            arguments = {each.arg: _value(each.value) for each in keywords if each.arg}
            if len(arguments) == len(keywords):
                return arguments
    raise ValueError


def _value(node: ast.expr) -> Any:
    """A bare word is text, since a shell may have taken its quotes."""
    if isinstance(node, ast.Name):
        return _CONSTANTS.get(node.id.lower(), node.id)
    return ast.literal_eval(node)
