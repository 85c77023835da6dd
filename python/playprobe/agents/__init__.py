"""What Python adds to the agents of the core: loading the learners, and users' policies."""
