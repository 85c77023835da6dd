"""Reads the value of each option, as the command line, playprobe.toml or Python gave it."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from numbers import Integral, Real
from pathlib import Path
from typing import TypeGuard

FAILURES = ("crash", "hang", "invariant", "softlock", "change", "contradicted", "scenario")
FAIL_ON_CHOICES = (*FAILURES, "not_reached")  # The last, of edits, counts only on request.
STARTERS = ("python", "pygame", "c", "godot")
TRACES = ("exact", "sample")
PLAYERS = ("llm", "seeded")
MAX_EPISODE_STEPS = 100_000
MAX_JOBS = 1024
MAX_SECONDS = 10_000_000
MAX_SEED = 2**32 - 1
MEGABYTES = (64, 1 << 24)  # The least and the most for a worker.

_MAX_SEEDS = 10_000


class Unfit(Exception):
    """A value does not fit its option. The message completes "OPTION ..."."""


def _must_be(wanted: str, value: object) -> Unfit:
    found = f"the text {value!r}" if isinstance(value, str) else repr(value)
    return Unfit(f"must be {wanted}, not {found[:80]}")


def _text(value: object, wanted: str) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise _must_be(wanted, value)
    return text


def _game(value: object) -> object:
    wanted = "a built-in game, a .py or .so file, gym:ID, exec:COMMAND, a story or a class"
    return value if callable(value) else _text(value, wanted)


def _version(value: object) -> str:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return str(value)
    return _text(value, "a whole number or, in quotes, a folder, git:REF or pip:NAME==VERSION")


def _one_of(choices: tuple[str, ...]) -> Callable[[object], object]:
    def read(value: object) -> object:
        if value not in choices:
            raise _must_be(" or ".join(choices), value)
        return value

    return read


def _inputs(value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, list | tuple) else [value]
    return tuple(_text(each, "text, or a list of texts") for each in listed)


def _path(value: object) -> Path:
    return Path(os.path.expanduser(_text(value, "a path")))  # noqa: PTH111  Keeps `~unknown`.


def _paths(value: object) -> tuple[Path, ...]:
    return tuple(map(_path, value if isinstance(value, list | tuple) else [value]))


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise _must_be("true or false", value)
    return value


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, bool)


def _whole(lowest: int, highest: int, unit: str = "") -> Callable[[object], int]:
    def read(value: object) -> int:
        # `steps = 1e6` is a float to TOML and to Python.
        if not _is_number(value) or not lowest <= value <= highest or value != int(value):
            raise _must_be(f"a whole number{unit} from {lowest:,} to {highest:,}", value)
        return int(value)

    return read


def _seconds(value: object) -> float:
    if not _is_number(value) or not 0 < value <= MAX_SECONDS:
        raise _must_be(f"a number of seconds above 0 and at most {MAX_SECONDS:,}", value)
    return float(value)


def _share(value: object) -> float:
    if not _is_number(value) or not 0 <= value <= 1:
        raise _must_be("a share from 0 to 1, such as 0.05 for 5%", value)
    return float(value)


def _words(value: object, wanted: str) -> list[str]:
    if isinstance(value, str):
        return [word.strip() for word in value.split(",") if word.strip()]
    if not isinstance(value, list | tuple | set | frozenset):
        raise _must_be(wanted, value)
    return [_text(word, wanted) for word in value]


def _fail_on(value: object) -> frozenset[str]:
    wanted = f"none, or a list of {', '.join(FAIL_ON_CHOICES)}"
    typed = (word for item in _words(value, wanted) for word in _words(item, wanted))
    words = {word.lower().replace("-", "_") for word in typed}
    if isinstance(value, str) and not words:
        raise _must_be(wanted, value)  # An unset shell variable must not turn every failure off.
    if words == {"none"}:
        return frozenset()
    for word in sorted(words - {*FAIL_ON_CHOICES, "undeclared"}):
        near = get_close_matches(word, [*FAIL_ON_CHOICES, "undeclared"], n=1)
        hint = f" (did you mean {near[0]}?)" if near else ""
        raise Unfit(f"must be {wanted}, and cannot hold {word!r}{hint}")
    return frozenset("change" if word == "undeclared" else word for word in words)


def _renames(value: object) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise _must_be('a table of old names and new, such as gold = "coins"', value)
    renames: dict[str, str] = {}
    for old, new in _flatten(value, ""):
        if old in renames:
            raise Unfit(f"renames {old!r} twice: keep one")
        renames[old] = new
    olds = {new: old for old, new in renames.items()}
    for old, new in renames.items():
        if olds[new] != old:
            raise Unfit(f"gives both {old!r} and {olds[new]!r} the name {new!r}: keep one")
    return renames


def _flatten(table: Mapping[object, object], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        old = prefix + _text(key, "a table whose keys are names")
        if isinstance(value, Mapping):  # How TOML reads `inventory.wood = ...`.
            yield from _flatten(value, f"{old}.")
        elif isinstance(value, str) and value:
            yield old, value
        else:
            hint = ". An option goes above the [renames] line" * (old.replace("-", "_") in READERS)
            raise Unfit(f"must give {old!r} a new name in quotes, not {value!r}{hint}")


def _agent(value: object) -> object:
    return value if callable(value) else _text(value, "an agent, such as archive, or a policy")


def _agents(value: object) -> dict[str, object]:
    """By the label that each has in a table."""
    wanted = "a list of agents, such as random,ga,ppo"
    if isinstance(value, Mapping):
        pairs = [(_text(label, wanted), _agent(agent)) for label, agent in value.items()]
    else:
        listed = value if isinstance(value, list | tuple) else _words(value, wanted)
        pairs = [(_label(agent), agent) for agent in map(_agent, listed)]
    if not pairs:
        raise _must_be(wanted, value)
    if len(dict(pairs)) < len(pairs):
        raise Unfit("has two agents of one name: drop one or, from Python, map labels to agents")
    return dict(pairs)


def _label(agent: object) -> str:
    return agent if isinstance(agent, str) else getattr(agent, "__name__", type(agent).__name__)


def _agent_value(value: object) -> str:
    """The agent reads it, as text."""
    if isinstance(value, list | tuple):
        return ",".join(map(_agent_value, value)) or "none"
    text = str(value) if _is_number(value) else _text(value, "a number, a word or a list")
    return text.strip(" [](){}")


def _agent_options(value: object) -> dict[str, str]:
    wanted = "NAME=VALUE, such as hidden=64,64"
    if not isinstance(value, Mapping):
        pairs = _words([value] if isinstance(value, str) else value, wanted)
        if unfit := [pair for pair in pairs if "=" not in pair]:
            raise _must_be(wanted, unfit[0])
        value = dict(pair.split("=", 1) for pair in pairs)
    assert isinstance(value, Mapping)
    return {_text(k, wanted).strip().replace("-", "_"): _agent_value(v) for k, v in value.items()}


def _seeds(value: object) -> int | tuple[int, ...]:
    if not isinstance(value, list | tuple | range):
        return _whole(1, _MAX_SEEDS)(value)
    if not 0 < len(value) <= _MAX_SEEDS or len(set(value)) < len(value):
        raise _must_be(f"a count, or a list of 1 to {_MAX_SEEDS:,} different seeds", value)
    return tuple(map(_whole(0, MAX_SEED), value))


def _elements(value: object) -> dict[str, str]:
    """Patterns by name. A plain name stands for itself."""
    wanted = "a list of names, or a table of names and regular expressions"
    if not isinstance(value, Mapping):
        return {name: f"(?i){re.escape(name)}" for name in _words(value, wanted)}
    for name, pattern in value.items():
        try:
            re.compile(_text(pattern, wanted))
        except re.error as error:
            raise Unfit(f"gives {name!r} a broken regular expression: {error}") from None
    return dict(value)


READERS: dict[str, Callable[[object], object]] = {
    "game": _game,
    "old": _version,
    "new": _version,
    "at": _version,
    "build": lambda value: _text(value, "a shell command"),
    "trace": _one_of(TRACES),
    "sample_rate": _whole(1, 20_000),
    "notes": _path,
    "scenarios": _paths,
    "accepted": _path,
    "html": _switch,
    "cluster": lambda value: _text(value, "a Dask scheduler's address, such as tcp://host:8786"),
    "graph": _switch,
    "extractor": _paths,
    "llm": lambda value: _text(value, "a URL, local or replay"),
    "llm_model": lambda value: _text(value, "a model's name"),
    "llm_timeout": _seconds,
    "agent": _agent,
    "agent_options": _agent_options,
    "curiosity": _agent_value,
    "observe": _agent_value,
    "model": _path,
    "resume": _path,
    "data": _paths,
    "agents": _agents,
    "seeds": _seeds,
    "elements": _elements,
    "scramble": _switch,
    "budget": _seconds,
    "steps": _whole(1, 10**15),
    "seed": _whole(0, MAX_SEED),
    "jobs": _whole(1, MAX_JOBS),
    "max_episode_steps": _whole(1, MAX_EPISODE_STEPS),
    "out": _path,
    "state": _path,
    "fail_on": _fail_on,
    "step_timeout": _seconds,
    "memory_limit": _whole(*MEGABYTES, " of megabytes"),
    "mask": lambda value: tuple(_words(value, "a list of fact names or patterns")),
    "renames": _renames,
    "record": _path,
    "gif": _path,
    "device": lambda value: _text(value, "auto, cpu or cuda"),
    "peers": lambda value: tuple(_words(value, "none, or a list of packages")),
    "turns": _whole(1, 1_000_000),
    "player_name": lambda value: " ".join(_text(value, "a name").split()),
    "player": _one_of(PLAYERS),
    "stop_on_error": _switch,
    "steer": _switch,
    "restart": _switch,
    "first_input": _inputs,
    "direct_rate": _share,
    "nonsense_rate": _share,
    "repeat_rate": _share,
    "recording": _path,
    "repeat": _whole(1, _MAX_SEEDS),
    "min_pass_rate": _share,
}
