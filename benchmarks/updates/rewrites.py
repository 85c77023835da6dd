"""Edits that leave a program's behaviour as it was."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from .edit import Edit, Patch
from .source import Source, is_number

_MIRRORED = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_POSITIVE = {ast.NotIn: ast.In, ast.IsNot: ast.Is}
_SCOPES = (ast.FunctionDef, ast.ClassDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MOST_LINES = 12  # Of a statement that is written anew.


def rewrites(source: Source) -> Iterator[Edit]:
    for node in source.nodes:
        if isinstance(node, ast.FunctionDef):
            for patches in _renames(source, node):
                yield source.edit("rewrite", "renamed local", node, *patches)
        elif isinstance(node, ast.expr) and source.function(node):
            for variety, text in _expressions(node):
                yield source.edit("rewrite", variety, node, source.replacing((node, text)))
        elif source.stands_alone(node):
            for variety, patch in _statements(source, node):
                yield source.edit("rewrite", variety, node, patch)


def _expressions(node: ast.expr) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            constant = isinstance(right, ast.Constant)
            if type(op) in _MIRRORED and (constant or (_is_plain(left) and _is_plain(right))):
                mirrored = ast.Compare(right, [_MIRRORED[type(op)]()], [left])
                yield "flipped comparison", ast.unparse(mirrored)
            elif isinstance(op, ast.Eq | ast.NotEq) and constant:
                yield "flipped comparison", ast.unparse(ast.Compare(right, [op], [left]))
            elif type(op) in _POSITIVE:
                positive = ast.Compare(left, [_POSITIVE[type(op)]()], [right])
                yield "negation moved", ast.unparse(_negated(positive))
        case ast.BinOp(left=left, op=ast.Add() | ast.Mult() as op, right=right):
            if is_number(left) != is_number(right):
                yield "swapped operands", f"({ast.unparse(ast.BinOp(right, op, left))})"
        case ast.Call(func=ast.Name(id="range"), args=[stop]) if not isinstance(stop, ast.Starred):
            yield "default spelled out", f"range(0, {ast.unparse(stop)})"
        case ast.IfExp(test=test, body=body, orelse=other):
            yield "swapped branches", ast.unparse(ast.IfExp(_negated(test), other, body))


def _statements(source: Source, node: ast.stmt) -> Iterator[tuple[str, Patch]]:
    short = node.end_lineno - node.lineno < _MOST_LINES
    match node:
        case ast.AugAssign(target=target, op=op, value=value):
            if is_number(value) and _is_plain(target):
                text = f"{ast.unparse(target)} = {ast.unparse(ast.BinOp(target, op, value))}"
                yield "assignment spelled out", source.restating(node, text)
        case ast.If(test=test, body=body, orelse=[first, *_]) if short:
            if not isinstance(first, ast.If):
                swapped = ast.If(_negated(test), node.orelse, body)
                yield "swapped branches", source.restating(node, ast.unparse(swapped))
        case ast.If(test=ast.BoolOp(op=ast.And(), values=[a, b]), body=body, orelse=[]) if short:
            nested = ast.If(a, [ast.If(b, body, [])], [])
            yield "nested condition", source.restating(node, ast.unparse(nested))
    match node:  # Each of these is what its statement works out first.
        case (
            ast.If(test=value)
            | ast.Return(value=ast.expr() as value)
            | ast.Assign(value=value)
            | ast.For(iter=value)
        ) if not isinstance(value, ast.Name | ast.Constant):
            name = f"{'holds' if isinstance(node, ast.If) else 'found'}_{node.lineno}"
            start, stop, text = source.replacing((value, name))
            before = source.indented(node, f"{name} = {ast.unparse(value)}")
            yield "extracted variable", Patch(start, stop, before + text)


def _renames(source: Source, function: ast.FunctionDef) -> Iterator[list[Patch]]:
    inside = [node for statement in function.body for node in ast.walk(statement)]
    names = [node for node in inside if isinstance(node, ast.Name)]
    binders = (*_SCOPES, ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom, ast.Match)
    if any(isinstance(node, binders) for node in inside) or source.function(function):
        return
    barred = {node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)}
    barred |= {node.name for node in inside if isinstance(node, ast.ExceptHandler)}
    barred |= {name.id for name in names if _within(source, name, ast.JoinedStr)}
    stored = [name for name in names if isinstance(name.ctx, ast.Store)]
    local = {name.id for name in stored if not _within(source, name, _COMPREHENSIONS)}
    for old in sorted(local - barred - {"_"}):
        uses: dict[ast.stmt, list[tuple[ast.AST, str]]] = {}
        for name in names:
            if name.id == old:
                uses.setdefault(source.statement(name), []).append((name, f"this_{old}"))
        patches = sorted(source.replacing(*changes) for changes in uses.values())
        if all(a.stop <= b.start for a, b in pairwise(patches)):
            yield patches


def _within(source: Source, node: ast.AST, kinds: type | tuple[type, ...]) -> bool:
    return any(isinstance(each, kinds) for each in source.around(node))


def _negated(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def _is_plain(node: ast.expr) -> bool:
    """Whether working it out twice, or later, makes no difference."""
    effects = (ast.Call, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)
    return not any(isinstance(each, effects) for each in ast.walk(node))
