"""The `reach` command."""
