"""Reads YAML by the type that each place expects, with errors that name the line; and writes it.

The expected type decides what a scalar is, not YAML's guess, so `no` and `007` can stay text.
"""

import io
import math
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

from ruamel.yaml import YAML, nodes
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from playprobe.errors import PlayprobeError, did_you_mean
from playprobe.files.yaml_size import Size, measure

MAX_BYTES = 8 << 20
MAX_VALUES = 1_000_000  # An alias counts at each use.
MAX_LETTERS = 8 * MAX_BYTES  # Likewise. Aliases could make a small file fill the memory.
MAX_DEPTH = 32  # Far more than any of these files needs. Each level slows the reading of all in it.

_MAX_MERGE_DEPTH = 50
_LONGEST_SHOWN = 200  # Of a key, in a message.
_NO_BREAK_SPACE = re.compile("(^ *-?|:)\N{NO-BREAK SPACE}".encode(), re.MULTILINE)
_TAG = "tag:yaml.org,2002:"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass
class _Document:
    path: Path
    yaml: YAML
    values: int = 0


class Node:
    """One place in a document. It is false if it is null or was not written at all."""

    def __init__(self, node: nodes.Node | None, key: str, line: int, document: _Document) -> None:
        self._node = node
        self.key = key
        self._line = line
        self._document = document
        document.values += node is not None
        if document.values > MAX_VALUES:
            raise _too_many_values(document.path)
        if node is not None and not str(node.tag).startswith(_TAG):
            raise self.error(f"{key} begins with {node.tag}, which YAML takes for a tag: quote it")

    def __bool__(self) -> bool:
        return self._node is not None and self._kind != "null"

    @property
    def is_written(self) -> bool:
        return self._node is not None

    @property
    def is_list(self) -> bool:
        return isinstance(self._node, nodes.SequenceNode)

    @property
    def _kind(self) -> str:
        return str(self._node.tag).removeprefix(_TAG) if self._node else "null"

    @property
    def span(self) -> tuple[int, int]:
        """Where it is written in the file's text."""
        assert self._node
        return self._node.start_mark.index, self._node.end_mark.index

    def check_format(self, newest: int) -> None:
        """Of a root. A newer format may have keys that this one lacks, so this comes first."""
        counted = self._document.values  # These will be read again.
        written = self.mapping().get("format")
        self._document.values = counted
        if written and written.integer(1, 2**32 - 1) > newest:
            raise written.error(
                f"this file has format {written.text()}, and this playprobe reads format "
                f"{newest}: upgrade playprobe"
            )

    def error(self, problem: str) -> PlayprobeError:
        return PlayprobeError(f"{self._document.path}:{self._line}: {problem}")

    def _wrong(self, wanted: str) -> PlayprobeError:
        if isinstance(self._node, nodes.MappingNode):
            found = "a mapping"
        elif isinstance(self._node, nodes.SequenceNode):
            found = "a list"
        else:
            found = repr(self._node.value[:60]) if self and self._node else "nothing"
        return self.error(f"{self.key} must be {wanted}, and is {found}")

    def _typed(self, wanted: str) -> str:
        if not self or not isinstance(self._node, nodes.ScalarNode):
            raise self._wrong(wanted)
        return str(self._node.value)

    def text(self) -> str:
        return self._typed("text (in quotes, if it is empty or holds YAML's punctuation)")

    def name(self) -> str:
        if not self._typed("a name").strip():
            raise self._wrong("a name")
        return self.text()

    def boolean(self) -> bool:
        wanted = "true or false"
        value = _BOOLEANS.get(self._typed(wanted).lower())
        if value is None:
            raise self._wrong(wanted)
        return value

    def integer(self, lowest: int, highest: int) -> int:
        wanted = f"a whole number from {lowest} to {highest}"
        digits = re.fullmatch("[0-9]{1,20}", self._typed(wanted))  # Quoted or not.
        value = int(digits[0]) if digits else self.scalar()
        if type(value) is not int or not lowest <= value <= highest:
            raise self._wrong(wanted)
        return value

    def scalar(self) -> bool | int | float | str:
        """A value of the type that YAML 1.2 gives it. A date stays text."""
        wanted = "a number, true, false or text"
        text = self._typed(wanted)
        if self._kind not in ("bool", "int", "float"):
            return text
        try:
            value: bool | int | float = self._document.yaml.constructor.construct_object(self._node)
            float(value)
        except (ValueError, LookupError, OverflowError):
            raise self._wrong(wanted) from None
        return value

    def sequence(self) -> list["Node"]:
        if not self:
            return []
        if not isinstance(self._node, nodes.SequenceNode):
            raise self._wrong("a list, such as [a, b] or lines that begin with `- `")
        return [self._child(item, f"an item of {self.key}", item) for item in self._node.value]

    def mapping(self) -> dict[str, "Node"]:
        return self._entries("a mapping, such as {name: value}", merges=0)

    def _entries(self, wanted: str, merges: int) -> dict[str, "Node"]:
        if merges > _MAX_MERGE_DEPTH:
            raise self.error("merges (`<<`) are nested too deeply here, or in a circle")
        if not self:
            return {}
        if not isinstance(self._node, nodes.MappingNode):
            raise self._wrong(wanted)
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key_node, value_node in self._node.value:
            key = self._child(key_node, f"a key of {self.key}", key_node)
            name = key_node.value if isinstance(key_node.value, str) else key.text()
            value = self._child(value_node, f"`{name[:_LONGEST_SHOWN]}`", key_node)
            if key._kind == "merge":
                for source in value.sequence() if value.is_list else [value]:
                    for other, item in source._entries(wanted, merges + 1).items():
                        merged.setdefault(other, item)
            elif name in own:
                raise key.error(f"`{name}` is given twice, first on line {own[name]._line}")
            else:
                own[name] = value
        return merged | own

    def record(
        self, keys: Sequence[str], *, required: Sequence[str] = (), homes: Mapping[str, str]
    ) -> dict[str, "Node"]:
        """A mapping with only these keys. `homes` says where the file's other keys belong."""
        listed = ", ".join(keys)
        given = self._entries(f"a mapping with the keys {listed}", merges=0)
        for key, value in given.items():
            if key not in keys:
                hint = did_you_mean(key.lower(), keys, "Did you mean `{}`? ")
                if key in homes:
                    hint = f"It belongs {homes[key]}. "
                raise value.error(f"unknown key {value.key}. {hint}The keys here are {listed}")
        for key in required:
            if key not in given:
                raise self.error(f"{self.key} needs the key `{key}`")
        absent = Node(None, "", self._line, self._document)
        return dict.fromkeys(keys, absent) | given

    def _child(self, node: nodes.Node, key: str, at: nodes.Node) -> "Node":
        return Node(node, key, at.start_mark.line + 1, self._document)


