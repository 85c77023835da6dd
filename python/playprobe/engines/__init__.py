"""The kinds of game, a folder for each. `opening` chooses among them."""
