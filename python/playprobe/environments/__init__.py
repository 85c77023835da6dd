"""The built-in games, by key presses, as Gymnasium environments. See docs/gymnasium.md."""