def _too_many_values(path: Path) -> PlayprobeError:
    return PlayprobeError(
        f"{path} holds more than {MAX_VALUES:,} values, counting an alias at each use: split it"
    )


def read_yaml(path: Path, what: str) -> Node:
    """The root of a file. `what` names its content in messages, such as "a scenario"."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PlayprobeError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise PlayprobeError(f"{path} is over the {MAX_BYTES >> 20} MB that {what} may be")
    size = measure(content, Size(MAX_VALUES, MAX_LETTERS, MAX_DEPTH))
    if size.values > MAX_VALUES:
        raise _too_many_values(path)
    if size.letters > MAX_LETTERS:
        raise PlayprobeError(f"{path} repeats over {MAX_LETTERS >> 20} MB of text by aliases")
    if size.depth > MAX_DEPTH:
        raise PlayprobeError(f"{path} is nested too deeply to be {what}: over {MAX_DEPTH} levels")
    yaml = YAML(typ="safe", pure=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            root = yaml.compose(io.BytesIO(content))
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = ", ".join(filter(None, (error.context, error.problem)))
        fix = "Indent with spaces, and quote text that holds `: ` or begins with punctuation"
        if pasted := _NO_BREAK_SPACE.search(content):
            where = content.count(b"\n", 0, pasted.start()) + 1
            fix = f"Line {where} has a no-break space where YAML needs a plain one: type it again"
        raise PlayprobeError(f"{path}:{line}: not valid YAML: {problem}. {fix}") from None
    except (ValueError, OverflowError, AssertionError) as error:  # A bad escape or %YAML line.
        raise PlayprobeError(f"{path}: not valid YAML: {error}") from None
    except YAMLError as error:
        problem = str(error).splitlines()[0]
        raise PlayprobeError(f"{path}: not valid YAML: {problem}. Save it as UTF-8 text") from None
    except RecursionError:
        raise PlayprobeError(f"{path} is nested too deeply to be {what}") from None
    return Node(root, what, root.start_mark.line + 1 if root else 1, _Document(path, yaml))


@dataclass(frozen=True)
class Inline:
    """A list or mapping to be written on one line."""

    items: object


# Text is written bare only where readers of YAML 1.1 and 1.2 alike take it for that text.
_BARE = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)([^\W\d]|\.{0,2}/)[^?]*")


def as_yaml(document: object) -> str:
    yaml = YAML(typ="rt", pure=True)
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 2**31  # A folded line is harder to search for and to edit.
    text = io.StringIO()
    yaml.serialize(_to_node(document, inline=False), text)
    return text.getvalue()


def _to_node(value: object, *, inline: bool) -> nodes.Node:
    match value:
        case Inline(items):
            return _to_node(items, inline=True)
        case str():
            return nodes.ScalarNode(f"{_TAG}str", value, style=_style(value, block=not inline))
        case Mapping():
            pairs = [
                (_to_node(key, inline=True), _to_node(item, inline=inline))
                for key, item in value.items()
            ]
            return nodes.MappingNode(f"{_TAG}map", pairs, flow_style=inline)
        case list():
            children = [_to_node(item, inline=inline) for item in value]
            return nodes.SequenceNode(f"{_TAG}seq", children, flow_style=inline)
        case None:
            return nodes.ScalarNode(f"{_TAG}null", "null")
        case bool():
            return nodes.ScalarNode(f"{_TAG}bool", str(value).lower())
        case Integral():
            return nodes.ScalarNode(f"{_TAG}int", str(value))
        case Real():
            return nodes.ScalarNode(f"{_TAG}float", _float_text(float(value)))
    raise TypeError(f"cannot write a {type(value).__name__} as YAML")


def _style(text: str, *, block: bool) -> str | None:
    if text.isprintable() and _BARE.fullmatch(text):
        return None
    lines = text.removesuffix("\n").split("\n")
    is_prose = all(line.isprintable() and line == line.rstrip() for line in lines)
    if block and is_prose and len(lines) > 1 and lines[0][:1].strip() and lines[-1]:
        return "|"
    return '"'


def _float_text(value: float) -> str:
    if not math.isfinite(value):
        return repr(value).replace("nan", ".nan").replace("inf", ".inf")
    text = repr(value)
    return text if "." in text else text.replace("e", ".0e")  # YAML 1.1 needs the point.
