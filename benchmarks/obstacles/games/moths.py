"""A tailor wants eight threads of moonsilk, which cave moths seldom drop."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Prey:
    name: str
    common: str
    rare: str
    odds: float


PREY = {
    "meadow": Prey("hare", "fur", "lucky foot", 0.05),
    "cave": Prey("moth", "dust", "moonsilk", 0.025),
}
VALUES = {"fur": 2, "dust": 1, "lucky foot": 15, "moonsilk": 30}
THREADS_WANTED = 8
PITY = 50  # So many catches without a rare drop bring one for sure.


def goal():
    return "The tailor weaves you a cloak of moonlight."


class Game:
    actions = ["to village", "to meadow", "to cave", "track", "catch", "talk", "sell all", "dance"]

    def reset(self, seed):
        self.rng = random.Random(seed)
        self.area = "village"
        self.in_sight = None
        self.loot = dict.fromkeys(VALUES, 0)
        self.coins = 0
        self.dry_spell = 0
        self.cloak = False

    def step(self, action):
        if action.startswith("to "):
            self.area, self.in_sight = action[3:], None
        elif action == "dance":
            self.in_sight = None
            return "You caper about."
        elif self.area == "village":
            return self.in_village(action)
        elif action == "track":
            self.in_sight = PREY[self.area].name
        elif action == "catch" and self.in_sight:
            self.in_sight = None
            item = self.roll_drop(PREY[self.area])
            self.loot[item] += 1
            return f"You get {item}."
        return None

    def roll_drop(self, prey):
        self.dry_spell += 1
        if self.rng.random() < prey.odds or self.dry_spell >= PITY:
            self.dry_spell = 0
            return prey.rare
        return prey.common

    def in_village(self, action):
        if action == "sell all":
            self.coins += sum(VALUES[item] * count for item, count in self.loot.items())
            self.loot = dict.fromkeys(VALUES, 0)
        elif action == "talk":
            if self.loot["moonsilk"] < THREADS_WANTED:
                return f"'Bring me {THREADS_WANTED} moonsilk.'"
            self.cloak = True
            return goal()
        return None

    def facts(self):
        return {
            "area": self.area,
            "in_sight": self.in_sight,
            "loot": self.loot,
            "coins": self.coins,
            "done": self.cloak,
        }


def solution(seed):
    game, plan = Game(), ["to cave"]
    game.reset(seed)
    game.step("to cave")
    while game.loot["moonsilk"] < THREADS_WANTED:
        for action in ("track", "catch"):
            game.step(action)
            plan.append(action)
    return [*plan, "to village", "talk"]
