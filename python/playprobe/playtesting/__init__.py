"""Plays any text game turn by turn, and judges what it says. See docs/how-to/playtest.md."""
