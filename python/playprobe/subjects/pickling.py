"""Sends a game class from the caller's process, such as a notebook's, to the workers."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType

import cloudpickle

from playprobe.errors import PlayprobeError


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.code_files: set[str] = set()

    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):
            self.code_files.add(value.co_filename)
        return super().reducer_override(value)


def module_file(maker: object) -> tuple[Path | None, Path | None]:
    """The file that defines a class, and the folder from which its module is imported."""
    name = getattr(maker, "__module__", None) or ""
    location = getattr(sys.modules.get(name), "__file__", None)
    if not location or not Path(location).is_file():
        return None, None
    file = Path(location).resolve()
    return file, _import_root(name, file) or file.parent


def pickle_game(game: Callable[[], object], maker: object, name: str) -> tuple[bytes, set[str]]:
    """The pickle, and the files or notebook cells whose code it holds.

    A class that can be imported goes by name only, so that each version supplies its own.
    """
    pickled = io.BytesIO()
    pickler = _Pickler(pickled)
    module = sys.modules.get(getattr(maker, "__module__", None) or "")
    file, _ = module_file(maker)
    unimportable = module and file and not _import_root(module.__name__, file)
    by_value = unimportable and maker.__module__ not in cloudpickle.list_registry_pickle_by_value()
    if by_value:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler.dump(game)
        return pickled.getvalue(), pickler.code_files
    except Exception as error:  # Pickling runs the user's own `__reduce__` and `__getstate__`.
        raise PlayprobeError(
            f"{name} cannot be sent to a worker process: {error}. Open files, locks and windows "
            "cannot travel: make them in __init__, or put the game in a .py file and pass its path"
        ) from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)


def _import_root(module: str, file: Path) -> Path | None:
    path = file.parent if file.stem == "__init__" else file.with_suffix("")
    parts = tuple(module.split("."))
    return path.parents[len(parts) - 1] if path.parts[-len(parts) :] == parts else None
