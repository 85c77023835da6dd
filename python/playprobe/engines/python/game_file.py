"""Imports the file that defines `Game`."""

import importlib.machinery
import importlib.util
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import cast

from playprobe.engines.python.blame import failed_import
from playprobe.errors import CreationError, PlayprobeError


def load_game_file(path: Path, *, of_version: bool = False) -> Callable[[], object]:
    """Imports a Python file and returns its `Game`. The import path is the caller's to set."""
    if not path.is_file():
        raise PlayprobeError(f"{path} is not a file: give the Python file that defines `Game`")
    path = path.absolute()
    name = _module_name(path)
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        sys.modules.pop(name, None)
        raise failed_import(path.name, error, None if of_version else str(path)) from error
    make = getattr(module, "Game", None)
    if not callable(make):
        raise (CreationError if of_version else PlayprobeError)(
            f"{path.name} does not define `Game`: add a class with `actions`, `reset`, `step` and "
            "`facts`, or a function that returns a Gymnasium environment"
        )
    return cast(Callable[[], object], make)


def _module_name(path: Path) -> str:
    """A name that is the same in every process, since pickles refer to classes by it.

    It is the file's own only if `import` would find this very file, so that game code which imports
    it shares its classes. An adapter named after the package that it adapts must not hide that.
    """
    if path.stem.isidentifier() and path.stem not in sys.modules:
        found = importlib.util.find_spec(path.stem)
        if found and found.origin and Path(found.origin) == path:
            return path.stem
    return "playprobe_game_" + re.sub(r"\W", "_", path.stem)
