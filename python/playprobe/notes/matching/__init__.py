"""Matches notes to edits: before play for verdicts, and after it to declare changes."""
