"""LÖVE games."""
