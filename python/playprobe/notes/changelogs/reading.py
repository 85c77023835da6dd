"""Reads the notes of one update from a file."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import charset_normalizer

from playprobe.errors import PlayprobeError
from playprobe.notes.changelogs.markup import as_typed
from playprobe.notes.changelogs.outline import read_outline
from playprobe.notes.changelogs.releases import Entry, pick
from playprobe.notes.changelogs.tidying import tidy
from playprobe.notes.changelogs.ties import comments_as_markers, split_ties
from playprobe.notes.claim import Note, Notes
from playprobe.notes.english.clauses import sentences
from playprobe.notes.english.parsing import MAX_NOTE, parse_claims

MAX_BYTES = 2 << 20
MAX_NOTES = 2000
# Reading takes its time by the line and the mark, and finding claims by the letter. Each is above
# what a changelog of the largest size, or an update with the most notes, has when people write it.
MAX_LINES = 100_000
MAX_MARKS = 200_000
MAX_LETTERS = 500_000
MAX_NOTE_LETTERS = 20_000

_MARKS = re.compile(r"[\[<&\\]|[*_~`]+")
_OWN_FILE = "Copy this update's notes to a file of their own"

# Left to choose among all code pages, the library takes a short file's one bullet for a letter.
# Offered UTF-16 for a file with no zero byte, it may take English for Chinese.
_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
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
    distinct = dict.fromkeys(entries)
    if sum(len(entry.text) for entry in distinct) > MAX_LETTERS:
        raise too_many(source, f"{MAX_LETTERS:,} letters of notes")
    found = []
    for entry in distinct:
        if len(entry.text) > MAX_NOTE_LETTERS:
            raise PlayprobeError(
                f"{source} has a note of over {MAX_NOTE_LETTERS:,} letters, which begins "
                f"{entry.text[:40]!r}. Split it, or give --notes a file without it"
            )
        untied, ties = split_ties(entry.text)
        found += [(text, entry, ties) for part in _parts(untied) if (text := tidy(part))]
        if len(found) > MAX_NOTES:
            raise too_many(source, f"{MAX_NOTES:,} notes")
    notes = [
        Note(text, entry.section, parse_claims(text, entry.section), entry.commit, ties)
        for text, entry, ties in found
    ]
    return Notes(notes, source, [])


def too_many(source: str, limit: str) -> PlayprobeError:
    """To read only some would let a false note among the rest pass."""
    return PlayprobeError(
        f"{source} has over {limit} for this update. Compare closer versions, or give --notes a "
        "file with those that are about play"
    )


def _parts(text: str) -> Iterator[str]:
    """A note too long for its claims to be read becomes several, of whole sentences."""
    part = ""
    for sentence in sentences(text) if len(text) > MAX_NOTE else [text]:
        if part and len(part) + len(sentence) >= MAX_NOTE:
            yield part
            part = ""
        part = f"{part} {sentence}" if part else sentence
    yield part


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
            f"{path} is over the {MAX_BYTES >> 20} MB that notes may be. {_OWN_FILE}"
        )
    encodings = _WIDE if b"\0" in content else _NARROW
    match = charset_normalizer.from_bytes(content, cp_isolation=encodings).best()
    if match is None or "\0" in str(match) or content.startswith((b"%PDF", b"{\\rtf")):
        raise PlayprobeError(f"the notes {path} are not plain text. Save them as UTF-8 text")
    text = _COLOUR.sub("", str(match).removeprefix("\ufeff"))
    if not text.strip():
        raise PlayprobeError(
            f"the notes {path} are empty. Write one change a line, or leave --notes out"
        )
    for what, amount, most in (
        ("lines", sum(bool(line.strip()) for line in text.splitlines()), MAX_LINES),
        ("brackets and other marks", _MARKS.subn("", text)[1], MAX_MARKS),
    ):
        if amount > most:
            raise PlayprobeError(
                f"{path} has over the {most:,} {what} that notes may have. {_OWN_FILE}"
            )
    return text
