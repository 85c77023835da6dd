"""A Python file of a game: the nodes that belong to play, and patches that replace them."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from mutants import NOT_PLAY

from .edit import Edit, Patch, read_lines

_DRAWING_CLASS = re.compile(r"View$|^Textures$")
_DRAWING = re.compile(r"render|^metadata$|_space$|^warn$|^print$|_img|^cell_size$|^window|_colors$")
# Names that would tell a player nothing.
_VAGUE = re.compile(r"__\w+__|\w*Env|Game|State|len|sum|min|max|set|append|add|write\w*")
_SCOPES = (ast.FunctionDef, ast.ClassDef)


class Source:
    def __init__(self, release: Path, file: str) -> None:
        self.file, self.lines = file, read_lines(release / file)
        self.tree = ast.parse("".join(self.lines))
        self.parents = {c: n for n in ast.walk(self.tree) for c in ast.iter_child_nodes(n)}
        self.nodes = [*_played(self.tree)]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """The node, and then all that holds it."""
        yield node
        if node in self.parents:
            yield from self.around(self.parents[node])

    def statement(self, node: ast.AST) -> ast.stmt:
        return next(each for each in self.around(node) if isinstance(each, ast.stmt))

    def function(self, node: ast.AST) -> ast.FunctionDef | None:
        scope = next((s for s in self.around(self.parents[node]) if isinstance(s, _SCOPES)), None)
        return scope if isinstance(scope, ast.FunctionDef) else None

    def block(self, statement: ast.stmt) -> list[ast.stmt]:
        fields = ast.iter_fields(self.parents[statement])
        return next(value for _, value in fields if isinstance(value, list) and statement in value)

    def stands_alone(self, node: ast.AST) -> bool:
        """Whether it is a statement of a function, on lines of its own, and no `elif`."""
        if not isinstance(node, ast.stmt) or isinstance(node, _SCOPES) or not self.function(node):
            return False
        first = self.lines[node.lineno - 1]
        rest = self.lines[node.end_lineno - 1].encode()[node.end_col_offset :].strip()
        starts = not first[: node.col_offset].strip() and not first.lstrip().startswith("elif")
        return starts and rest[:1] in (b"", b"#")

    def header(self, node: ast.AST) -> tuple[int, int]:
        """The lines of the node's statement, without any that are nested in it."""
        statement = self.statement(node)
        own = [c for c in ast.iter_child_nodes(statement) if isinstance(c, ast.expr)]
        parts = [*own, node] if node is not statement else own
        ends = [part.end_lineno for part in parts] if hasattr(statement, "body") else []
        last = max(ends, default=statement.lineno if hasattr(statement, "body") else 0)
        return statement.lineno - 1, last or statement.end_lineno

    def replacing(self, *changes: tuple[ast.AST, str]) -> Patch:
        """Expressions of one statement."""
        start = min(self.header(node)[0] for node, _ in changes)
        stop = max(self.header(node)[1] for node, _ in changes)
        lines = [line.encode() for line in self.lines[start:stop]]
        text = b"".join(lines)
        for node, new in sorted(changes, key=lambda c: (-c[0].lineno, -c[0].col_offset)):
            begin = sum(map(len, lines[: node.lineno - 1 - start])) + node.col_offset
            end = sum(map(len, lines[: node.end_lineno - 1 - start])) + node.end_col_offset
            text = text[:begin] + new.encode() + text[end:]
        return Patch(start, stop, text.decode())

    def restating(self, statement: ast.stmt, text: str) -> Patch:
        return Patch(statement.lineno - 1, statement.end_lineno, self.indented(statement, text))

    def indented(self, statement: ast.stmt, text: str) -> str:
        indent = self.lines[statement.lineno - 1][: statement.col_offset]
        return textwrap.indent(text + "\n", indent) if text else ""

    def edit(
        self,
        kind: str,
        variety: str,
        node: ast.AST,
        *patches: Patch,
        values: Sequence[str] = (),
    ) -> Edit:
        scopes = [each.name for each in self.around(node) if isinstance(each, _SCOPES)]
        place = words(" ".join(name for name in reversed(scopes) if not _VAGUE.fullmatch(name)))
        thing = "" if _VAGUE.fullmatch(name := self._thing(node)) else words(name)
        return Edit(kind, variety, self.file, patches, place, thing, tuple(values))

    def _thing(self, node: ast.AST) -> str:
        """The nearest name: what is assigned, compared or called."""
        for each in self.around(node):
            match each:
                case ast.keyword(arg=str(name)):
                    return name
                case (
                    ast.Assign(targets=[named, *_])
                    | ast.AugAssign(target=named)
                    | ast.AnnAssign(target=named)
                    | ast.Compare(left=named)
                    | ast.Expr(value=ast.Call(func=named))
                ):
                    return _last_name(named)
                case ast.stmt() | ast.Subscript():  # An index is not the value of anything.
                    break
        return ""


def words(name: str) -> str:
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower().split()
    return " ".join(part for part in parts if part not in ("t", "i"))  # The cave's verb prefixes.


def is_number(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _last_name(node: ast.AST) -> str:
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(slice=ast.Constant(value=str(name))):
            return name
        case ast.Subscript(value=inner) | ast.Call(func=inner):
            return _last_name(inner)
    return ""


def _played(node: ast.AST) -> Iterator[ast.AST]:
    """Leaves out drawing, saving, messages, docstrings, decorators and types."""
    match node:
        case ast.FunctionDef(name=name) if NOT_PLAY.search(name) or name == "get_surf_loc":
            return
        case ast.ClassDef(name=name) if _DRAWING_CLASS.search(name):
            return
        case ast.Raise() | ast.Assert() | ast.JoinedStr() | ast.Expr(value=ast.Constant()):
            return
        case (
            ast.Assign(targets=[named, *_])
            | ast.AnnAssign(target=named)
            | ast.Expr(value=ast.Call(func=named))
            | ast.If(test=ast.Compare(left=named))
        ) if _DRAWING.search(_last_name(named)):
            return
    if isinstance(node, ast.stmt | ast.expr):
        yield node
    for name, value in ast.iter_fields(node):
        if name not in ("decorator_list", "annotation", "returns", "bases"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _played(child)
