"""Flattens a data file, or the tables in Python code, into values and the words that lead there."""

import ast
import configparser
import csv
import io
import json
import re
import tomllib
import warnings
from collections.abc import Iterator, Mapping
from itertools import islice

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

# The keys down to a value, and the value.
Leaf = tuple[tuple[str, ...], object]

_MAX_LEAVES = 200_000  # A YAML alias counts at each use.
_MAX_YAML = 256 << 10  # Its parser is slow, so a larger file is compared by lines.
_NAMING_KEYS = ("name", "id", "key", "item", "type", "title")
_WORD = re.compile(r"[^\W\d][\w-]*")


def data_leaves(suffix: str, text: str) -> list[Leaf]:
    try:
        return list(islice(_parsed_leaves(suffix, text), _MAX_LEAVES))
    except (ValueError, TypeError, RecursionError, YAMLError, csv.Error, configparser.Error):
        return list(islice(_line_leaves(text), _MAX_LEAVES))


def python_leaves(scope: ast.Module | ast.ClassDef, path: tuple[str, ...] = ()) -> Iterator[Leaf]:
    for statement in scope.body:
        if isinstance(statement, ast.ClassDef):
            yield from python_leaves(statement, (*path, statement.name))
        elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) and statement.value:
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            names = _WORD.findall(ast.unparse(target))
            yield from _walk(_as_data(statement.value), (*path, *names))


def _parsed_leaves(suffix: str, text: str) -> Iterator[Leaf]:
    if suffix == ".json":
        return _walk(json.loads(text), ())
    if suffix == ".toml":
        return _walk(tomllib.loads(text), ())
    if suffix in (".yaml", ".yml") and len(text) <= _MAX_YAML:
        with warnings.catch_warnings(action="ignore"):
            return _walk(list(YAML(typ="safe", pure=True).load_all(text)), ())
    if suffix in (".csv", ".tsv"):
        return _table_leaves(text)
    if suffix in (".ini", ".cfg"):
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return _walk({name: dict(section) for name, section in parser.items()}, ())
    return _line_leaves(text)


def _table_leaves(text: str) -> Iterator[Leaf]:
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    header = next(rows, [])
    for row in filter(None, rows):
        name = next((cell for cell in row if _WORD.match(cell)), row[0])
        yield from (((name, column), cell) for column, cell in zip(header, row, strict=False))


def _line_leaves(text: str) -> Iterator[Leaf]:
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith(("#", ";", "//")):
            yield tuple(_WORD.findall(line[:200])), (line,)


def _walk(value: object, path: tuple[str, ...]) -> Iterator[Leaf]:
    if isinstance(value, Mapping) and value:
        # A record in a list is known by its name, which an insertion above it leaves alone.
        names = (value.get(key) for key in _NAMING_KEYS)
        name = next((each for each in names if isinstance(each, str) and each not in path), None)
        for key, inner in value.items():
            yield from _walk(inner, (*path, *([name] if name else []), str(key)))
    elif isinstance(value, list) and value:
        is_row = isinstance(value[0], str) and not all(isinstance(each, str) for each in value)
        for position, inner in enumerate(value):
            # The order of numbers matters, so a number is held with its place.
            leaf = (position, inner) if isinstance(inner, int | float) else inner
            yield from _walk(leaf, (*path, value[0]) if is_row and position else path)
    else:
        yield path, value


def _as_data(node: ast.expr) -> object:
    match node:
        case ast.Constant(value):
            return value
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {str(_as_data(key)) if key else "": _as_data(value) for key, value in pairs}
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_as_data(item) for item in items]
        case ast.Call(_, arguments, keywords) if arguments or keywords:
            named = {keyword.arg or "": _as_data(keyword.value) for keyword in keywords}
            return [*map(_as_data, arguments), *([named] if named else [])]
        case ast.Attribute(_, name) | ast.Name(name):
            return name
    return (ast.unparse(node),)
