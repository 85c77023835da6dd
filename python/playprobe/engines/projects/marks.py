"""Traces a script by line, with one *mark* for each run of statements that has no branch in it.

A mark is code that notes its own number. It goes on the line of the run's first statement, so that
the engine's messages keep their line numbers. This is far cheaper than a debugger's hook for lines.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from playprobe.edits.languages import Language
from playprobe.engines.projects.sources import Patch, ancestors, nodes_of, spelling

NUMBER = "\0"  # Stands for a mark's number, until those of the files before it are counted.


class Mark(NamedTuple):
    function: str
    lines: list[int]


@dataclass(frozen=True)
class Syntax:
    """The sets hold node types."""

    language: Language
    functions: frozenset[str]
    blocks: frozenset[str]  # They hold statements.
    breaks: frozenset[str]  # The statement after one that holds such a node starts a new run.
    before_statement: str
    # An `elif` has no room for a statement, so its condition is wrapped in this pair.
    elif_type: str = ""
    around_condition: tuple[str, str] = ("", "")


class Marker:
    def __init__(self, syntax: Syntax, root: Node, first: int = 0) -> None:
        """`first` is how many marks the file has before this script."""
        self._first = first
        self.marks: list[Mark] = []
        self.patches: list[Patch] = []
        self._syntax, self._root = syntax, root
        self._nested = syntax.blocks | {syntax.elif_type}

    def mark_all(self) -> None:
        syntax = self._syntax
        kinds = " ".join(f"({kind})" for kind in sorted(self._nested - {""}))
        for node in nodes_of(self._root, syntax.language, f"[{kinds}]"):
            if node.type != syntax.elif_type:
                for run in self._runs(node):
                    self.mark(run, run[0].start_byte, syntax.before_statement)
            elif condition := node.child_by_field_name("condition"):
                self.wrap(condition, *syntax.around_condition)

    def mark(self, run: list[Node], at: int, code: str) -> bool:
        """False outside functions, where all is run by loading the file."""
        function = self._function_of(run[0])
        if function:
            lines = sorted({line for node in run for line in self._own_lines(node)})
            number = f"{NUMBER}{self._first + len(self.marks)}{NUMBER}"
            self.patches.append(Patch(at, at, code.replace(NUMBER, number)))
            self.marks.append(Mark(function, lines))
        return bool(function)

    def wrap(self, node: Node, before: str, after: str) -> None:
        if self.mark([node], node.start_byte, before):
            self.patches.insert(0, Patch(node.end_byte, node.end_byte, after))

    def statements(self, block: Node) -> list[Node]:
        return [each for each in block.named_children if not each.is_extra]

    def _runs(self, block: Node) -> Iterator[list[Node]]:
        run: list[Node] = []
        for statement in self.statements(block):
            run.append(statement)
            if self._may_leave(statement):
                yield run
                run = []
        if run:
            yield run

    def _may_leave(self, node: Node) -> bool:
        if node.type in self._syntax.functions:
            return False
        if node.type in self._syntax.blocks or node.type in self._syntax.breaks:
            return True
        return any(map(self._may_leave, node.named_children))

    def is_apart(self, node: Node) -> bool:
        """Whether it has marks of its own."""
        return node.type in self._nested or node.is_extra

    def _own_lines(self, node: Node) -> Iterator[int]:
        """Those on which a part of it starts. So an `end` or a `}` does not count."""
        yield node.start_point.row + 1
        if node.start_point.row != node.end_point.row:
            for child in node.named_children:
                if not self.is_apart(child) and not child.type.startswith("else"):
                    yield from self._own_lines(child)

    def _function_of(self, node: Node) -> str:
        """The name of the innermost function that has one."""
        functions = [each for each in ancestors(node) if each.type in self._syntax.functions]
        names = filter(None, map(name_of, functions))
        return next(names, "(anonymous)" if functions else "")


def name_of(function: Node) -> str:
    """Its own, or that of what it is assigned to."""
    name, holder = function.child_by_field_name("name"), function.parent
    if holder and holder.type == "expression_list":
        holder = holder.parent
        name = name or (
            holder.named_children[0] if holder and holder.named_child_count > 1 else None
        )
    if holder and holder.type == "setget":
        holder = holder.parent
    for field in ("name", "left", "key", "property"):
        name = name or (holder.child_by_field_name(field) if holder else None)
    if name == function:
        return ""
    text = "_init" if function.type == "constructor_definition" else spelling(name)
    return "".join(text.replace(".prototype.", ".").replace(":", ".").split()).strip("'\"")[:80]
