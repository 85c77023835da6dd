"""Reads an update's patch notes, and the claims in them."""

from playprobe.notes.changelogs.commits import notes_from_git
from playprobe.notes.changelogs.reading import read_notes
from playprobe.notes.claim import Claim, Note, Notes
from playprobe.notes.english.parsing import parse_claims

__all__ = [
    "Claim",
    "Note",
    "Notes",
    "notes_from_git",
    "parse_claims",
    "read_notes",
]
