"""Splits the difference between two versions' files into edits that can be undone alone."""
