"""Finds the GAME file, and decides for each version whether it has a copy of its own."""

from collections.abc import Sequence
from pathlib import Path

from playprobe.engines.locating.source import outline
from playprobe.errors import PlayprobeError
from playprobe.versions.resolving.version import Version


def find_named(typed: Path, search: Sequence[Path]) -> Path | None:
    """The file that a path means apart from any version."""
    places = [folder / typed for folder in (*search, Path.cwd())]
    return next((absolute(place) for place in places if place.is_file()), None)


def absolute(file: Path) -> Path:
    # The file itself may be a link, and is then known by the link's name and place.
    return file.parent.resolve() / file.name


def find_in_versions(typed: Path, versions: Sequence[Version], search: Sequence[Path]) -> Path:
    """A name for a GAME file that exists only inside the versions."""
    having = [v for v in versions if _suffixes_in(v, typed)]
    if not having:
        places = [*(v.name for v in versions), *map(str, search), "the working folder"]
        where = "" if typed.is_absolute() else f" in {', '.join(dict.fromkeys(places))}"
        raise PlayprobeError(f"there is no GAME file {typed}{where}: check the path")
    for version in reversed(having):
        if (
            version.original
            and (file := version.original / _suffixes_in(version, typed)[0]).exists()
        ):
            return file
    return absolute(typed)


def place_in_versions(named: Path, versions: Sequence[Version]) -> Path | None:
    """The file's path inside the innermost version that holds it."""
    holders = [v.original for v in versions if v.original and named.is_relative_to(v.original)]
    return named.relative_to(max(holders, key=lambda h: len(h.parts))) if holders else None


def own_copy(version: Version, typed: Path, named: Path, place: Path | None) -> Path | None:
    """The version's own copy of the GAME file, relative to the version, if it has one."""
    if not named.is_file():
        candidates = _suffixes_in(version, typed)
        return candidates[0] if candidates else None
    if place and (version.files / place).is_file():
        is_named = version.original and version.original / place == named
        same = is_named and (version.files / place).read_bytes() == named.read_bytes()
        if same or outline(version.files / place).may_define_game:
            return place
    return next(
        (
            candidate
            for candidate in _suffixes_in(version, named)
            if outline(version.files / candidate).may_define_game
            and not _imports(named, candidate, version)
        ),
        None,
    )


def _suffixes_in(version: Version, path: Path) -> list[Path]:
    return suffixes_in(version.files, version.cwd, path)


def suffixes_in(files: Path, cwd: Path, path: Path) -> list[Path]:
    """The endings of a path that are among a version's files, longest first."""
    endings = [Path(*path.parts[start:]) for start in range(len(path.parts))]
    endings = [end for end in endings if not end.is_absolute() and ".." not in end.parts]
    places = (folder / end for end in endings for folder in (cwd, Path()))
    return [place for place in places if (files / place).is_file()]


def _imports(adapter: Path, candidate: Path, version: Version) -> bool:
    """Whether the candidate is the game that the adapter drives, not another copy of it."""
    imports = outline(adapter).imports
    parts = candidate.with_suffix("").parts
    if any(".".join(parts[start:]) in imports for start in range(len(parts))):
        return True
    # `import cave` in a lone ~/cave/game.py leads to the version's cave/game.py all the same.
    is_lone = not (adapter.parent / "__init__.py").is_file()
    in_package = (version.files / candidate.parent / "__init__.py").is_file()
    return is_lone and in_package and candidate.parent.name in imports
