"""Finds a registered Gymnasium environment by its id, in any release from 0.28 on."""

import contextlib
import difflib
import importlib
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from playprobe.engines.python.blame import failed_import
from playprobe.engines.python.gym_game import GymGame
from playprobe.errors import CreationError, PlayprobeError
from playprobe.options.gym_ids import read_gym_id

_PLUGINS = "gymnasium.envs"


@dataclass(frozen=True)
class GymnasiumMaker:
    """Calling it makes the environment, ready to be played."""

    env_id: str
    module: str
    """The module that defines the environment. It has been imported."""
    notices: tuple[str, ...] = ()
    arguments: Mapping[str, Any] = field(default_factory=dict)

    def __call__(self) -> object:
        import gymnasium

        arguments = {"disable_env_checker": True, **self.arguments}
        try:
            env = gymnasium.make(self.env_id, **arguments)
        except gymnasium.error.Error as error:
            raise CreationError(f"Gymnasium cannot make {self.env_id}: {error}") from error
        except TypeError as error:
            if not any(f"keyword argument '{name}'" in str(error) for name in self.arguments):
                raise
            raise PlayprobeError(f"{self.env_id} refuses an argument: {error}") from None
        return GymGame(env, self.notices)


def gymnasium_maker(spec: str) -> GymnasiumMaker:
    """Imports and finds the environment that "ID" or "MODULE:ID" names, with any arguments."""
    module, wanted, arguments = read_gym_id(spec)
    registry = _import("gymnasium").registry
    if module:
        _import(module)
    if not _versions(registry, wanted):
        _run_plugins(module)
    versions = _versions(registry, wanted)
    if not versions:
        raise _unknown(registry, wanted, module)

    env_id = wanted if wanted in versions else versions[-1]
    notices = []
    if env_id != wanted and wanted != _unversioned(wanted):
        notices.append(f"this version has no {wanted}, so {env_id} is played")
    entry_point = registry[env_id].entry_point
    if isinstance(entry_point, str):
        defined_in = _import(entry_point.partition(":")[0]).__name__
    else:
        defined_in = getattr(entry_point, "__module__", module)
    return GymnasiumMaker(env_id, defined_in, tuple(notices), arguments)


def _import(module: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise failed_import(module, error) from error


def _unversioned(env_id: str) -> str:
    return re.sub(r"-v\d+$", "", env_id)


def _versions(registry: dict[str, Any], env_id: str) -> list[str]:
    """The registered ids that differ from `env_id` at most in their number, oldest first."""
    name = _unversioned(env_id)
    same_name = [other for other in registry if _unversioned(other) == name]
    return sorted(same_name, key=lambda other: registry[other].version or 0)


def _run_plugins(module: str) -> None:
    """Registers environments through the entry points that Gymnasium ran itself before 1.0.

    With a module, only its own package's. Without, those in the first folder on the import path,
    which is the version's.
    """
    from gymnasium.envs.registration import namespace

    package = module.partition(".")[0]
    folder = sys.path[0]
    if module and (file := sys.modules[package].__file__):
        folder = str(Path(file).parents[1 if hasattr(sys.modules[package], "__path__") else 0])
    import importlib.metadata  # Slow to import, and most workers never get here.

    nearby = importlib.metadata.distributions(path=[folder])
    plugins = [plugin for found in nearby for plugin in found.entry_points.select(group=_PLUGINS)]
    if module:
        # A source folder has no metadata, but an installed copy's names the same function.
        candidates = plugins or importlib.metadata.entry_points(group=_PLUGINS)
        plugins = [plugin for plugin in candidates if plugin.module.partition(".")[0] == package]
    for plugin in plugins:
        # "package.__init__" would be imported as a second copy of the package.
        source = _import(plugin.module.removesuffix(".__init__"))
        at_root = plugin.name.startswith("__")
        try:
            with contextlib.nullcontext() if at_root else namespace(plugin.name):
                if plugin.attr:
                    getattr(source, plugin.attr)()
        except Exception as error:
            raise failed_import(plugin.value, error) from error


def _unknown(registry: dict[str, Any], wanted: str, module: str) -> CreationError:
    by_lower_case = {env_id.lower(): env_id for env_id in registry}
    near = difflib.get_close_matches(wanted.lower(), by_lower_case, n=3)
    if near:
        fix = "did you mean " + " or ".join(by_lower_case[name] for name in near) + "?"
    elif module:
        fix = f"check that importing {module} registers it"
    else:
        fix = f"if a package registers it, name that package, as in gym:PACKAGE:{wanted}"
    return CreationError(f"Gymnasium has no environment '{wanted}': {fix}")
