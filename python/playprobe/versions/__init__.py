"""Turns each V into files that a worker can play in private, and undoes edits in them."""
