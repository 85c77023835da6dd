"""The `accept` command."""
