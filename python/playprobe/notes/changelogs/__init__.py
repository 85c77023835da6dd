"""Finds an update's notes in a changelog or in its commits."""
