"""Works out which folders of a version its modules are imported from."""

import sys
from collections.abc import Collection
from pathlib import Path

from playprobe.engines.locating.source import module_in, outline
from playprobe.errors import PlayprobeError
from playprobe.versions.resolving.version import Version

# What adapters and games are built with. Tracing these would bury the game's own code.
_LIBRARIES = frozenset(
    {"numpy", "scipy", "pandas", "numba", "jax", "torch", "tensorflow", "networkx"}
    | {"gymnasium", "gym", "pettingzoo", "shimmy", "playprobe"}
    | {"pygame", "pyglet", "arcade", "tcod", "PIL", "cv2", "imageio", "matplotlib"}
    | {"yaml", "ruamel", "toml", "tomli", "cloudpickle", "dill", "pydantic", "attr", "attrs"}
    | {"rich", "click", "colorama", "tqdm", "loguru", "pytest", "typing_extensions", "packaging"}
    | {"setuptools", "pkg_resources"}
)


def import_roots(version: Version, file: Path | None, imports: Collection[str]) -> list[Path]:
    """The folders, relative to the version, that come first on the import path.

    `file` is where the GAME file lies or would lie, and `imports` are the modules that it needs.
    """
    folders = (Path(), version.cwd, *(file.parents if file else ()))
    roots = [root for folder in folders for root in (folder, folder / "src")]
    roots = [root for root in roots if _is_root(version.files, root)]
    if file and _hides_a_package(version.files / file):
        roots = [root for root in roots if root != file.parent]
    # Were a package in `lib/` left off the path, an installed copy would stand in for it unseen.
    for name in missing_from(version, roots, imports):
        roots += _holders(version, name, "*") or _holders(version, name, "*/*")
    return list(dict.fromkeys(roots))


def missing_from(version: Version, roots: Collection[Path], imports: Collection[str]) -> list[str]:
    """The imports that may be the game, not being libraries, and that none of the roots has."""
    names = sorted(set(imports) - sys.stdlib_module_names - _LIBRARIES)
    return [n for n in names if not any(module_in(version.files / root, n) for root in roots)]


def _holders(version: Version, package: str, folders: str) -> list[Path]:
    """Which of the matching folders has the package, if any. The import path breaks a tie."""
    inits = sorted(version.files.glob(f"{folders}/{package}/__init__.py"))
    found = [init.parents[1].relative_to(version.files) for init in inits]
    found = [folder for folder in found if _is_root(version.files, folder)]
    on_path = [f for f in found if any(entry.endswith(f"/{f}") for entry in sys.path)]
    if len(chosen := on_path or found) > 1:
        raise PlayprobeError(
            f"the package {package} is in more than one folder of {version.name}: "
            f"{', '.join(map(str, chosen))}. Name one as the version, as with `--at {chosen[-1]}`, "
            "or put it on PYTHONPATH"
        )
    return chosen


def _is_root(files: Path, folder: Path) -> bool:
    # A package's modules may be named like standard ones, so its folder must not come first.
    is_package = folder != Path() and (files / folder / "__init__.py").is_file()
    return (files / folder).is_dir() and not is_package


def _hides_a_package(file: Path) -> bool:
    """An adapter is often named after the package that it drives, and would import itself."""
    imports_its_name = file.stem in outline(file).top_level_imports
    return imports_its_name and module_in(file.parent, file.stem) == file
