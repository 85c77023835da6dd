"""Reads a game's source and data files, and compares two versions of them."""
