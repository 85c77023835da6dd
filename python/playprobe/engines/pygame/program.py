"""Finds a game's script or module in its version, and runs it as Python itself would."""

import os
import sys
from collections.abc import Sequence
from functools import cache, reduce
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from inspect import CO_OPTIMIZED, iscoroutine
from pathlib import Path
from types import FrameType, ModuleType

from playprobe.engines.pygame.fresh_modules import FreshModules
from playprobe.engines.pygame.variables import Variables
from playprobe.engines.python.self_loading import OwnCode
from playprobe.errors import PlayprobeError

# The check of a game's origin passes over `__main__`, so the script is listed under this as well.
_SCRIPT = "playprobe_script"


class Program:
    """What one adapter runs. `enter` and `leave` surround each episode."""

    def __init__(
        self,
        *,
        script: str | None,
        module: str | None,
        function: str | None,
        arguments: Sequence[str],
        working_folder: str,
        own_code: OwnCode | None,
        adapter_modules: Sequence[str],
    ) -> None:
        if (script is None) == (module is None):
            raise PlayprobeError(
                'say what to run, with one of script = "main.py" and module = "my_game.main"'
            )
        if isinstance(arguments, str):
            raise PlayprobeError(f"`arguments` is a string: make it a list, {arguments.split()}")
        own_code = own_code or _working_folder_code()
        adapters = [getattr(sys.modules.get(name), "__file__", None) for name in adapter_modules]
        self.owns = cache(lambda file: file not in adapters and own_code.holds(file))
        self._modules = FreshModules(self.owns)
        self._function = function
        self._spec: ModuleSpec | None = None
        if script is not None:
            base, self._file = _find_script(Path(script), own_code, adapters[0])
        else:
            base, self._spec = Path.cwd(), _find_module(str(module), function, own_code)
            self._file = Path(str(self._spec.origin))
        self.name = self._file.name
        self._argv = [str(self._file), *map(str, arguments)]
        self._folder = base / working_folder
        if not self._folder.is_dir():
            raise PlayprobeError(
                f"`working_folder` is {working_folder!r}, which is not a folder of the version"
            )
        self._main = ModuleType("__main__")

    def enter(self) -> None:
        self._outside = Path.cwd(), sys.path[:], sys.argv[:], sys.modules["__main__"]
        self._modules.enter()
        os.chdir(self._folder)
        sys.argv[:] = self._argv
        if self._spec is None:
            sys.path.insert(0, str(self._file.parent))

    def leave(self) -> None:
        folder, sys.path[:], sys.argv[:], sys.modules["__main__"] = self._outside
        os.chdir(folder)
        self._modules.leave()
        self._main = ModuleType("__main__")

    def run(self) -> None:
        if self._spec is not None and self._function is not None:
            self._main = import_module(self._spec.name)
        else:
            self._run_file()
        if self._function is None:
            return
        try:
            function = reduce(getattr, self._function.split("."), self._main)
        except AttributeError:
            function = None
        if not callable(function):
            raise PlayprobeError(
                f"{self.name} has no function `{self._function}`: name the one that runs the "
                "main loop, or leave `function` out to run the file as a script"
            )
        if iscoroutine(result := function()):
            import asyncio

            asyncio.run(result)

    def globals(self, module: str | None = None) -> Variables:
        if module is None:
            # While a module is still being imported, only `sys.modules` has it.
            imported = self._spec and self._function and sys.modules.get(self._spec.name)
            return Variables([vars(imported or self._main)], self.name)
        found = sys.modules.get(module)
        return Variables([vars(found)] if found else [], f"the module {module}")

    def locals(self, stack: Sequence[FrameType]) -> Variables:
        frames = self.own(stack)[::-1]
        # A loop at the top of a file keeps its variables in the globals, so those come last.
        frames.sort(key=lambda frame: not frame.f_code.co_flags & CO_OPTIMIZED)
        where = " or ".join(frame.f_code.co_name for frame in frames)
        return Variables([frame.f_locals for frame in frames], where or self.name)

    def modules(self) -> list[ModuleType]:
        """The game's own, as this episode has imported them."""
        return [self._main, *(each for each in self._modules.present() if each is not self._main)]

    def own(self, stack: Sequence[FrameType]) -> list[FrameType]:
        return [frame for frame in stack if self.owns(frame.f_code.co_filename)]

    def _run_file(self) -> None:
        name = "__main__" if self._function is None else self._file.stem
        self._main = ModuleType(name)
        self._main.__file__ = str(self._file)
        if self._spec is not None:
            self._main.__spec__, self._main.__package__ = self._spec, self._spec.parent
            if self._spec.parent:
                import_module(self._spec.parent)
        sys.modules[_SCRIPT] = self._main
        if name == "__main__" or name not in sys.modules:
            sys.modules[name] = self._main
        exec(self._modules.code_of(str(self._file)), vars(self._main))


def _working_folder_code() -> OwnCode:
    prefix = f"{Path.cwd()}{os.sep}"
    return OwnCode(Path.cwd(), lambda file: file.startswith(prefix) and "-packages/" not in file)


def _find_script(script: Path, code: OwnCode, adapter: str | None) -> tuple[Path, Path]:
    """The folder that the path starts from, and the file."""
    bases = [Path(adapter).parent] if adapter else []
    bases += [Path.cwd(), *([code.folder] if code.folder else [])]
    files = [(base, Path(os.path.normpath(base / script))) for base in bases]
    present = [(base, file) for base, file in files if file.is_file()]
    for base, file in present:
        if code.holds(str(file)) and str(file) != adapter:
            return file.parent if script.is_absolute() else base, file
    if any(str(file) == adapter for _, file in present):
        raise PlayprobeError(f"`script` is the adapter, {script}: give the game's own file")
    if present:
        raise PlayprobeError(
            f"the script {present[0][1]} lies outside the version, so every version would play "
            "the same file: give `script` relative to the version's folder, and name that folder "
            "with --at, or with --old and --new"
        )
    alike = sorted(code.folder.rglob(script.name))[:1] if code.folder else []
    hint = "".join(f" (did you mean {file.relative_to(str(code.folder))}?)" for file in alike)
    raise PlayprobeError(
        f"the version has no script {script}{hint}: give `script` relative to the version's "
        "folder, and name that folder with --at, or with --old and --new"
    )


def _find_module(name: str, function: str | None, code: OwnCode) -> ModuleSpec:
    spec = _spec_of(name)
    if spec and spec.submodule_search_locations is not None and function is None:
        name += ".__main__"
        spec = _spec_of(name)
    if spec is None or not (spec.origin or "").endswith(".py"):
        raise PlayprobeError(
            f"the version has no module {name}: give as the version the folder from which "
            f"`import {name}` works, or use `script`"
        )
    if not code.holds(str(spec.origin)):
        raise PlayprobeError(
            f"the module {name} comes from {spec.origin}, outside the version, so every version "
            "would play the same code: give the folder or the pip: release that holds it"
        )
    return spec


def _spec_of(name: str) -> ModuleSpec | None:
    """Like `find_spec`, but without running the packages above it, which may start the game."""
    first, *rest = name.split(".")
    try:
        spec = find_spec(first)
    except (ImportError, ValueError):
        return None
    for part in rest:
        if spec is None or spec.submodule_search_locations is None:
            return None
        spec = PathFinder.find_spec(f"{spec.name}.{part}", list(spec.submodule_search_locations))
    return spec
