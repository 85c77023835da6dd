"""The `compare_agents` function."""
