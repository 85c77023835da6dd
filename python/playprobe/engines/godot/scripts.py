"""Rewrites GDScript 2 to be traced, and to get its time and chance from kit/godot4/hooks.gd."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from playprobe.edits.languages import GDSCRIPT
from playprobe.engines.projects.marks import NUMBER, Mark, Marker, Syntax
from playprobe.engines.projects.rewriting import Rewritten
from playprobe.engines.projects.sources import Patch, nodes_of, parsed, patched, spelling

_HOOKS = "PlayprobeHooks"
_SYNTAX = Syntax(
    GDSCRIPT,
    functions=GDSCRIPT.functions | {"lambda", "get_body", "set_body"},
    blocks=frozenset({"body"}),
    breaks=frozenset({"await_expression"}),
    before_statement=f"{_HOOKS}.ran[{NUMBER}] = 0; ",
    elif_type="elif_clause",
    around_condition=(f" {_HOOKS}.mark({NUMBER}) or (", ")"),
)
# Calls whose result would differ between two plays, or that would outlast an episode. Each pattern
# ends before the call's bracket.
_STAND_INS = {
    r"Time\.get_ticks_usec": "microseconds",
    r"Time\.get_ticks_msec": "milliseconds",
    r"Time\.get_unix_time_from_system": "unix_seconds",
    r"Time\.get_(datetime|date|time)_dict_from_system": "date",
    r"Time\.get_(datetime|date|time)_string_from_system": "date_text",
    r"Engine\.get_(physics_frames|process_frames|frames_drawn)": "frame",
    r"Engine\.get_frames_per_second": "frame_rate",
    r"OS\.(delay_msec|delay_usec|shell_open)|randomize": "ignore",
    r"RandomNumberGenerator\.new": "generator",
    r"(self\.)?get_tree\(\)\.quit": "quit",
    r"(self\.)?get_tree\(\)\.create_timer": "timer",
}
_CALLS = [
    (re.compile(rf"(?<![\w.$%])(?<!func )({p})(?=\()".encode()), n) for p, n in _STAND_INS.items()
]
_RESEEDING = re.compile(rb"\.randomize\(\)")
_SEPARATORS = {"print": "", "printraw": "", "print_rich": "", "prints": " ", "printt": "\\t"}
_BUILT_IN_SCRIPT = re.compile(rb'^script/source = "((?:[^"\\]|\\.)*)"', re.MULTILINE | re.DOTALL)
STATICS = "playprobe_statics_"  # And a number. These functions give static variables their start.


def rewrite_script(file: Path, content: bytes, *, reseeds: bool) -> Rewritten:
    """`reseeds` is False if the game has a method `randomize`, which a call might then mean."""
    if file.suffix == ".gd":
        return _rewritten(content, reseeds)
    marks: list[Mark] = []

    def built_in(found: re.Match[bytes]) -> bytes:
        done = _rewritten(re.sub(rb"\\(.)", rb"\1", found[1], flags=re.DOTALL), reseeds, len(marks))
        above = content.count(b"\n", 0, found.start())
        marks.extend(Mark(name, [above + line for line in lines]) for name, lines in done.marks)
        return b'script/source = "%s"' % re.sub(rb'["\\]', rb"\\\g<0>", done.content)

    return Rewritten(_BUILT_IN_SCRIPT.sub(built_in, content), marks)


def _rewritten(content: bytes, reseeds: bool, first_mark: int = 0) -> Rewritten:
    root = parsed(content, GDSCRIPT)
    marker = Marker(_SYNTAX, root, first_mark)
    if not root.has_error:  # Marks in code that is misread might break it.
        marker.mark_all()
    patches = [*marker.patches, *_stand_ins(content, root, reseeds), *_prints(root)]
    return Rewritten(patched(content, patches) + _statics(root, reseeds), marker.marks)


def _stand_ins(content: bytes, root: Node, reseeds: bool) -> Iterator[Patch]:
    calls = [(pattern, f"{_HOOKS}.{name}") for pattern, name in _CALLS]
    calls += [(_RESEEDING, f".set_seed({_HOOKS}.next_seed())")] * reseeds
    for pattern, text in calls:
        for found in pattern.finditer(content):
            node = root.descendant_for_byte_range(found.start(), found.start() + 1)
            if node and not node.type.startswith(("string", "comment")):
                yield Patch(*found.span(), text)


def _prints(root: Node) -> Iterator[Patch]:
    for call in nodes_of(root, GDSCRIPT, "(call)"):
        separator = _SEPARATORS.get(spelling(call.children[0]))
        if separator is not None and (arguments := call.child_by_field_name("arguments")):
            yield Patch(call.start_byte, arguments.start_byte + 1, f'{_HOOKS}.say("{separator}", [')
            yield Patch(arguments.end_byte - 1, arguments.end_byte, "])")


def _statics(root: Node, reseeds: bool) -> bytes:
    """A function for the end of the script, named unlike those of the scripts that it extends."""
    lines: list[str] = []
    for variable in root.named_children:
        if variable.type != "variable_statement" or not variable.child_by_field_name("static"):
            continue
        name, kind, value = map(variable.child_by_field_name, ("name", "type", "value"))
        if value is None:
            typed = f": {spelling(kind)}" if kind else ""
            lines.append(f"var unset_{len(lines)}{typed}; {spelling(name)} = unset_{len(lines)}")
        elif not nodes_of(value, GDSCRIPT, "(lambda)"):
            code = value.text or b""
            code = patched(code, _stand_ins(code, parsed(code, GDSCRIPT), reseeds))
            lines.append(f"{spelling(name)} = {code.decode(errors='replace')}")
    if not lines:
        return b""
    if re.search(r"^static func _static_init\b", spelling(root), re.MULTILINE):
        lines.append("_static_init()")
    number = zlib.crc32(root.text or b"")
    return f"\nstatic func {STATICS}{number}() -> void: {'; '.join(lines)}\n".encode()
