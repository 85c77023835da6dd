"""Games in any engine, as processes that speak JSON lines."""
