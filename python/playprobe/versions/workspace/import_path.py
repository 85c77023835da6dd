"""Makes a worker import the game from its private copy of the version."""

import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import FrozenImporter, ModuleSpec, PathFinder, all_suffixes
from pathlib import Path
from types import ModuleType

from playprobe.installation import PACKAGE
from playprobe.versions.workspace.environment import counterpart
from playprobe.versions.workspace.plan import Plan

_STANDARD_LIBRARY = f"{Path(os.__file__).parent}{os.sep}"
_OWN_PACKAGE = f"{PACKAGE}{os.sep}"


def is_library(file: str) -> bool:
    """Whether a file was installed, as against lying in one of the user's projects."""
    return (
        file.startswith((_STANDARD_LIBRARY, _OWN_PACKAGE))
        or "/site-packages/" in file
        or "/dist-packages/" in file
    )


class ImportRoots:
    """The folders of the private copy that modules are imported from."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = folders
        entries = (entry.name for folder in folders for entry in folder.iterdir())
        self._top_level = {name.partition(".")[0] for name in entries} - {"playprobe", "__main__"}

    def have(self, module: str) -> bool:
        if module.partition(".")[0] not in self._top_level or _is_part_of_python(module):
            return False
        stems = [f"{folder}/{module.replace('.', '/')}" for folder in self.folders]
        endings = [start + suffix for start in ("", "/__init__") for suffix in all_suffixes()]
        return any(Path(stem + ending).is_file() for stem in stems for ending in endings)


def set_import_path(plan: Plan, copy: Path) -> ImportRoots:
    """Puts the version first, ahead of editable installs and of modules imported so far."""
    last = [str(copy / folder) for folder in plan.last]
    first = [copy / folder for folder in plan.first]
    reachable = [*sys.path, *last] if plan.kind == "pickle" else sys.path
    roots = ImportRoots(list(dict.fromkeys([*first, *_counterparts(reachable, plan, copy)])))
    sys.path[:] = dict.fromkeys([*map(str, roots.folders), *plan.dependencies, *sys.path, *last])
    sys.meta_path.insert(0, _VersionFirst(roots, plan.originals, copy))
    importlib.invalidate_caches()

    shadowed = {name for name in list(sys.modules) if "." not in name and roots.have(name)}
    for name in list(sys.modules):
        if name.partition(".")[0] in shadowed:
            del sys.modules[name]
    return roots


def _counterparts(entries: Sequence[str], plan: Plan, copy: Path) -> list[Path]:
    """Where the copy has the folders of the user's project that are on the import path.

    An editable install or PYTHONPATH thus tells us of a layout such as `lib/` or `python/`.
    """
    found = []
    for entry in entries:
        path = Path(os.path.realpath(entry))
        if (own := counterpart(path, plan.originals, copy)) and not is_library(f"{path}/"):
            found.append(own)
    return [folder for folder in found if folder.is_dir()]


def _is_part_of_python(module: str) -> bool:
    """Built-in and frozen modules win over any folder, as they do when the game is run alone."""
    name = module.partition(".")[0]
    return name in sys.builtin_module_names or FrozenImporter.find_spec(name) is not None


class _VersionFirst:
    """Lets the import path speak before the finders that editable installs put ahead of it.

    A folder of the user's that the game itself puts on that path stands for the copy's.
    """

    def __init__(self, roots: ImportRoots, originals: Sequence[str], copy: Path) -> None:
        self._roots, self._originals, self._copy = roots, originals, copy
        self._at_start = set(sys.path)
        self._prefix = f"{copy}{os.sep}"

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        own = self._own_path() if path is None and not _is_part_of_python(name) else None
        if not own and not self._roots.have(name):
            return None
        spec = PathFinder.find_spec(name, own or path, target)
        return spec if spec and (spec.origin or "").startswith(self._prefix) else None

    def _own_path(self) -> list[str] | None:
        """None unless the game has added such a folder."""
        added = (each for each in sys.path if isinstance(each, str) and each not in self._at_start)
        own = {
            entry: str(folder)
            for entry in added
            if (folder := counterpart(Path(os.path.normpath(entry)), self._originals, self._copy))
            and folder.is_dir()
        }
        return [own.get(entry, entry) for entry in sys.path] if own else None
