"""A castaway with a small bag crafts things, and at last a beacon."""

from collections import Counter

BAG_HOLDS = 8
WILD = [
    "stick",
    "stone",
    "flint",
    "vine",
    "clay",
    "sand",
    "shell",
    "kelp",
    "reed",
    "bark",
    "resin",
    "feather",
    "bone",
    "coconut",
    "berry",
    "egg",
    "crab",
    "salt",
    "moss",
    "driftwood",
    "ore",
    "coral",
    "leaf",
    "bamboo",
]
RECIPES = {
    "axe": "stick stone vine",
    "knife": "flint bone",
    "rope": "vine bark",
    "spear": "bamboo flint",
    "basket": "reed leaf",
    "charcoal": "driftwood flint",
    "hat": "leaf feather",
    "necklace": "shell vine",
    "flute": "bamboo reed",
    "pot": "clay sand",
    "omelette": "egg salt",
    "jam": "berry coconut",
    "soup": "pot crab kelp",
    "torch": "stick resin",
    "ingot": "charcoal ore clay",
    "bandage": "moss leaf",
    "hook": "bone shell",
    "rod": "hook bamboo vine",
    "net": "rope reed",
    "trap": "basket crab",
    "mat": "reed kelp",
    "bed": "mat moss feather",
    "sheet": "ingot stone",
    "drum": "coconut bark",
    "ink": "charcoal berry",
    "quill": "feather flint",
    "paper": "bark reed",
    "letter": "paper ink quill",
    "glass": "charcoal sand",
    "bottle": "glass resin",
    "mirror": "sheet sand salt",
    "bow": "stick rope",
    "arrow": "stick flint feather",
    "sandals": "bark leaf",
    "comb": "coral bone",
    "lamp": "mirror resin coconut",
    "pickle": "kelp salt",
    "brick": "clay reed",
    "oven": "brick stone",
    "nail": "ingot flint",
    "stool": "driftwood nail",
    "idol": "coral driftwood",
    "beacon": "lamp bamboo vine",
    "hammock": "net leaf",
}
ITEMS = [*WILD, *RECIPES]


def goal():
    return "Far out, a ship turns towards your light."


class Game:
    actions = (
        [f"gather {item}" for item in WILD]
        + [f"craft {item}" for item in RECIPES]
        + [f"drop {item}" for item in ITEMS]
        + [f"inspect {item}" for item in ITEMS]
    )

    def reset(self, seed):
        self.bag = Counter()
        self.rescued = False

    def step(self, action):
        verb, item = action.split()
        return getattr(self, verb)(item)

    def gather(self, item):
        if self.bag.total() >= BAG_HOLDS:
            return "Your bag is full."
        self.bag[item] += 1
        return f"You find some {item}."

    def craft(self, item):
        parts = RECIPES[item].split()
        for part in parts:
            if not self.bag[part]:
                return "You lack the materials."
        self.bag -= Counter(parts)
        self.bag[item] += 1
        if item == "beacon":
            self.rescued = True
            return goal()
        return f"You make the {item}."

    def drop(self, item):
        if not self.bag[item]:
            return "You have none."
        self.bag -= Counter([item])
        return "Dropped."

    def inspect(self, item):
        if item in RECIPES:
            return f"Made from: {RECIPES[item]}."
        return "It can be found on the island."

    def facts(self):
        return {"bag": dict(self.bag), "done": self.rescued}


def solution(seed):
    def make(item):
        if item in WILD:
            return [f"gather {item}"]
        return [*(step for part in RECIPES[item].split() for step in make(part)), f"craft {item}"]

    return make("beacon")
