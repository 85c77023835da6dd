"""Reads the notes of one update from a file."""

import re
from collections.abc import Iterable
from pathlib import Path

import charset_normalizer

from playprobe.errors import PlayprobeError
from playprobe.notes.claim import Note, Notes
from playprobe.notes.markup import as_typed
from playprobe.notes.outline import read_outline
from playprobe.notes.parsing import parse_claims
from playprobe.notes.releases import Entry, pick
from playprobe.notes.tidying import tidy
from playprobe.notes.ties import comments_as_markers, split_ties

MAX_BYTES = 2 << 20
MAX_NOTES = 2000

# Left to choose among all code pages, the library takes a short file's one bullet for a letter.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# A saved `git log --color` has these.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def read_notes(path: str | Path, old: str, new: str) -> Notes:
    """The notes after version `old`, up to and including `new`."""
    path = Path(path)
    releases = read_outline(as_typed(comments_as_markers(_read_text(path)), path.suffix.lower()))
    picked, notice = pick(releases, old, new)
    notes = as_notes((entry for release in picked for entry in release.entries), str(path))
    if notice:
        notes.notices.insert(0, f"{path}: {notice}")
    elif not notes.entries:
        notes.notices.append(
            f"{path} holds no note for the update from {old} to {new}. Write them under a "
            "heading that names the new version, or under Unreleased"
        )
    return notes


def as_notes(entries: Iterable[Entry], source: str) -> Notes:
    notes = Notes([], source, [])
    for entry in dict.fromkeys(entries):
        untied, ties = split_ties(entry.text)
        if not (text := tidy(untied)):
            continue
        if len(notes.entries) == MAX_NOTES:
            notes.notices.append(
                f"{source} has over {MAX_NOTES:,} notes for this update, and only the newest "
                f"{MAX_NOTES:,} were read. Compare closer versions"
            )
            break
        claims = parse_claims(text, entry.section)
        notes.entries.append(Note(text, entry.section, claims, entry.commit, ties))
    return notes


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PlayprobeError(
            f"cannot read the notes {path}: {error.strerror}. Give --notes a text file"
        ) from None
    if len(content) > MAX_BYTES:
        raise PlayprobeError(
            f"{path} is over the {MAX_BYTES >> 20} MB that notes may be. Copy this update's "
            "notes to a file of their own"
        )
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS).best()
    if match is None or "\0" in str(match) or content.startswith((b"%PDF", b"{\\rtf")):
        raise PlayprobeError(f"the notes {path} are not plain text. Save them as UTF-8 text")
    text = _COLOUR.sub("", str(match).removeprefix("\ufeff"))
    if not text.strip():
        raise PlayprobeError(
            f"the notes {path} are empty. Write one change a line, or leave --notes out"
        )
    return text
