"""The benchmark of obstacles: 20 small games, each with one thing between play and its goal."""
