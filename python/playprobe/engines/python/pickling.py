"""Sends a game class or a policy from the caller's process, such as a notebook's, to workers."""

import io
import linecache
import pickle
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

import cloudpickle

from playprobe.engines.python.code_pickler import CodePickler
from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.import_path import is_library


class Pickled:
    """A class that can be imported goes by name only, so that each version supplies its own."""

    def __init__(self, game: Callable[..., object]) -> None:
        maker = game.func if isinstance(game, partial) else game
        self.name: str = getattr(maker, "__name__", type(maker).__name__)
        module = sys.modules.get(getattr(maker, "__module__", None) or "")

        self.file: Path | None = None  # Where it is defined, unless that is a notebook or library.
        self.root: Path | None = None  # The folder that this file is imported from.
        by_value = None
        location = getattr(module, "__file__", None)
        if module and location and Path(location).is_file() and not is_library(location):
            self.file = Path(location).resolve()
            root = _import_root(module.__name__, self.file)
            self.root = root or self.file.parent
            if not root and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                by_value = module

        self._content = io.BytesIO()
        pickler = _Pickler(self._content)
        self._dump(pickler, game, by_value)
        self.imports = pickler.imports  # The top-level modules that it refers to.
        self.code_files = sorted(file for file in pickler.code_files if not is_library(file))

    @property
    def import_path(self) -> tuple[str, ...]:
        """It may refer to anything that its process could import."""
        return tuple(str(Path(entry).resolve()) for entry in (*sys.path, self.root or "."))

    def write(self, path: Path) -> None:
        """Writes the text of the code, which for a cell is in no file, and then the game."""
        sources = {file: linecache.getlines(file) for file in self.code_files}
        path.write_bytes(pickle.dumps(sources) + self._content.getvalue())

    def _dump(self, pickler: "_Pickler", game: object, by_value: ModuleType | None) -> None:
        if by_value:
            cloudpickle.register_pickle_by_value(by_value)
        try:
            pickler.dump(game)
            pickler.dump(list(pickler.main_classes))
        except Exception as error:  # Pickling runs the user's own `__reduce__` and `__getstate__`.
            raise PlayprobeError(
                f"{self.name} cannot be sent to a worker process: {error}. Open files, locks and "
                "windows cannot travel: make them in __init__, or put it in a .py file"
            ) from None
        finally:
            if by_value:
                cloudpickle.unregister_pickle_by_value(by_value)


class _Pickler(CodePickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.code_files: set[str] = set()
        self.imports: set[str] = set()
        self.main_classes: list[type] = []

    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):
            self.code_files.add(value.co_filename)
        reduced = super().reducer_override(value)
        if isinstance(value, ModuleType):
            self.imports.add(value.__name__.partition(".")[0])
        elif isinstance(value, type | FunctionType) and reduced is NotImplemented:
            self.imports.add(str(value.__module__).partition(".")[0])
        elif isinstance(value, type) and value.__module__ == "__main__":
            self.main_classes.append(value)
        return reduced


def _import_root(module: str, file: Path) -> Path | None:
    path = file.parent if file.stem == "__init__" else file.with_suffix("")
    parts = tuple(module.split("."))
    return path.parents[len(parts) - 1] if path.parts[-len(parts) :] == parts else None
