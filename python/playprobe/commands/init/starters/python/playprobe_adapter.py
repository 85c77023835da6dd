"""How playprobe plays the game. It runs as it is: replace each stand-in with a call to yours."""

import random


class Game:
    actions = ["dig", "rest"]  # Everything that a player can do.

    def reset(self, seed):
        """Starts a new game. The seed and the actions must fix all that follows."""
        self.random = random.Random(seed)
        self.gold = 0

    def step(self, action):
        """Plays one action, and returns what the game printed, if anything."""
        if action == "dig":
            self.gold += self.random.randint(0, 2)

    def facts(self):
        """Whatever an update could change. Numbers, text, and lists and dicts of them."""
        return {"gold": self.gold, "done": self.gold >= 20}
