"""The options of every command: their defaults, their limits, and playprobe.toml."""

import math
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeGuard

from playprobe.errors import PlayprobeError

FILE_NAME = "playprobe.toml"
COMMANDS = ("check", "replay", "explore", "doctor", "demo", "play", "bench")
FAILURES = ("crash", "hang", "invariant", "softlock", "change", "contradicted")

_MAX_FILE_BYTES = 1 << 20
_MAX_JOBS = 1024
_MAX_SECONDS = 10_000_000


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a CPU quota."""
    cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, _MAX_JOBS)


@dataclass(frozen=True)
class Settings:
    """Validated options. docs/settings.md gives the meaning of each."""

    game: str | Callable[[], object] | None = None
    old: str | None = None
    new: str | None = None
    at: str | None = None
    notes: Path | None = None
    agent: str = "archive"
    budget: float | None = 60.0  # Seconds. None exactly when `steps` is set.
    steps: int | None = None
    seed: int = 0
    jobs: int = field(default_factory=usable_cores)
    max_episode_steps: int = 2000
    out: Path = Path("playprobe-out")
    state: Path = Path(".playprobe")
    fail_on: frozenset[str] = frozenset(FAILURES)
    step_timeout: float = 5.0  # Seconds.
    memory_limit: int = 2048  # Megabytes.
    mask: tuple[str, ...] = ()
    renames: Mapping[str, str] = field(default_factory=dict)
    record: Path | None = None
    gif: Path | None = None
    device: str = "auto"
    peers: tuple[str, ...] | None = None  # None is all.

    def __post_init__(self) -> None:
        optional = {"game", "old", "new", "at", "notes", "steps", "record", "gif", "peers"}
        if self.steps is not None:
            object.__setattr__(self, "budget", None)
            optional.add("budget")
        for option in _READERS:
            value = getattr(self, option)
            if value is not None or option not in optional:
                object.__setattr__(self, option, _read(option, value, _flag(option)))


def resolve_settings(
    command: str,
    given: Mapping[str, object],
    config: Path | None = None,
    defaults: Mapping[str, object] | None = None,
) -> Settings:
    """Given values beat the file's table for the command, which beats the file's top level.

    A value of None counts as not given. `defaults` are the command's own, and the weakest.
    """
    typed = _read_level({key: value for key, value in given.items() if value is not None}, _flag)
    file = Path(config) if config is not None else _find_file(typed.get("game"))
    levels = _read_file(file, command) if file else []
    game = next((level["game"] for level in (typed, *levels[::-1]) if "game" in level), None)
    values: dict[str, Any] = dict(defaults or {})
    for level in (*(_anchor(level, file.parent, game) for level in levels if file), typed):
        if "budget" in level:
            values.pop("steps", None)
        values |= level
    return Settings(**values)


def _find_file(game: object) -> Path | None:
    beside = [Path(game).expanduser().parent] if isinstance(game, str) and _is_file(game) else []
    return next((f / FILE_NAME for f in (Path(), *beside) if (f / FILE_NAME).is_file()), None)


def _is_file(game: str) -> bool:
    return game.endswith(".py") and not game.startswith(("gym:", "exec:"))


def _read_file(file: Path, command: str) -> list[dict[str, Any]]:
    """The file's top level, then its table for the command. Every other table is checked too."""
    try:
        with file.open(encoding="utf-8-sig") as stream:
            text = stream.read(_MAX_FILE_BYTES + 1)
        if len(text) > _MAX_FILE_BYTES:
            raise PlayprobeError(f"{file} is over the {_MAX_FILE_BYTES >> 20} MB that it may be")
        document = tomllib.loads(text)
    except OSError as error:
        raise PlayprobeError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PlayprobeError(f"{file} is not UTF-8 text: save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise PlayprobeError(f"{file} is not valid TOML: {error}") from None

    tables = {}
    for name in (*COMMANDS, command):
        if name in document:
            table = document.pop(name)
            if not isinstance(table, dict):
                raise PlayprobeError(f"{file}: {name} must be a table, written [{name}]")
            tables[name] = _read_level(table, f"{_literal(file)}: [{name}] {{}}".format)
    top = _read_level(document, f"{_literal(file)}: {{}}".format, also_known=COMMANDS)
    return [top, tables.get(command, {})]


def _literal(file: Path) -> str:
    return str(file).replace("{", "{{").replace("}", "}}")


def _read_level(
    values: Mapping[str, object], label: Callable[[str], str], also_known: Iterable[str] = ()
) -> dict[str, Any]:
    level = {}
    for key, value in values.items():
        option = key.replace("-", "_")
        if option not in _READERS:
            near = get_close_matches(option.lower(), [*_READERS, *also_known], n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The options: {', '.join(_READERS)}"
            raise PlayprobeError(f"{label(key)} is not an option. {hint}")
        if option in level:
            raise PlayprobeError(f"{label(key)} is given twice, with - and with _: keep one")
        level[option] = _read(option, value, label(key))
    if "budget" in level and "steps" in level:
        raise PlayprobeError(f"{label('budget')} and steps exclude each other: give one of them")
    return level


def _anchor(level: dict[str, Any], folder: Path, game: object) -> dict[str, Any]:
    """Makes the paths in a file's options relative to that file's folder."""

    def is_path(option: str, value: Any) -> bool:
        if option == "game":
            return _is_file(value)
        if option not in ("old", "new", "at") or value.startswith(("git:", "pip:")):
            return False
        has_folders = callable(game) or _is_file(str(game)) or str(game).startswith("gym:")
        return has_folders or not re.fullmatch(r"\d+(-\w+)?", value)  # A built-in's version.

    anchored = dict(level)
    for option, value in level.items():
        if isinstance(value, Path):
            anchored[option] = folder / value
        elif is_path(option, value):
            anchored[option] = str(folder / Path(value).expanduser())
    return anchored


def _flag(option: str) -> str:
    return "GAME" if option == "game" else f"--{option.replace('_', '-')}"


class _Unfit(Exception):
    """A value does not fit its option. The message completes "OPTION ..."."""


def _read(option: str, value: object, label: str) -> object:
    try:
        return _READERS[option](value)
    except _Unfit as problem:
        raise PlayprobeError(f"{label} {problem}") from None


def _must_be(wanted: str, value: object) -> _Unfit:
    found = f"the text {value!r}" if isinstance(value, str) else repr(value)
    return _Unfit(f"must be {wanted}, not {found[:80]}")


def _text(value: object, wanted: str) -> str:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str) or not text.strip() or "\0" in text:
        raise _must_be(wanted, value)
    return text


def _game(value: object) -> object:
    wanted = "a built-in game, a .py file, gym:ID or a class"
    return value if callable(value) else _text(value, wanted)


def _version(value: object) -> str:
    if isinstance(value, Integral) and not isinstance(value, bool):
        return str(value)
    return _text(value, "a whole number or, in quotes, a folder, git:REF or pip:NAME==VERSION")


def _path(value: object) -> Path:
    return Path(os.path.expanduser(_text(value, "a path")))  # noqa: PTH111  Keeps `~unknown`.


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
    if not _is_number(value) or not 0 < value <= _MAX_SECONDS:
        raise _must_be(f"a number of seconds above 0 and at most {_MAX_SECONDS:,}", value)
    return float(value)


def _words(value: object, wanted: str) -> list[str]:
    if isinstance(value, str):
        return [word.strip() for word in value.split(",") if word.strip()]
    if not isinstance(value, list | tuple | set | frozenset):
        raise _must_be(wanted, value)
    return [_text(word, wanted) for word in value]


def _fail_on(value: object) -> frozenset[str]:
    wanted = f"none, or a list of {', '.join(FAILURES)}"
    words = {word.lower() for item in _words(value, wanted) for word in _words(item, wanted)}
    if isinstance(value, str) and not words:
        raise _must_be(wanted, value)  # An unset shell variable must not turn every failure off.
    if words == {"none"}:
        return frozenset()
    for word in sorted(words - {*FAILURES, "undeclared"}):
        near = get_close_matches(word, [*FAILURES, "undeclared"], n=1)
        hint = f" (did you mean {near[0]}?)" if near else ""
        raise _Unfit(f"must be {wanted}, and cannot hold {word!r}{hint}")
    return frozenset("change" if word == "undeclared" else word for word in words)


def _renames(value: object) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise _must_be('a table of old names and new, such as gold = "coins"', value)
    renames: dict[str, str] = {}
    for old, new in _flatten(value, ""):
        if old in renames:
            raise _Unfit(f"renames {old!r} twice: keep one")
        renames[old] = new
    olds = {new: old for old, new in renames.items()}
    for old, new in renames.items():
        if olds[new] != old:
            raise _Unfit(f"gives both {old!r} and {olds[new]!r} the name {new!r}: keep one")
    return renames


def _flatten(table: Mapping[object, object], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        old = prefix + _text(key, "a table whose keys are names")
        if isinstance(value, Mapping):  # How TOML reads `inventory.wood = ...`.
            yield from _flatten(value, f"{old}.")
        elif isinstance(value, str) and value:
            yield old, value
        else:
            hint = ". An option goes above the [renames] line" * (old.replace("-", "_") in _READERS)
            raise _Unfit(f"must give {old!r} a new name in quotes, not {value!r}{hint}")


_READERS: dict[str, Callable[[object], object]] = {
    "game": _game,
    "old": _version,
    "new": _version,
    "at": _version,
    "notes": _path,
    "agent": lambda value: _text(value, "the name of an agent, such as archive"),
    "budget": _seconds,
    "steps": _whole(1, 10**15),
    "seed": _whole(0, 2**32 - 1),
    "jobs": _whole(1, _MAX_JOBS),
    "max_episode_steps": _whole(1, 100_000),
    "out": _path,
    "state": _path,
    "fail_on": _fail_on,
    "step_timeout": _seconds,
    "memory_limit": _whole(64, 1 << 24, " of megabytes"),
    "mask": lambda value: tuple(_words(value, "a list of fact names or patterns")),
    "renames": _renames,
    "record": _path,
    "gif": _path,
    "device": lambda value: _text(value, "auto, cpu or cuda"),
    "peers": lambda value: tuple(_words(value, "none, or a list of packages")),
}
