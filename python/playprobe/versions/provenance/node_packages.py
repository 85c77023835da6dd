"""Node's packages, which are installed once in the user's folder and lent to each version."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.versions.resolving.version import Version
from playprobe.versions.workspace.journal import Journal
from playprobe.versions.workspace.plan import Plan

_FOLDER = "node_modules"
_UNREAD_LOCKS = ("yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb")


def installed(version: Version, versions: Sequence[Version]) -> dict[str, str]:
    """Copies leave the packages out. A version that has none of its own uses the other's."""
    manifests = (
        file.parent.relative_to(version.files) for file in version.files.rglob("package.json")
    )
    found = {}
    for place in (folder / _FOLDER for folder in {Path(), version.cwd, *manifests}):
        folders = (each.original / place for each in (version, *versions[::-1]) if each.original)
        if folder := next(filter(Path.is_dir, folders), None):
            found[str(place)] = str(folder)
    return found


def check_borrowed(plan: Plan, journal: Journal) -> None:
    """Raises an error if the game read a package of which its version asks for another release."""
    for place, packages in plan.installed.items():
        own, lender = Path(plan.sources, place).parent, Path(packages).parent
        read = [Path(each) for each in journal.read if each.startswith(f"{packages}/")]
        ours, theirs = _releases(own), _releases(lender)
        differing = [
            f"another release of {key[1].rpartition(f'{_FOLDER}/')[2]}"
            for key in sorted(ours.keys() & theirs.keys())
            if ours[key] != theirs[key] and any(f.is_relative_to(lender / key[1]) for f in read)
        ]
        differing += [
            f"other packages in {name}"
            for name in (_UNREAD_LOCKS if read else ())
            if (own / name).is_file()
            and (lender / name).is_file()
            and (own / name).read_bytes() != (lender / name).read_bytes()
        ]
        if differing:
            raise PlayprobeError(
                f"version {plan.version} asks for {differing[0]}, but was played with {packages}. "
                'Give each version its own, as with --build "npm ci"'
            )


def _releases(folder: Path) -> dict[tuple[str, str], object]:
    """What each file asks for, by the package's folder. Node reports a damaged one itself."""
    found: dict[tuple[str, str], object] = {}
    with suppress(OSError, ValueError, AttributeError):
        manifest = json.loads((folder / "package.json").read_bytes())
        for section in ("devDependencies", "optionalDependencies", "dependencies"):
            for name, release in manifest.get(section, {}).items():
                found["manifest", f"{_FOLDER}/{name}"] = release
        lock = json.loads((folder / "package-lock.json").read_bytes())
        for place, entry in lock.get("packages", {}).items():
            if f"{_FOLDER}/" in place:
                found["lock", place] = entry.get("version")
    return found
