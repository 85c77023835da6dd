"""Checks that the game was loaded from its version, so that none is compared with itself."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.import_path import ImportRoots, is_library
from playprobe.versions.workspace.plan import Plan


def check_origin(
    plan: Plan, copy: Path, roots: ImportRoots, packages: Sequence[Path], defined_in: str
) -> str:
    """Says where the game came from. `defined_in` names the module that makes it, if known."""
    inside, outside = {}, {}
    prefix = f"{copy}{os.sep}"
    for name, file in _loaded_modules():
        if file.startswith(prefix):
            inside[name] = file.removeprefix(prefix)
        elif file != plan.target:
            outside[name] = file

    if not plan.named:
        return ", ".join([*_places(plan, inside, defined_in), *map(str, packages)]) or defined_in

    for name, file in outside.items():
        if roots.have(name):
            raise PlayprobeError(
                f"version {plan.version} has the module {name}, but it was loaded from {file}. "
                "Remove what leads there: a change to sys.path in the game or its adapter, or "
                "an import by file name"
            )
    for name, file in outside.items():
        if original := _original_holding(file, plan):
            raise PlayprobeError(
                f"version {plan.version} would be played with the module {name} from {file}, "
                f"which belongs to {original} and not to that version. Give as the version the "
                f"folder from which `import {name.partition('.')[0]}` works. If the module only "
                "serves the adapter, add it to every version or move both to a folder of their own"
            )
    if not inside:
        raise PlayprobeError(_nothing_loaded(plan, outside, defined_in))
    return ", ".join(_places(plan, inside, defined_in))


def _loaded_modules() -> Iterator[tuple[str, str]]:
    for key, module in list(sys.modules.items()):
        # Any attribute, asked for in the usual way, could wake a lazily imported module.
        if issubclass(type(module), ModuleType):
            names = object.__getattribute__(module, "__dict__")
            file = names.get("__file__")
            if isinstance(file, str) and key != "__main__":
                yield getattr(names.get("__spec__"), "name", key), os.path.normpath(file)


def _original_holding(file: str, plan: Plan) -> str | None:
    if is_library(file) or file.startswith(tuple(f"{folder}/" for folder in plan.dependencies)):
        return None
    real = Path(os.path.realpath(file))
    if real.name in ("sitecustomize.py", "usercustomize.py"):
        return None
    holders = [original for original in plan.originals if real.is_relative_to(original)]
    holder = max(holders, key=len, default=None)
    # The adapter's folder may hold the versions, but then what lies in them is not the adapter's.
    is_adapters = plan.adapter_folder and real.is_relative_to(plan.adapter_folder)
    return None if holder and is_adapters and len(plan.adapter_folder) > len(holder) else holder


def _places(plan: Plan, inside: dict[str, str], defined_in: str) -> list[str]:
    """The file or package of the version that the game is best known by."""
    if plan.kind == "file" and not Path(plan.target).is_absolute():
        file = plan.target
    elif inside:
        file = inside.get(defined_in) or min(inside.values(), key=lambda f: (f.count("/"), f))
    else:
        return []
    return [f"{file.removesuffix('/__init__.py')} in {plan.version}"]


def _nothing_loaded(plan: Plan, outside: dict[str, str], defined_in: str) -> str:
    if plan.kind == "file":
        source = f"the game is {plan.target}, which imported none of its modules"
    elif defined_in in outside:
        source = f"the game's module {defined_in} came from {outside[defined_in]}"
    else:
        source = "the game imported none of its modules"
    return (
        f"nothing was loaded from version {plan.version}: {source}. Give as the version the "
        "folder that holds the game's own file or its package, or the release that installs it"
    )
