"""Has Godot 4 import a project's assets and list its classes, once for copies that are alike."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from playprobe.engines.projects.engine import Start
from playprobe.engines.projects.sources import files_in
from playprobe.errors import PlayprobeError
from playprobe.installation import kit_files
from playprobe.versions.workspace.environment import inherited

CACHE = ".godot"
KIT = "playprobe_kit"  # Inside the project, where a class can be global.
_SECONDS = 1800
# Of these files, an import reads only what names a class or a resource.
_TEXT = (".gd", ".tscn", ".tres")
_DECLARING = re.compile(rb"^.*(?:@tool|@abstract|class_name|extends|\[gd_).*", re.MULTILINE)
_PRODUCTS = (".import", ".uid", ".translation")


def imported(start: Start) -> Path:
    """A folder with the cache and the other files that importing this project makes."""
    start.cache.mkdir(exist_ok=True)
    result = start.cache / f"import-{_fingerprint(start.folder)}"
    with (start.cache / "import.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not result.exists():
            with tempfile.TemporaryDirectory(dir=start.cache) as work:
                _import(start, Path(work)).rename(result)
    return result


def add_imported(start: Start) -> None:
    def skipped(folder: str, names: list[str]) -> list[str]:
        return [CACHE] if CACHE in names else []

    result = imported(start)
    shutil.copytree(result, start.folder, ignore=skipped, dirs_exist_ok=True)
    (start.folder / CACHE).symlink_to(result / CACHE)


def _fingerprint(folder: Path) -> str:
    digest = hashlib.sha256()
    for file in files_in(folder):
        content = file.read_bytes()
        if file.suffix in _TEXT:
            content = b"".join(_DECLARING.findall(content))
        digest.update(os.fsencode(file.relative_to(folder)) + hashlib.sha256(content).digest())
    return digest.hexdigest()[:16]


def _import(start: Start, work: Path) -> Path:
    project, home, result = work / "project", work / "home", work / "result"
    shutil.copytree(start.folder, project, symlinks=True)
    shutil.copytree(kit_files.FOLDER / "godot4", project / KIT)
    if earlier := next(start.cache.glob("import-*"), None):  # Most assets will be the same.
        shutil.copytree(earlier / CACHE / "imported", project / CACHE / "imported")
        for file in files_in(earlier, (".import",)):
            own = project / file.relative_to(earlier)
            if own.with_suffix("").exists() and not own.exists():
                shutil.copy(file, own)
    elif start.original and (editors := start.original / CACHE / "imported").is_dir():
        shutil.copytree(editors, project / CACHE / "imported")  # Godot checks each one's source.
    home.mkdir()
    variables = {name: value for name, value in inherited().items() if not name.startswith("XDG_")}
    try:
        run = subprocess.run(
            [start.program, "--headless", "--import"],
            cwd=project,
            env=variables | {"HOME": str(home), "PWD": str(project)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise PlayprobeError(f"Godot did not import the project in {_SECONDS} s") from None
    if not (project / CACHE / "global_script_class_cache.cfg").is_file():
        raise PlayprobeError(
            f"`{start.program} --headless --import` did not import the project. It has to be the "
            f"editor of Godot 4.3 or later, and not an export template\n{run.stderr[-2000:]}"
        )
    shutil.copytree(project / KIT, result / KIT)
    (project / CACHE / "imported").mkdir(exist_ok=True)
    (project / CACHE).rename(result / CACHE)
    for file in files_in(project, _PRODUCTS):
        own = result / file.relative_to(project)
        own.parent.mkdir(parents=True, exist_ok=True)
        file.rename(own)
    return result
