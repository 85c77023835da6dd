"""Reads what an update says about itself: its patch notes and its source diff."""

from playprobe.notes.claim import Claim, Note, Notes

__all__ = ["Claim", "Note", "Notes"]
