"""Tells a game's maker what an update really changed."""
