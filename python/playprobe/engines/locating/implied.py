"""The version that is played when the user names none: the folder that the game lives in."""

import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from playprobe.engines.locating.source import module_in, outline
from playprobe.versions.resolving.version import Surroundings, Version
from playprobe.versions.workspace.copying import VERSION_LIMIT, Limit, TooLarge, copy_version
from playprobe.versions.workspace.import_path import is_library

# Nobody asked for this folder to be copied, so it is taken whole only while that is cheap.
_WHOLE_FOLDER_LIMIT = Limit(files=2_000, megabytes=100)
_MAX_LEVELS_UP = 3


def no_folder(around: Surroundings) -> Version:
    """The version of a game that is wholly installed."""
    return Version("installed", around.new_folder(), named=False)


def project_folder(game_file: Path) -> Path:
    """The file's folder, or the nearest above it that holds what the file imports."""
    folder = game_file.parent
    while (folder / "__init__.py").is_file() and folder != folder.parent:
        folder = folder.parent
    missing = [
        name
        for name in outline(game_file).top_level_imports - sys.stdlib_module_names
        if not any(_provides(place, name, game_file) for place in (game_file.parent, folder))
        and not _is_installed(name)
    ]
    for above in folder.parents[:_MAX_LEVELS_UP]:
        # A bare folder of that name is more likely a neighbouring checkout than a package.
        if any(
            _holds_code(module_in(root, name))
            for name in missing
            for root in (above, above / "src")
        ):
            return above
    return folder


def copy_whole(folder: Path, around: Surroundings) -> Version:
    version = Version(_short(folder), around.new_folder(), folder, named=False)
    copy_version(folder, version.files, version.name, exclude=around.exclude)
    return version


def copy_implied(folder: Path, starts: Iterable[Path], around: Surroundings) -> Version:
    """Copies the folder, or from a crowded one only `starts` and what their code refers to."""
    version = Version(_short(folder), around.new_folder(), folder, named=False)
    crowded = (Path.home(), Path(tempfile.gettempdir()), Path("/tmp"), Path("/"))
    if folder not in [place.resolve() for place in crowded]:
        try:
            copy_version(
                folder,
                version.files,
                version.name,
                exclude=around.exclude,
                limit=_WHOLE_FOLDER_LIMIT,
            )
            return version
        except TooLarge:
            pass
    only = _referred_to(folder, starts)
    copy_version(folder, version.files, version.name, exclude=around.exclude, only=only)
    around.say(
        f"{folder} holds more than a game, so the game gets only what its code names there: "
        f"{', '.join(sorted(only)) or 'nothing'}. `--at FOLDER` gives it a whole folder."
    )
    return replace(version, partial=True)


def _provides(folder: Path, name: str, importer: Path) -> bool:
    return any(module_in(root, name) not in (None, importer) for root in (folder, folder / "src"))


def _holds_code(module: Path | None) -> bool:
    return module is not None and (module.is_file() or (module / "__init__.py").is_file())


def _is_installed(name: str) -> bool:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return False
    # The caller's own path may reach further than a worker's, so only an installation counts.
    return bool(spec and spec.origin and is_library(spec.origin))


def _referred_to(folder: Path, starts: Iterable[Path]) -> set[str]:
    """The entries of a folder that `starts` import or name in a string, and so on from those."""
    present = {entry.name for entry in folder.iterdir()}
    found: set[str] = set()
    waiting = [start.relative_to(folder).parts[0] for start in starts]
    while waiting:
        name = waiting.pop()
        if name in found:
            continue
        found.add(name)
        entry = folder / name
        files = entry.rglob("*.py") if entry.is_dir() else [entry] * (entry.suffix == ".py")
        for code in map(outline, islice(files, VERSION_LIMIT.files)):
            for module in code.top_level_imports:
                places = (module_in(root, module) for root in (folder, folder / "src"))
                waiting += [place.relative_to(folder).parts[0] for place in places if place]
            waiting += present & {t.removeprefix("./").partition("/")[0] for t in code.strings}
    return found


def _short(folder: Path) -> str:
    here = Path.cwd()
    return str(folder.relative_to(here) if folder.is_relative_to(here) else folder)
