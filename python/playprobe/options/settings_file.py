"""Reads playprobe.toml, and lays the given options over it."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from playprobe.errors import PlayprobeError, did_you_mean
from playprobe.files.toml_file import read_toml
from playprobe.installation import kit_files
from playprobe.options import commands  # noqa: F401  Declares their options.
from playprobe.options.fields import LONGEST_QUOTE, OWNERS, Options, flag_of
from playprobe.options.game_kinds import is_game_file
from playprobe.options.groups import DEFAULT_AGENT
from playprobe.options.story_folders import GAME_FILE

FILE_NAME = "playprobe.toml"
NO_FILE = Path(os.devnull)  # A `config` that holds nothing.
_TABLES = "check balance replay explore train doctor demo play bench kg profile reach playtest"

Own = TypeVar("Own", bound=Options)


def resolve_settings(
    kind: type[Own],
    command: str,
    given: Mapping[str, object],
    config: Path | None = None,
    defaults: Mapping[str, object] | None = None,
) -> Own:
    """Given values beat the file's table for the command, which beats the file's top level.

    A value of None counts as not given. `defaults` are the command's own, and the weakest.
    """
    typed = _read_level({key: value for key, value in given.items() if value is not None}, flag_of)
    file = Path(config) if config is not None else _find_file(typed.get("game"))
    levels = _read_file(file, command) if file else []
    game = next((level["game"] for level in (typed, *levels[::-1]) if "game" in level), None)
    levels = [_anchor(level, file.parent, game) for level in levels if file]
    _drop_what_is_for_another_agent(levels, typed, command)
    values: dict[str, Any] = dict(defaults or {})
    for level in (*levels, typed):
        if "budget" in level:
            values.pop("steps", None)
        own = values.get("agent_options", {}) | level.get("agent_options", {})
        values |= level | {"agent_options": own}
    return kind(**{name: values[name] for name in values.keys() & kind.__dataclass_fields__})


def _drop_what_is_for_another_agent(
    levels: list[dict[str, Any]], typed: dict[str, Any], command: str
) -> None:
    """A file's settings of an agent are for the agent that it names, or else for PPO. A model
    of CA2 is also for the default agent, which it guides."""

    def kind(agent: object) -> object:
        return agent.partition(":")[0] if isinstance(agent, str) else agent

    named = next((level["agent"] for level in levels[::-1] if "agent" in level), None)
    playing = "ppo" if command == "bench" else typed.get("agent", named or DEFAULT_AGENT)
    owner = "ppo"
    for level in levels:
        owner = level.get("agent", owner)
        if kind(owner) != kind(playing):
            for option in ("agent_options", "curiosity", "observe", "network"):
                level.pop(option, None)
            of_ca2 = "model" in level and (level["model"] / "model.ca2").is_file()
            guidable = command in ("check", "reach") and playing == DEFAULT_AGENT
            if not (of_ca2 and (guidable or (kind(playing) == "ca2" and command != "train"))):
                level.pop("model", None)
        if kind(playing) != "ca2":
            level.pop("data", None)


def _find_file(game: object) -> Path | None:
    is_file = isinstance(game, str) and is_game_file(game)
    beside = [Path(str(game)).expanduser().parent] if is_file else []
    return next((f / FILE_NAME for f in (Path(), *beside) if (f / FILE_NAME).is_file()), None)


def _read_file(file: Path, command: str) -> list[dict[str, Any]]:
    """The file's top level, then its table for the command. Every other table is checked too."""
    document = read_toml(file)
    tables = {}
    for name in (*_TABLES.split(), command):
        if name in document:
            table = document.pop(name)
            if not isinstance(table, dict):
                raise PlayprobeError(f"{file}: {name} must be a table, written [{name}]")
            tables[name] = _read_level(table, partial("{}: [{}] {}".format, file, name))
    top = _read_level(document, partial("{}: {}".format, file), also_known=_TABLES.split())
    return [top, tables.get(command, {})]


def _read_level(
    values: Mapping[str, object], label: Callable[[str], str], also_known: Iterable[str] = ()
) -> dict[str, Any]:
    level, owners = {}, dict(sorted(OWNERS.items()))
    for key, value in values.items():
        option = key.replace("-", "_")
        if option not in owners:
            hint = did_you_mean(option.lower(), [*owners, *also_known], "Did you mean {}?")
            hint = hint or f"The options: {', '.join(owners)}. An agent's own go in agent_options"
            raise PlayprobeError(f"{label(key[:LONGEST_QUOTE])} is not an option. {hint}")
        if option in level:
            raise PlayprobeError(f"{label(key)} is given twice, with - and with _: keep one")
        try:
            level[option] = getattr(owners[option](**{option: value}), option)
        except PlayprobeError as error:
            raise PlayprobeError(label(key) + str(error).removeprefix(flag_of(option))) from None
    if "budget" in level and "steps" in level:
        raise PlayprobeError(f"{label('budget')} and steps exclude each other: give one of them")
    return level


def _anchor(level: dict[str, Any], folder: Path, game: object) -> dict[str, Any]:
    """Makes the paths in a file's options relative to that file's folder."""

    def is_path(option: str, value: Any) -> bool:
        if option == "agent":
            return is_game_file(value.partition(":")[0])
        if option == "engine":
            return "/" in value
        if option == "game":
            is_folder = value == "." or ("/" in value and os.path.isdir(folder / value))  # noqa: PTH112
            return is_folder or is_game_file(value) or os.path.isfile(folder / value / GAME_FILE)  # noqa: PTH113
        if option not in ("old", "new", "at") or value.startswith(("git:", "pip:")):
            return False
        has_folders = (
            callable(game) or is_game_file(str(game)) or str(game).startswith(("gym:", "exec:"))
        )
        return has_folders or not re.fullmatch(r"\d+(-\w+)?", value)  # A built-in's version.

    anchored = dict(level)
    for option, value in level.items():
        if isinstance(value, Path):
            anchored[option] = folder / value
        elif isinstance(value, tuple) and all(isinstance(each, Path) for each in value):
            anchored[option] = tuple(folder / path for path in value)
        elif option == "agents":
            anchored[option] = {
                label: _anchor({"agent": agent}, folder, game)["agent"]
                for label, agent in value.items()
            }
        elif option == "build" or (option == "game" and value.startswith("exec:")):
            anchored[option] = kit_files.anchor(value, folder)
        elif is_path(option, value):
            anchored[option] = str(folder / Path(value).expanduser())
    return anchored
