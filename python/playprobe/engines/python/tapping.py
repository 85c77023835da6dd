"""Gives the game's functions new code, which shows the core each comparison's operands.

Only a function that the interpreter has run is tapped, so one that a library compiles is left
alone. python/games/taps.cc is the other half.
"""

import __future__

import ast
import builtins
import copy
import gc
import hashlib
import linecache
import os
import warnings
import weakref
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import NamedTuple

_Definition = ast.FunctionDef | ast.AsyncFunctionDef
_HOLD, _MEET = "__playprobe_hold__", "__playprobe_meet__"
_SIGNS: dict[type[ast.cmpop], str] = {
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
}


class Site(NamedTuple):
    key: int  # The same in every process.
    file: bytes
    line: int
    number: int
    left: str
    sign: str
    right: str


@dataclass
class _Function:
    original: CodeType
    classes: tuple[ast.ClassDef, ...]
    definition: _Definition
    holders: list[FunctionType] = field(default_factory=list)
    keys: set[int] = field(default_factory=set)


class Tapper:
    def __init__(self) -> None:
        self._files: dict[str, dict[CodeType, _Function]] = {}
        # By the id of their code. A game may count on an episode's closures going with it.
        self._holders: dict[int, list[weakref.ref[FunctionType]]] = {}
        self._tapped: list[_Function] = []
        self._removed: set[int] = set()

    def tap(self, codes: list[CodeType]) -> list[Site]:
        sites: list[Site] = []
        for code in codes:
            if code.co_filename not in self._files:
                self._files[code.co_filename] = _functions_in(code.co_filename)
            # Equal code is found only if the file is what the game ran.
            if function := self._files[code.co_filename].pop(code, None):
                function.holders = self._holders_of(code)
                sites += self._rewrite(function)
                self._tapped.append(function)
        return sites

    def remove(self, keys: set[int]) -> None:
        self._removed |= keys
        for function in self._tapped:
            if not function.keys.isdisjoint(keys):
                self._rewrite(function)

    def _holders_of(self, code: CodeType) -> list[FunctionType]:
        if id(code) not in self._holders:
            self._holders = defaultdict(list)
            for each in [each for each in gc.get_objects() if type(each) is FunctionType]:
                self._holders[id(each.__code__)].append(weakref.ref(each))
        alive = (each() for each in self._holders[id(code)])
        holders = (each for each in alive if each and each.__code__ is code)
        return [each for each in holders if each.__builtins__ is vars(builtins)]

    def _rewrite(self, function: _Function) -> list[Site]:
        original = function.original
        rewriter = _Rewriter(os.fsencode(original.co_filename), self._removed)
        try:
            statement: ast.stmt = copy.deepcopy(function.definition)
            rewriter.generic_visit(statement)
            for outer in map(copy.copy, reversed(function.classes)):  # They give it its names.
                outer.body, statement = [statement], outer
            flags = original.co_flags & __future__.annotations.compiler_flag
            module = _compiled(ast.Module([statement], []), original.co_filename, flags)
        except (RecursionError, SyntaxError):
            return []
        code = next((c for c in _within(module) if c.co_qualname == original.co_qualname), None)
        if not code or code.co_freevars != original.co_freevars:
            return []
        for holder in function.holders:
            holder.__code__ = code if rewriter.sites else original
        function.keys = {site.key for site in rewriter.sites}
        return rewriter.sites


def _compiled(tree: ast.Module, file: str, flags: int = 0) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(tree, file, "exec", flags, dont_inherit=True)
    return code


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)


