"""The types of options, which take a value as the command line, playprobe.toml or Python has it."""

import os
from collections.abc import Callable, Iterator, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool

from playprobe.errors import did_you_mean
from playprobe.options.fields import OWNERS, Unfit, must_be
from playprobe.options.limits import FAIL_ON_CHOICES, MAX_SECONDS


def as_text(value: object) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise ValueError(value)
    return text


def as_list(value: object) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def split_commas(value: object) -> Any:
    if isinstance(value, str):
        return [word.strip() for word in value.split(",") if word.strip()]
    return value if isinstance(value, set | frozenset) else as_list(value)


def as_number(value: object) -> object:
    """pydantic would also take `true` and "5"."""
    if not isinstance(value, Real) or isinstance(value, bool):
        raise ValueError(value)
    return value


def whole(lowest: int, highest: int, unit: str = "") -> tuple[object, ...]:
    """For `Annotated[int, *whole(...)]`. It takes 1e6, which is a float to TOML and to Python."""
    wanted = f"a whole number{unit} from {lowest:,} to {highest:,}"
    return Field(ge=lowest, le=highest), must_be(wanted, as_number)


def _version(value: object) -> object:
    return str(as_number(value)) if isinstance(value, Integral) else value


def _path(value: object) -> Path:
    return Path(os.path.expanduser(as_text(value)))  # noqa: PTH111  Keeps `~unknown`.


_KINDS = f"none, or a list of {', '.join(FAIL_ON_CHOICES)}"


def _failures(items: frozenset[str]) -> frozenset[str]:
    words = {word.lower().replace("-", "_") for item in items for word in split_commas(item)}
    if words == {"none"}:
        return frozenset()
    for word in sorted(words.difference(known := [*FAIL_ON_CHOICES, "undeclared"])):
        raise Unfit(f"must be {_KINDS}, and cannot hold {word!r}{did_you_mean(word, known)}")
    return frozenset("change" if word == "undeclared" else word for word in words)


def _renames(table: Mapping[str, Any]) -> dict[str, str]:
    olds: dict[str, str] = {}
    renames: dict[str, str] = {}
    for old, new in _flatten(table, ""):
        if old in renames:
            raise Unfit(f"renames {old!r} twice: keep one")
        if new in olds:
            raise Unfit(f"gives both {olds[new]!r} and {old!r} the name {new!r}: keep one")
        renames[old], olds[new] = new, old
    return renames


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        old = prefix + as_text(key)
        if isinstance(value, Mapping):  # How TOML reads `inventory.wood = ...`.
            yield from _flatten(value, f"{old}.")
        elif isinstance(value, str) and value:
            yield old, value
        else:
            is_option = old.replace("-", "_") in OWNERS
            hint = ". An option goes above the [renames] line" * is_option
            raise Unfit(f"must give {old!r} a new name in quotes, not {value!r}{hint}")


def _agent_value(value: object) -> str:
    """The agent reads it, as text."""
    if isinstance(value, list | tuple):
        return ",".join(map(_agent_value, value)) or "none"
    return (str(as_number(value)) if isinstance(value, Real) else as_text(value)).strip(" [](){}")


def _agent_table(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        pairs = [value] if isinstance(value, str) else value
        value = dict(as_text(pair).split("=", 1) for pair in pairs)
    return {as_text(k).strip().replace("-", "_"): _agent_value(v) for k, v in value.items()}


Text = Annotated[str, BeforeValidator(as_text)]
Switch = Annotated[StrictBool, must_be("true or false")]
OnePath = Annotated[Path, must_be("a path", _path)]
Paths = Annotated[tuple[Path, ...], must_be("a path", lambda value: [*map(_path, as_list(value))])]
_SECONDS = f"a number of seconds above 0 and at most {MAX_SECONDS:,}"
Seconds = Annotated[float, Field(gt=0, le=MAX_SECONDS), must_be(_SECONDS, as_number)]
Share = Annotated[
    float, Field(ge=0, le=1), must_be("a share from 0 to 1, such as 0.05 for 5%", as_number)
]
Game = Annotated[
    Text | Callable[[], object],
    must_be(
        "a built-in game, a project, a .py or .so file, gym:ID, exec:COMMAND, a story or a class"
    ),
]
Version = Annotated[
    Text, must_be("a whole number or, in quotes, a folder, git:REF or pip:NAME==VERSION", _version)
]
Agent = Text | Callable[..., object]
Network = Annotated[
    Callable[..., object] | Path,
    must_be("a .py file, or a torch module", lambda x: x if callable(x) else _path(x)),
]
AgentValue = Annotated[str, must_be("a number, a word or a list", _agent_value)]
AgentTable = Annotated[dict[str, str], must_be("NAME=VALUE, such as hidden=64,64", _agent_table)]
Failures = Annotated[
    frozenset[Text],
    AfterValidator(_failures),
    # Empty text is refused, since an unset shell variable must not turn every failure off.
    must_be(_KINDS, lambda value: split_commas(value) or value),
]
Renames = Annotated[
    dict[str, Any],
    AfterValidator(_renames),
    must_be('a table of old names and new, such as gold = "coins"'),
]
Masks = Annotated[tuple[Text, ...], must_be("a list of fact names or patterns", split_commas)]
