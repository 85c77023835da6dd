"""Edits to code that may change play: values, logic, added and removed rules, and extra draws."""

import ast
import random
import re
from collections.abc import Iterable, Iterator

from mutants import Mutant

from .edit import Edit, Patch
from .source import Source, is_number

_BOUNDARY = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
_OTHER_SIGN = {ast.Add: ast.Sub, ast.Sub: ast.Add}
_DRAWS = re.compile(r"random|_rand_|shuffle")
_MOST_LINES = 6  # Of a statement that is removed.


def values(source: Source, mutants: Iterable[Mutant]) -> Iterator[Edit]:
    constants = {(n.lineno, n.col_offset): n for n in source.nodes if isinstance(n, ast.Constant)}
    for mutant in mutants:
        if mutant.file == source.file and (node := constants.get((mutant.line, mutant.column))):
            sign = "-" * isinstance(getattr(source.parents[node], "op", None), ast.USub)
            told = (sign + mutant.old, sign + mutant.new)
            patch = source.replacing((node, mutant.new))
            yield source.edit("value", "value in code", node, patch, values=told)


def draws(source: Source, call: str) -> Iterator[Edit]:
    """Only in methods that draw or step already, so that asking for facts draws nothing."""
    for node in source.nodes:
        if isinstance(node, ast.FunctionDef) and node.name != "__init__":
            body = [each for each in node.body if each in source.nodes]
            plays = node.name in ("step", "act", "update")
            if not node.decorator_list and (plays or _DRAWS.search(ast.unparse(body))):
                for each in filter(source.stands_alone, body):
                    patch = Patch(each.lineno - 1, each.lineno - 1, source.indented(each, call))
                    yield source.edit("draw", "extra draw", each, patch)


def rules(source: Source, chance: random.Random) -> Iterator[Edit]:
    listed = sorted({item for node in source.nodes for item in _options(node)})
    for node in source.nodes:
        if isinstance(node, ast.expr):
            for variety, new in _logic(node, chance):
                patch = source.replacing((node, f"({ast.unparse(new)})"))
                yield source.edit("logic", variety, node, patch)
            yield from _changed_options(source, node, listed, chance)
        elif source.stands_alone(node):
            yield from _added(source, node, chance)
            if len(source.block(node)) > 1 and _is_removable(source, node):
                variety = "removed rule" if isinstance(node, ast.If) else "removed statement"
                yield source.edit("removed", variety, node, source.restating(node, ""))


def _logic(node: ast.expr, chance: random.Random) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Compare(left=left, ops=[op], comparators=right) if type(op) in _BOUNDARY:
            yield "moved boundary", ast.Compare(left, [_BOUNDARY[type(op)]()], right)
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]) if is_number(right):
            yield "moved boundary", ast.Compare(left, [ast.GtE()], [right])
        case ast.BoolOp(op=op, values=parts):
            other = ast.Or() if isinstance(op, ast.And) else ast.And()
            yield "and for or", ast.BoolOp(other, parts)
            dropped = chance.choice(parts)
            yield "dropped condition", ast.BoolOp(op, [p for p in parts if p is not dropped])
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OTHER_SIGN:
            yield "other operator", ast.BinOp(left, _OTHER_SIGN[type(op)](), right)
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=args, keywords=keywords):
            other_name = ast.Name("max" if name == "min" else "min")
            yield "other operator", ast.Call(other_name, args, keywords)


def _options(node: ast.AST) -> list[str]:
    """The words in `x in ("a", "b")`."""
    match node:
        case ast.Compare(
            ops=[ast.In() | ast.NotIn()], comparators=[ast.Tuple(elts=items) | ast.List(elts=items)]
        ) if all(isinstance(getattr(item, "value", None), str) for item in items):
            return [item.value for item in items]
    return []


def _changed_options(
    source: Source, node: ast.expr, listed: list[str], chance: random.Random
) -> Iterator[Edit]:
    if not (options := _options(node)):
        return
    gone = chance.choice(options)
    changes = [("removed", gone, [each for each in options if each != gone])]
    if others := [each for each in listed if each not in options]:
        changes.append(("added", new := chance.choice(others), [*options, new]))
    for kind, option, now in changes:
        patch = source.replacing((node.comparators[0], repr(tuple(now))))
        yield source.edit(kind, f"{kind} option", node, patch, values=[option])


def _added(source: Source, node: ast.stmt, chance: random.Random) -> Iterator[Edit]:
    text = ast.unparse(node)
    if isinstance(node, ast.AugAssign) and type(node.op) in _OTHER_SIGN:
        target, every = ast.unparse(node.target), chance.randint(3, 7)
        rule = f"{text}\nif {target} % {every} == 0:\n    {target} += 1"
        patch = source.restating(node, rule)
        yield source.edit("added", "added bonus", node, patch, values=[str(every)])
        name, top = f"bonus_{node.lineno}", [*source.around(node)][-2]
        at = min(each.lineno for each in [top, *getattr(top, "decorator_list", ())]) - 1
        helper = Patch(at, at, f"def {name}(amount):\n    return int(amount % {every} == 0)\n\n\n")
        caller = source.restating(node, f"{text}\n{target} += {name}({target})")
        yield source.edit("added", "added function", node, helper, caller, values=[str(every)])
    calls = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    # To repeat a call that draws would be only an extra draw.
    if calls and not _DRAWS.search(text) and not text.startswith("super()"):
        patch = source.restating(node, f"{text}\n{text}")
        yield source.edit("added", "repeated call", node, patch)


def _is_removable(source: Source, node: ast.stmt) -> bool:
    match node:
        case ast.If(orelse=[]):
            return node.end_lineno - node.lineno < _MOST_LINES
        case ast.Expr(value=ast.Call()) | ast.AugAssign():
            return not ast.unparse(node).startswith("super()")
        case ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            return source.function(node).name != "__init__"
    return False
