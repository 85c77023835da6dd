"""Checks that each version was played as itself."""
