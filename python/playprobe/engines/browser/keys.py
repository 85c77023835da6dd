"""Finds the keys that JavaScript names, by `key`, `code` or `keyCode`. Gives their codes."""

import re
import string

from tree_sitter import Node

from playprobe.edits.languages import JAVASCRIPT
from playprobe.engines.projects.controls import is_about_keys
from playprobe.engines.projects.sources import nodes_of, spelling

ARROWS = ("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown")
_BY_NUMBER = {
    **{8: "Backspace", 9: "Tab", 13: "Enter", 16: "ShiftLeft", 17: "ControlLeft", 27: "Escape"},
    **{32: "Space", **dict(enumerate(ARROWS, 37))},
    **{ord(digit): f"Digit{digit}" for digit in string.digits},
    **{ord(letter): f"Key{letter}" for letter in string.ascii_uppercase},
}
_BY_NAME = {
    **{re.sub("^(Key|Digit|Arrow)", "", code).lower(): code for code in _BY_NUMBER.values()},
    **{code.lower(): code for code in _BY_NUMBER.values()},
    **{" ": "Space", "spacebar": "Space", "esc": "Escape"},
    **{"shift": "ShiftLeft", "control": "ControlLeft"},
}
_NAMES = "[(string_fragment) @found (pair key: (property_identifier) @found)]"
_MEMBERS = re.compile(rb"(?:[Kk]ey\w*\.|keydown-)(Arrow\w+|Key[A-Z]\b|[A-Z]+\b|Space\b)")
_HOLDERS = ("switch_case", "pair", "subscript_expression", "variable_declarator", "array")


def named_keys(root: Node, content: bytes) -> list[str]:
    named = [(n, _BY_NAME.get(_as_name(n))) for n in nodes_of(root, JAVASCRIPT, _NAMES)]
    numbers = (n for n in nodes_of(root, JAVASCRIPT, "(number)") if spelling(n).isdigit())
    named += [(n, _BY_NUMBER.get(int(spelling(n)))) for n in numbers if _is_looked_up(n)]
    keys = {key for node, key in named if key and is_about_keys(node, content)}
    keys |= {_BY_NAME.get(name.decode().lower(), "") for name in _MEMBERS.findall(content)}
    return sorted(keys.union(ARROWS if b"createCursorKeys" in content else ()) - {""})


def _as_name(node: Node) -> str:
    """A property called `x` or `left` is seldom a key, but `ArrowLeft` always is."""
    text = spelling(node)
    return text.lower() if node.type == "string_fragment" or text in _BY_NUMBER.values() else ""


def _is_looked_up(number: Node) -> bool:
    parent = number.parent
    operator = spelling(parent.child_by_field_name("operator")) if parent else ""
    return operator in ("==", "===") or (parent is not None and parent.type in _HOLDERS)
