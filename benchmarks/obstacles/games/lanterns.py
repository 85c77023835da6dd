"""Light every lantern. Each cord flips its own lantern and those beside it."""

import random

SIDE = 6
COLUMNS = "abcdef"
CORDS = {f"pull {COLUMNS[x]}{y + 1}": (x, y) for y in range(SIDE) for x in range(SIDE)}
TANGLES = 11


def goal():
    return "The whole courtyard glows."


class Game:
    actions = [*CORDS, "start over", "count", "ring gong"]

    def reset(self, seed):
        self.tangle = random.Random(seed).sample(list(CORDS), TANGLES)
        self.lay_out()

    def lay_out(self):
        self.lit = [[True] * SIDE for _ in range(SIDE)]
        self.pulls = 0
        for cord in self.tangle:
            self.flip(*CORDS[cord])

    def flip(self, x, y):
        for column, row in ((x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if 0 <= column < SIDE and 0 <= row < SIDE:
                self.lit[row][column] = not self.lit[row][column]

    def all_lit(self):
        return all(map(all, self.lit))

    def step(self, action):
        if action in CORDS:
            self.flip(*CORDS[action])
            self.pulls += 1
            if self.all_lit():
                return goal()
        elif action == "start over":
            self.lay_out()
        elif action == "count":
            return f"{sum(map(sum, self.lit))} are lit, after {self.pulls} pulls."
        else:
            return "Bong."
        return None

    def facts(self):
        return {"lit": self.lit, "done": self.all_lit()}


def solution(seed):
    """On a board of this size, only one set of cords lights them all."""
    game = Game()
    game.reset(seed)
    return game.tangle
