"""Decides which files stay on this machine: those that git ignores, which may be private."""

import os
from collections.abc import Iterator
from pathlib import Path

from playprobe.versions.resolving import git
from playprobe.versions.workspace.plan import Plan, value_of

_AGED_SECONDS = 3  # By how much a copy of a fresh file is made older.


def withheld(plan: Plan) -> list[str]:
    """Relative to the version. What the user named as the game, or the build made, is sent."""
    if not plan.original or not plan.pristine:
        return []
    files = Path(plan.pristine)
    named = [files / each for each in (plan.target, *plan.linked)]
    named += [Path(os.path.normpath(files / plan.cwd / value_of(word))) for word in plan.command]
    found = []
    for entry in git.ignored(Path(plan.original), private=True):
        needed = [each for each in named if each.is_relative_to(files / entry)]
        for path in _files_at(files / entry):
            inner = path.relative_to(files)
            if not any(map(path.is_relative_to, needed)) and _is_the_users(inner, plan):
                found.append(str(inner))
    return sorted(set(found))


def adapter_modules(adapter: Path) -> list[Path]:
    ignored = git.ignored(adapter.parent, private=True)
    return [path for path in adapter.parent.glob("*.py") if path.name not in ignored]


def _files_at(path: Path) -> Iterator[Path]:
    is_folder = path.is_dir() and not path.is_symlink()
    return filter(Path.is_file, path.rglob("*") if is_folder else [path])


def _is_the_users(file: Path, plan: Plan) -> bool:
    """Whether it was copied from their folder, as against committed or built."""
    played, source = Path(plan.pristine, file), Path(plan.sources or plan.pristine, file)
    modified = played.stat().st_mtime
    if not source.exists():  # A build takes the folders that its command names.
        theirs = Path(plan.original, file)
        return theirs.exists() and 0 <= theirs.stat().st_mtime - modified + 1e-3 < _AGED_SECONDS
    # A build dates the compiled files that it finds 1970.
    return not plan.version.startswith("git:") and modified in (source.stat().st_mtime, 1)
