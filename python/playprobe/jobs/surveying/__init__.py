"""Finds out which reflected facts to compare, from a short play of each version."""
