"""Reads the claims in one note."""
