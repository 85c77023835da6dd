"""`play`: a built-in game in the terminal, played by hand or from a scenario."""
