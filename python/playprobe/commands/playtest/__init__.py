"""The `playtest` command."""
