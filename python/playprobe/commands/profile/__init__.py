"""The `profile` command."""
