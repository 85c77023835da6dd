"""Reads what an update says about itself: its patch notes and its source diff."""

from playprobe.notes.claim import Claim, Note, Notes
from playprobe.notes.commits import notes_from_git
from playprobe.notes.diff import SourceDiff, diff_versions
from playprobe.notes.parsing import parse_claims
from playprobe.notes.reading import read_notes

__all__ = [
    "Claim",
    "Note",
    "Notes",
    "SourceDiff",
    "diff_versions",
    "notes_from_git",
    "parse_claims",
    "read_notes",
]
