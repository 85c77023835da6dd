"""The `explore` command."""
