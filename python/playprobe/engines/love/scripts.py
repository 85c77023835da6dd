"""Rewrites Lua to be traced, and finds the keys that it names."""

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from playprobe.edits.languages import LUA
from playprobe.engines.projects.controls import is_about_keys
from playprobe.engines.projects.marks import NUMBER, Marker, Syntax
from playprobe.engines.projects.rewriting import Rewritten
from playprobe.engines.projects.sources import Patch, nodes_of, parsed, patched, spelling

_SYNTAX = Syntax(
    LUA,
    functions=LUA.functions,
    blocks=LUA.blocks,
    breaks=frozenset({"label_statement"}),
    before_statement=f" __ran[{NUMBER}]=true; ",
    elif_type="elseif_statement",
    around_condition=(f" __hooks.mark({NUMBER}) or (", ") "),
)
# A string's methods are there in any environment that a chunk is given. A thread has no hooks.
_OPENING = (
    'local __hooks = ("").playprobe or {ran = {}, mark = function() end, key = function(k) '
    "return k end}; local __ran = __hooks.ran; "
)
_BEFORE_CODE = re.compile(rb"(\xef\xbb\xbf)?(#[^\n]*\n)?")
_KEYS = re.compile(
    r"[a-z0-9]|f[1-9]|f1[0-2]|up|down|left|right|space|return|escape|tab|backspace|delete"
    r"|home|end|pageup|pagedown|kpenter|[lr](shift|ctrl|alt)"
)


def rewrite_script(file: Path, content: bytes) -> Rewritten:
    root = parsed(content, LUA)
    keys = named_keys(root, content)
    if root.has_error:  # Marks in code that is misread might break it.
        return Rewritten(content, keys=keys)
    marker = Marker(_SYNTAX, root)
    marker.mark_all()
    start = found.end() if (found := _BEFORE_CODE.match(content)) else 0
    patches = [Patch(start, start, _OPENING), *marker.patches, *_stored_keys(root)]
    return Rewritten(patched(content, patches), marker.marks, keys)


def named_keys(root: Node, content: bytes) -> list[str]:
    strings = nodes_of(root, LUA, "(string_content)")
    named = ((node, "space" if spelling(node) == " " else spelling(node)) for node in strings)
    return sorted(
        {key for node, key in named if _KEYS.fullmatch(key) and is_about_keys(node, content)}
    )


def _stored_keys(root: Node) -> Iterator[Patch]:
    """In `t[k] = v`, the hooks number an object `k`, so that `pairs` need not go by its address."""
    for targets in nodes_of(root, LUA, "(variable_list)"):
        for target in targets.named_children:
            key = target.child_by_field_name("field")
            is_indexed = target.type == "bracket_index_expression"
            if is_indexed and key and key.type in ("identifier", "dot_index_expression"):
                yield Patch(key.start_byte, key.start_byte, "__hooks.key(")
                yield Patch(key.end_byte, key.end_byte, ")")
