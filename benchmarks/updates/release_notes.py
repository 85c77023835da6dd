"""A release's own notes: from its wheel where they are in it, and else from a folder."""

import re
from pathlib import Path

from .pairs import Pair

# For a package, its file, and the pattern of a release's notes in it.
_IN_WHEEL = {
    "adventure": ("*.dist-info/METADATA", r"^\| {version} — .*? — (.*)$"),
    "gymnasium": ("gymnasium/envs/toy_text/taxi.py", r"^ +- (In .*\b{version}\b.*)$"),
}
_ELSEWHERE = {
    "pokerkit": "the release's section of CHANGELOG.rst in github.com/uoftcprg/pokerkit",
    "minigrid": "the subjects of the release's commits in github.com/Farama-Foundation/Minigrid",
    "crafter": "the subjects of the release's commits in github.com/danijar/crafter",
    "minatar": "the subjects of the release's commits in github.com/kenjyoung/MinAtar",
}


def notes_of(pair: Pair, release: Path, folder: Path) -> str:
    if pair.package in _IN_WHEEL:
        name, pattern = _IN_WHEEL[pair.package]
        text = next(release.glob(name)).read_text()
        found = re.findall(pattern.format(version=re.escape(pair.new)), text, re.MULTILINE)
        if not found:
            raise LookupError(f"{name} has no notes for {pair.new}")
        return "".join(f"- {note}\n" for note in found)
    file = folder / f"{pair.package}-{pair.new}.md"
    if not file.exists():
        raise LookupError(f"put {_ELSEWHERE[pair.package]} in {file}, as a list")
    return file.read_text()
