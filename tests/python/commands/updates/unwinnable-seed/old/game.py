import random

LOSES_KEY = False
SIZE = 14
MOVES = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}


class Game:
    actions = [*MOVES, "take", "unlock"]

    def reset(self, seed):
        dice = random.Random(seed)
        self.key = (dice.randrange(SIZE), dice.randrange(SIZE))
        self.at, self.has_key, self.won = (SIZE // 2, SIZE // 2), False, False
        if LOSES_KEY and seed % 4 == 0:
            self.key = None  # A boulder was put on top of it.

    def step(self, action):
        if action in MOVES:
            pairs = zip(self.at, MOVES[action], strict=True)
            self.at = tuple(min(SIZE - 1, max(0, a + b)) for a, b in pairs)
        elif action == "take" and self.at == self.key:
            self.has_key = True
        elif action == "unlock" and self.has_key and self.at == (0, 0):
            self.won = True

    def facts(self):
        return {
            "at": self.at,
            "keys_on_map": int(bool(self.key)),
            "has_key": self.has_key,
            "won": self.won,
            "done": self.won,
        }

    def tasks(self):
        return ["won"]
