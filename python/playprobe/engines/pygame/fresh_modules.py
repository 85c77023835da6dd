"""Has each episode import the game's modules anew, so that no module-level state survives."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import CodeType, ModuleType
from typing import Any

# A `pip:` version may be one of these, and they do not survive a second import.
_IMPORTED_ONCE = ("pygame", "numpy", "greenlet")


class FreshModules:
    """An import finder that remembers where the game's modules are, and their compiled code."""

    def __init__(self, owns: Callable[[str], bool]) -> None:
        self._owns = owns
        self._others: set[str] = set()
        self._files: dict[str, str] = {}
        self._code: dict[str, CodeType] = {}

    def enter(self) -> None:
        self._forget(sys.modules.keys() - self._others)  # The adapter may have imported some.
        sys.meta_path.insert(0, self)

    def leave(self) -> None:
        sys.meta_path.remove(self)
        self._forget(sys.modules.keys() - self._others)

    def present(self) -> list[ModuleType]:
        return [sys.modules[name] for name in self._the_games(sys.modules.keys() - self._others)]

    def code_of(self, file: str) -> CodeType:
        if file not in self._code:
            loader = SourceFileLoader("", file)
            self._code[file] = loader.source_to_code(loader.get_data(file), file)
        return self._code[file]

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if (file := self._files.get(name)) is None:
            return None
        return spec_from_file_location(name, file, loader=_Loader(name, file, self.code_of(file)))

    def _the_games(self, names: Iterable[str]) -> Iterator[str]:
        for name in sorted(names):
            if self._is_the_games(name, _members(sys.modules[name]).get("__file__")):
                yield name
            else:
                self._others.add(name)

    def _forget(self, names: Iterable[str]) -> None:
        for name in self._the_games(names):
            members = _members(sys.modules.pop(name))
            spec = members.get("__spec__")
            if spec and spec.name == name and type(spec.loader) is SourceFileLoader:
                self._files[name] = str(members["__file__"])
            # A folder without __init__.py stays imported, and would hand out the old module.
            package, _, last = name.rpartition(".")
            if package in sys.modules:
                vars(sys.modules[package]).pop(last, None)

    def _is_the_games(self, name: str, file: object) -> bool:
        if name == "__main__" or not isinstance(file, str) or not file.endswith((".py", ".pyw")):
            return False
        is_library = name.partition(".")[0] in _IMPORTED_ONCE and ".examples." not in name
        return not is_library and self._owns(file)


def _members(module: object) -> dict[str, Any]:
    # Any attribute, asked for in the usual way, could wake a lazily imported module.
    is_module = issubclass(type(module), ModuleType)
    members: dict[str, Any] = object.__getattribute__(module, "__dict__") if is_module else {}
    return members


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: str, code: CodeType) -> None:
        super().__init__(name, file)
        self._compiled = code

    def get_code(self, fullname: str | None) -> CodeType:
        return self._compiled
