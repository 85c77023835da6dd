"""Finds a story's files, compiles them, and tells which passage each line is in."""

import hashlib
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from playprobe.engines.projects.sources import files_in, text_of
from playprobe.errors import PlayprobeError

OPENING = "(opening)"  # What comes before the first knot.
CACHE_VARIABLE = "PLAYPROBE_INK_CACHE"
_INCLUDE = re.compile(r"^\s*INCLUDE\s+(.+?)\s*(?://.*)?$", re.MULTILINE)
_HEADER = re.compile(r"\s*(=+)\s*(?:function\s+)?(\w+)")
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")
_COMPILE_SECONDS = 120
_MOST_ERRORS = 5


class Line(NamedTuple):
    file: Path
    number: int
    text: str


def main_files(folder: Path) -> list[Path]:
    """The sources at its top that no other includes, or else the compiled stories there."""
    if sources := [file for file in sorted(folder.glob("*.ink")) if file.is_file()]:
        included = {
            each for file in files_in(folder, (".ink",)) for each in _includes(file, folder)
        }
        return [file for file in sources if file not in included]
    return [file for file in sorted(folder.glob("*.ink.json")) if file.is_file()]


def compiled(story: Path, compiler: str, shown: str, cache: Path) -> dict[str, Any]:
    """`shown` is what errors call the story. A run's processes share the folder `cache`."""
    if story.suffix.lower() != ".ink":
        return _read(story, shown)
    sources = [
        (os.path.relpath(file, story.parent), file.read_bytes()) for file in _files_of(story)
    ]
    kept = cache / hashlib.sha256(repr(sources).encode()).hexdigest()
    if kept.is_file():
        return _read(kept, shown)
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        result = Path(scratch, "story.json")
        try:
            run = subprocess.run(
                [compiler, "-o", str(result), f"./{story.name}"],
                cwd=story.parent,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                timeout=_COMPILE_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise PlayprobeError(f"{compiler} could not compile {shown}: {error}") from None
        if run.returncode or not result.is_file():
            lines = run.stdout.replace("\ufeff", "").strip().splitlines()
            errors = [line for line in lines if "ERROR" in line.upper()] or lines
            raise PlayprobeError(
                "\n  ".join([f"{shown} does not compile:", *errors[:_MOST_ERRORS]])
            )
        return _read(result.replace(kept), shown)


def lines_by_passage(story: Path) -> dict[str, list[Line]]:
    """Each passage's begin with its header. A compiled story has none."""
    passages: dict[str, list[Line]] = {}
    for file in _files_of(story) if story.suffix.lower() == ".ink" else ():
        knot, passage = "", OPENING
        for number, text in enumerate(_code_of(file).split("\n"), 1):
            if header := _HEADER.match(text):
                knot = header[2] if len(header[1]) > 1 else knot
                passage = knot if len(header[1]) > 1 else f"{knot}.{header[2]}".lstrip(".")
            passages.setdefault(passage, []).append(Line(file, number, text))
    return passages


def line_with(text: str, lines: list[Line]) -> list[int]:
    """The compiled story has no lines, so this is the only one of a passage that holds the text."""
    found = [line for line in lines if text and text in line.text]
    return [found[0].number] if len(found) == 1 and found[0].file == lines[0].file else []


def _files_of(story: Path) -> list[Path]:
    files = [story]
    for file in files:
        files += [each for each in _includes(file, story.parent) if each not in files]
    return files


def _code_of(file: Path) -> str:
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text_of(file))


def _includes(file: Path, root: Path) -> Iterator[Path]:
    named = (root / name.replace("\\", "/") for name in _INCLUDE.findall(_code_of(file)))
    return filter(Path.is_file, named)


def _read(file: Path, shown: str) -> dict[str, Any]:
    try:
        story = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        story = None
    if not (isinstance(story, dict) and "inkVersion" in story and "root" in story):
        raise PlayprobeError(
            f"{shown} is no compiled ink story: give the .ink file, or export it to JSON again"
        )
    return story
