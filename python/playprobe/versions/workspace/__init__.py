"""The private copy and home in which a worker plays a version."""
