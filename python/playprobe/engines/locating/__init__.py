"""Finds a game's files within a version."""
