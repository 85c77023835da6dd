"""Rewrites JavaScript to be traced and to show its closures' variables, and finds its keys."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from playprobe.edits.languages import JAVASCRIPT
from playprobe.engines.browser.keys import named_keys
from playprobe.engines.projects.marks import NUMBER, Marker, Syntax, name_of
from playprobe.engines.projects.rewriting import Rewritten
from playprobe.engines.projects.sources import Patch, ancestors, nodes_of, parsed, patched, spelling

_MARK = f"__ran[{NUMBER}]=1"
_SYNTAX = Syntax(
    JAVASCRIPT,
    functions=JAVASCRIPT.functions | {"generator_function"},
    blocks=frozenset({"statement_block", "switch_case", "switch_default"}),
    breaks=frozenset({"await_expression", "yield_expression", "return_statement"})
    | {"break_statement", "continue_statement", "throw_statement"},
    before_statement=f"{_MARK}; ",
)
_BARE_BODIES = (
    "[(if_statement consequence: (_) @found) (else_clause (statement) @found)"
    + "".join(f" ({loop}_statement body: (_) @found)" for loop in ("for", "for_in", "while", "do"))
    + " (arrow_function body: (_) @found)]"
)
_INLINE_SCRIPT = re.compile(rb"(<script\b([^>]*)>)(.*?)(</script)", re.IGNORECASE | re.DOTALL)
_OTHER_TYPE = re.compile(rb"""\btype\s*=(?!\s*["']?(module|\w+/javascript))""", re.IGNORECASE)
_INTEGRITY = re.compile(rb"""(?<=\s)integrity\s*=\s*("[^"\n]*"|'[^'\n]*')""", re.IGNORECASE)
# No person writes lines this long on average, so such a file is a library or a build's product.
_MINIFIED_LINE_BYTES = 300


def is_minified(file: Path, content: bytes) -> bool:
    is_dense = len(content) > _MINIFIED_LINE_BYTES * (content.count(b"\n") + 1)
    return file.suffix != ".html" and (is_dense or file.stem.endswith((".min", "-min")))


def rewrite_script(file: Path, content: bytes) -> Rewritten:
    if is_minified(file, content):
        return Rewritten(content + b"\n;globalThis.__playprobe?.loaded(false);")
    if file.suffix != ".html":
        return _rewritten(file.stem, content)
    page = Rewritten(b"")

    def inline(found: re.Match[bytes]) -> bytes:
        if _OTHER_TYPE.search(found[2]) or not found[3].strip():
            return found[0]
        above = b"\n" * content.count(b"\n", 0, found.start(3))
        done = _rewritten(file.stem, above + found[3], len(page.marks))
        page.marks += done.marks
        page.keys += done.keys
        return found[1] + done.content.replace(above, b"", 1) + found[4]

    page.content = _INTEGRITY.sub(b"", _INLINE_SCRIPT.sub(inline, content))
    return page


def _rewritten(stem: str, content: bytes, first_mark: int = 0) -> Rewritten:
    root = parsed(content, JAVASCRIPT)
    keys = named_keys(root, content)
    marker = _Marker(_SYNTAX, root, first_mark)
    statements = marker.statements(root)
    if root.has_error or not statements:  # Marks in code that is misread might break it.
        return Rewritten(content, keys=keys)
    marker.mark_all()
    for body in nodes_of(root, JAVASCRIPT, _BARE_BODIES):
        if body.type == "statement_block" or body.is_extra:
            continue
        is_value = body.parent is not None and body.parent.type == "arrow_function"
        marker.wrap(body, *((f"({_MARK},", ")") if is_value else (f"{{{_MARK}; ", "}")))
    start, end = statements[0].start_byte, statements[-1].end_byte
    # A web worker has no hooks.
    opening = Patch(start, start, ";globalThis.__ran??=[]; ")
    closing = Patch(end, end, ";globalThis.__playprobe?.loaded(true);")
    patches = [opening, *_scopes(stem, root, marker), *marker.patches, closing]
    return Rewritten(patched(content, patches), marker.marks, keys)


class _Marker(Marker):
    def statements(self, block: Node) -> list[Node]:
        """Without a case's value, and without "use strict", which has to stay first."""
        found = super().statements(block)[block.type == "switch_case" :]
        return [each for each in found if each.type != "hash_bang_line" and not _is_text(each)]

    def is_apart(self, node: Node) -> bool:
        parent = node.parent
        bodies = map(parent.child_by_field_name, ("consequence", "body")) if parent else ()
        return super().is_apart(node) or (node.type != "switch_body" and node in bodies)


def _is_text(statement: Node) -> bool:
    return statement.type == "expression_statement" and statement.children[0].type == "string"


def _scopes(stem: str, root: Node, marker: Marker) -> Iterator[Patch]:
    """Hands the hooks a reader for each variable that outlives a call, and is not on `window`."""
    for block in (root, *nodes_of(root, JAVASCRIPT, "(statement_block)")):
        outer = [each for each in ancestors(block) if each.type in _SYNTAX.functions]
        is_body = bool(outer) and block.parent == outer[0]
        if block != root and (not is_body or any(map(name_of, outer[1:])) or len(outer) > 2):
            continue
        statements = marker.statements(block)
        names = [name for each in statements for name in _declared(each)]
        if block != root:
            captured = _captured(block, by_any=not name_of(outer[0]) and len(outer) == 1)
            names = [name for name in names if name in captured]
        if names:
            readers = ",".join(f"{json.dumps(name)}:()=>{name}" for name in names)
            at = statements[0].start_byte
            yield Patch(
                at, at, f";globalThis.__playprobe?.scope({json.dumps(stem)},{{{readers}}}); "
            )


def _declared(statement: Node) -> list[str]:
    declaration = statement.child_by_field_name("declaration") or statement
    if declaration.type not in ("lexical_declaration", "variable_declaration"):
        return []
    names = (each.child_by_field_name("name") for each in declaration.named_children)
    return [spelling(name) for name in names if name and name.type == "identifier"]


def _captured(block: Node, *, by_any: bool) -> set[str]:
    """The names in its inner functions. A callback with no name mostly ends with the call."""
    kinds = " ".join(f"({kind})" for kind in sorted(_SYNTAX.functions))
    inner = (each for each in nodes_of(block, JAVASCRIPT, f"[{kinds}]") if by_any or name_of(each))
    return {word for function in inner for word in re.findall(r"[\w$]+", spelling(function))}
