"""The record of which job wrote which file of a folder, and of what the file held then."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

FILE_NAME = ".playprobe-files.json"
FORMAT = 1

# A folder with no manifest is known by one of these results. The files beside it are then taken
# for playprobe's, but for edited ones, since nothing says that they are not.
_BESIDE = {
    "report.json": (
        *("report.html", "junit.xml", "summary.md", "tests.json", "coverage.info"),
        *("profile.svg", "profile.folded", "profile.speedscope.json"),
        *("transcript.jsonl", "llm.jsonl", "llm-server.log"),
    ),
    "comparison.json": ("comparison.csv", "comparison.png", "runs.csv", "coverage.png"),
    "protocol.json": ("protocol.csv",),
    "bench.json": (),
}


class Written(NamedTuple):
    job: str
    sha256: str  # Empty if it is not known, as while a log grows.

    def is_unchanged(self, path: Path) -> bool:
        return bool(self.sha256) and self.sha256 == digest_of(path)


def digest_of(path: Path) -> str:
    """Of a file, or a folder with all in it. Empty for a link, or what cannot be read."""
    with suppress(OSError):
        if path.is_symlink():
            return ""
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        if path.is_dir():
            parts = {each.name: digest_of(each) for each in sorted(path.iterdir())}
            return hashlib.sha256(repr(parts).encode()).hexdigest() * all(parts.values())
    return ""


def read_manifest(folder: Path) -> dict[str, Written]:
    """By path from `folder`. A manifest that is damaged counts as none, which loses nothing."""
    try:
        stored = json.loads((folder / FILE_NAME).read_bytes())["files"]
        files = {name: Written(each["job"], each["sha256"]) for name, each in stored.items()}
        return {
            name: each
            for name, each in files.items()
            if not (Path(name).is_absolute() or ".." in Path(name).parts or "/" in each.job)
            and (not each.sha256 or os.path.lexists(folder / name))
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {
            name: Written("", "")
            for result, others in _BESIDE.items()
            if _is_result(folder / result)
            for name in (result, *others)
            if os.path.lexists(folder / name)
        }


def written_files(folder: Path) -> list[Path]:
    """Those that are still as a job wrote them, and the manifest itself."""
    listed = read_manifest(folder).items()
    names = [name for name, each in listed if each.is_unchanged(folder / name)]
    return [folder / name for name in (FILE_NAME, *names)]


def _is_result(path: Path) -> bool:
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return path.is_file() and {"schema", "command"} <= {*json.loads(path.read_bytes())}
    return False


def as_manifest(files: Mapping[str, Written]) -> str:
    entries = {name: each._asdict() for name, each in sorted(files.items())}
    return json.dumps({"format": FORMAT, "files": entries}, indent=1) + "\n"
