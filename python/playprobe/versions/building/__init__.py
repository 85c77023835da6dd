"""Builds a version with the user's command."""
