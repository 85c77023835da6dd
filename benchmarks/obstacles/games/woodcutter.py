"""A woodcutter saves for the sawmill, through a winter that keeps taking his warmth."""

from dataclasses import dataclass

MILL_PRICE = 900
LOG_PRICE = 9
SLED_HOLDS = 6
MAX_WARMTH = 24
CHILL = {"forest": 2, "town": 1}
TREATS = {"stew": (8, 14), "brandy": (6, 4), "newspaper": (2, 0), "music box": (60, 0)}


def goal():
    return "The sawmill is yours."


@dataclass
class Woodcutter:
    place: str = "town"
    logs: int = 0
    warmth: int = MAX_WARMTH
    crowns: int = 10

    def warm(self, amount):
        self.warmth = min(MAX_WARMTH, self.warmth + amount)

    def pay(self, price):
        if self.place != "town" or self.crowns < price:
            return False
        self.crowns -= price
        return True


class Game:
    actions = ["walk", "chop", "sell logs", "light fire", "whittle", "buy mill"] + [
        f"buy {treat}" for treat in TREATS
    ]

    def reset(self, seed):
        self.man = Woodcutter()
        self.owns_mill = False

    def step(self, action):
        man = self.man
        if action == "walk":
            man.place = "forest" if man.place == "town" else "town"
        elif action == "chop":
            if man.place == "forest" and man.logs < SLED_HOLDS:
                man.logs += 1
        elif action == "sell logs":
            if man.place == "town":
                man.crowns += man.logs * LOG_PRICE
                man.logs = 0
        elif action == "light fire":
            if man.logs >= 2:
                man.logs -= 2
                man.warm(10)
        elif action == "buy mill":
            if man.pay(MILL_PRICE):
                self.owns_mill = True
                return goal()
        elif action.startswith("buy "):
            price, warmth = TREATS[action[4:]]
            if man.pay(price):
                man.warm(warmth)
        man.warmth -= CHILL[man.place]
        if man.warmth <= 0:
            return "You lie down in the snow."
        return "You are shivering." if man.warmth < 6 else None

    def facts(self):
        return vars(self.man) | {"done": self.owns_mill or self.man.warmth <= 0}


def solution(seed):
    game = Game()
    game.reset(seed)
    queue, richest = [(tuple(vars(game.man).values()), [])], {}
    for state, plan in queue:
        if state[0] == "town" and state[3] >= MILL_PRICE:
            return [*plan, "buy mill"]
        for action in ("walk", "chop", "sell logs", "buy stew"):
            game.man = Woodcutter(*state)
            game.step(action)
            after = tuple(vars(game.man).values())
            if game.man.warmth > 0 and game.man.crowns > richest.get(after[:3], -1):
                richest[after[:3]] = game.man.crowns
                queue.append((after, [*plan, action]))
