"""Reads an update's patch notes, and the claims in them."""

from playprobe.notes.claim import Claim, Note, Notes
from playprobe.notes.commits import notes_from_git
from playprobe.notes.parsing import parse_claims
from playprobe.notes.reading import read_notes

__all__ = [
    "Claim",
    "Note",
    "Notes",
    "notes_from_git",
    "parse_claims",
    "read_notes",
]
