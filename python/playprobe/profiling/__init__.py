"""What `profile` writes: flame graphs, stacks for other viewers, and line coverage."""