def _functions_in(file: str) -> dict[CodeType, _Function]:
    """Those at the top or in classes. The ones inside them are tapped with them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(linecache.getlines(file)))
        codes = {(c.co_name, c.co_firstlineno): c for c in _within(_compiled(tree, file))}
    except (SyntaxError, ValueError, RecursionError):
        return {}
    found = {}
    for classes, node in _definitions(tree, ()):
        first = min(each.lineno for each in (node, *node.decorator_list))
        if code := codes.get((node.name, first)):
            found[code] = _Function(code, classes, node)
    return found


def _definitions(
    node: ast.AST, classes: tuple[ast.ClassDef, ...]
) -> Iterator[tuple[tuple[ast.ClassDef, ...], _Definition]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _Definition):
            yield classes, child
        elif isinstance(child, ast.ClassDef):
            yield from _definitions(child, (*classes, child))
        elif not isinstance(child, ast.expr):
            yield from _definitions(child, classes)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, file: bytes, removed: Collection[int]) -> None:
        self._file, self._removed = file, removed
        self.sites: list[Site] = []

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Compare():
                return self._compare(node)
            case ast.If() | ast.While() | ast.IfExp() | ast.Assert():
                test, node.test = self._test(node.test), ast.Constant(None)
                self.generic_visit(node)
                node.test = test
            case ast.BoolOp() | ast.UnaryOp(op=ast.Not()):
                return self._test(node)
            case ast.comprehension():
                node.iter = self._expression(node.iter)
                node.ifs = [self._test(each) for each in node.ifs]
            case ast.Call(func=ast.Name("all" | "any" as name), args=[argument], keywords=[]):
                node.args = [self._members(node, name, argument)]
            case ast.FunctionDef(decorator_list=[_, *_]) | ast.arg() | ast.JoinedStr():
                pass  # A decorator may compile the function. The others may be kept as text.
            case _:
                self.generic_visit(node)
        return node

    def _expression(self, node: ast.expr) -> ast.expr:
        visited = self.visit(node)
        assert isinstance(visited, ast.expr)
        return visited

    def _test(self, node: ast.expr) -> ast.expr:
        match node:
            case ast.BoolOp():
                node.values = [self._test(each) for each in node.values]
            case ast.UnaryOp(op=ast.Not()):
                node.operand = self._test(node.operand)
            case ast.Compare() | ast.Constant() | ast.Call(func=ast.Name("all" | "any")):
                return self._expression(node)
            case _:
                key = self._key(node, ast.unparse(node), "", "")
                return _tapped(_MEET, key, self._expression(node))
        return node

    def _members(self, call: ast.Call, name: str, argument: ast.expr) -> ast.expr:
        if isinstance(argument, ast.GeneratorExp):
            argument.elt = self._test(argument.elt)
            for each in argument.generators:
                self.visit(each)
            return argument
        if isinstance(argument, ast.Starred):
            return argument
        key = self._key(call, ast.unparse(call), name, "")
        return _tapped(_MEET, key, self._expression(argument))

    def _compare(self, node: ast.Compare) -> ast.Compare:
        texts = [ast.unparse(each) for each in (node.left, *node.comparators)]
        keys = [
            self._key(right, texts[at], _SIGNS[type(sign)], texts[at + 1])
            for at, (sign, right) in enumerate(zip(node.ops, node.comparators, strict=True))
        ]
        operands = [self._expression(each) for each in (node.left, *node.comparators)]
        node.left, *node.comparators = (
            _tapped(_HOLD, after, _tapped(_MEET, before, operand))
            for operand, before, after in zip(operands, [None, *keys], [*keys, None], strict=True)
        )
        return node

    def _key(self, node: ast.expr, left: str, sign: str, right: str) -> int | None:
        """None for a tap that has been removed."""
        place = repr(
            (self._file.rpartition(b"/")[2], node.lineno, node.col_offset, left, sign, right)
        )
        key = int.from_bytes(hashlib.sha256(place.encode()).digest()[:7])
        if key in self._removed:
            return None
        number = (node.end_col_offset or 0) * 2 + bool(sign)
        self.sites.append(Site(key, self._file, node.lineno, number, left, sign, right))
        return key


def _tapped(tap: str, key: int | None, value: ast.expr) -> ast.expr:
    if key is None:
        return value
    name, constant = ast.Name(tap, ast.Load()), ast.Constant(key)
    call = ast.Call(name, [constant, value], [])
    for node in (name, constant, call):
        ast.copy_location(node, value)
    return call
