"""The `repair` command."""
