"""Finds the lines of a Python file whose code changed, and the functions that hold them."""

import ast
import io
import keyword
import re
import tokenize
from collections import Counter, defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher
from inspect import CO_NEWLOCALS
from types import CodeType

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_NOT_CODE = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.ENDMARKER)
# Matching is quadratic. Past this, a line is changed if the other version lacks it.
_MAX_MATCHED_LINES = 3000


class CodeText:
    def __init__(self, text: str) -> None:
        self.tree = ast.parse(text)
        # By line number: the code with its depth, and without comments or spacing.
        self.code = _code_by_line(text, _docstring_lines(self.tree))

    def lines_of_functions(self) -> set[int]:
        """Those that can run in play, and so not the ones that run on import."""
        lines: set[int] = set()
        codes = [compile(self.tree, "", "exec", dont_inherit=True)]
        for code in codes:
            codes += [each for each in code.co_consts if isinstance(each, CodeType)]
            if code.co_flags & CO_NEWLOCALS and not code.co_name.startswith("<"):
                lines.update(n for _, _, n in code.co_lines() if n and n > code.co_firstlineno)
        return lines

    def owners(self) -> dict[int, str]:
        owners: dict[int, str] = {}
        _find_owners(self.tree, "", owners)
        return owners

    def words_at(self, line: int) -> list[str]:
        """The names in a line, in the tests that lead to it, and of the functions around it."""
        words = self.code[line].split()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.If | ast.While | ast.FunctionDef) and (
                node.body[0].lineno <= line <= (node.body[-1].end_lineno or 0)
            ):
                told = node.name if isinstance(node, ast.FunctionDef) else ast.unparse(node.test)
                words += re.findall(r"\w+", told)
        return [word for word in words if word.isidentifier() and not keyword.iskeyword(word)]

    def functions_at(self, lines: set[int]) -> set[str]:
        owners = self.owners()
        return {owners[line] for line in lines if line in owners}


def changed_lines(old: Mapping[int, str], new: Mapping[int, str]) -> set[int]:
    """Both give the code of each line that has any."""
    numbers = list(new)
    before, after = list(old.values()), list(new.values())
    start = _common(before, after)
    end = _common(before[start:][::-1], after[start:][::-1])
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    changed: set[int] = set()
    if max(len(before), len(after)) > _MAX_MATCHED_LINES:
        extra = Counter(after) - Counter(before)
        changed = {at for at, line in enumerate(after) if line in extra} or {0}
    else:
        for tag, _, _, first, last in SequenceMatcher(None, before, after).get_opcodes():
            if tag != "equal":
                changed.update(range(first, max(last, first + 1)))
    return {numbers[min(start + at, len(numbers) - 1)] for at in changed if numbers}


def _common(a: list[str], b: list[str]) -> int:
    differing = (at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differing, min(len(a), len(b)))


def _docstring_lines(tree: ast.Module) -> set[int]:
    lines: set[int] = set()
    for node in ast.walk(tree):
        for statement in node.body if isinstance(node, ast.Module | _Definition) else []:
            is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if is_text and statement.lineno != getattr(node, "lineno", 0):
                lines.update(range(statement.lineno, (statement.end_lineno or 0) + 1))
    return lines


def _code_by_line(text: str, skipped: set[int]) -> dict[int, str]:
    parts: defaultdict[int, list[str]] = defaultdict(list)
    depth = 0
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        line = token.start[0]
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            depth += 1 if token.type == tokenize.INDENT else -1
        elif token.type not in _NOT_CODE and line not in skipped:
            parts[line] += [token.string] if parts[line] else [str(depth), token.string]
    return {line: " ".join(tokens) for line, tokens in parts.items()}


def _find_owners(node: ast.AST, prefix: str, owners: dict[int, str]) -> None:
    """Names are those of traces, and the innermost function wins."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            _find_owners(child, f"{prefix}{child.name}.", owners)
        elif isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            first = min(each.lineno for each in (child, *child.decorator_list))
            name = prefix + child.name
            owners.update(dict.fromkeys(range(first, (child.end_lineno or first) + 1), name))
            _find_owners(child, f"{name}.", owners)
        elif not isinstance(child, ast.expr):
            _find_owners(child, prefix, owners)
