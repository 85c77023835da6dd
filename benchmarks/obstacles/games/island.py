"""A day on a generated island. Very few islands have a buried wreck."""

import random
from dataclasses import dataclass

SHORE = ["harbour", "dunes", "cliffs", "cove"]
STALL = {"shovel": 5, "lantern": 5, "kite": 4, "hat": 4, "pie": 4, "postcard": 4, "bucket": 5}
WRECK_ODDS = 1 / 2000


def goal():
    return "In the dark of the hold, your lantern shines on gold."


@dataclass(frozen=True)
class Island:
    weather: str
    wildlife: str
    wreck: bool


def generate(seed):
    rng = random.Random(seed)
    return Island(
        weather=rng.choice(["sunny", "windy", "misty"]),
        wildlife=rng.choice(["seals", "puffins", "goats", "turtles"]),
        wreck=rng.random() < WRECK_ODDS,
    )


class Game:
    actions = ["onward", "back", "look", "dig", "swim", "climb in"] + [f"buy {x}" for x in STALL]

    def reset(self, seed):
        self.island = generate(seed)
        self.stretch = 0
        self.pennies = 10
        self.bag = set()
        self.hatch_found = False
        self.rich = False
        return f"You land on a {self.island.weather} island of {self.island.wildlife}."

    def step(self, action):
        place = SHORE[self.stretch]
        at_wreck = self.island.wreck and place == "cove"
        if action == "onward":
            self.stretch = min(self.stretch + 1, len(SHORE) - 1)
        elif action == "back":
            self.stretch = max(self.stretch - 1, 0)
        elif action == "look":
            return "A mast juts from the sand." if at_wreck else f"You see {self.island.wildlife}."
        elif action == "swim":
            return "The water is cold."
        elif action == "dig":
            if "shovel" not in self.bag:
                return "You need a shovel."
            if not at_wreck:
                return "Only sand."
            self.hatch_found = True
            return "You uncover a hatch."
        elif action == "climb in":
            if not (at_wreck and self.hatch_found):
                return "Into what?"
            if "lantern" not in self.bag:
                return "It is too dark."
            self.rich = True
            return goal()
        elif place == "harbour":
            self.buy(action[4:])
        return None

    def buy(self, item):
        if item not in self.bag and self.pennies >= STALL[item]:
            self.pennies -= STALL[item]
            self.bag.add(item)

    def facts(self):
        return {
            "place": SHORE[self.stretch],
            "weather": self.island.weather,
            "pennies": self.pennies,
            "bag": self.bag,
            "hatch_found": self.hatch_found,
            "done": self.rich,
        }


def solution(seed):
    """None for an island without a wreck."""
    if not generate(seed).wreck:
        return None
    return ["buy shovel", "buy lantern", "onward", "onward", "onward", "dig", "climb in"]
