"""What `reach` knows of a game's code before and after it plays."""
