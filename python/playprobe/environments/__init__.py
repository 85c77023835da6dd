"""The built-in games, by key presses, as Gymnasium environments. See docs/how-to/gymnasium.md."""
