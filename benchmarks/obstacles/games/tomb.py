"""A tomb's twelve levers must go down in a hidden order. A wrong one throws them all back."""

import random

CARVINGS = [
    "ibis",
    "jackal",
    "cobra",
    "falcon",
    "scarab",
    "cat",
    "ram",
    "hippo",
    "lion",
    "baboon",
    "vulture",
    "crocodile",
]


def goal():
    return "The slab sinks into the floor."


class Mechanism:
    def __init__(self, rng):
        self._order = rng.sample(CARVINGS, len(CARVINGS))
        self.down = []

    @property
    def released(self):
        return len(self.down) == len(self._order)

    def pull(self, lever):
        if lever in self.down:
            return "It is already down."
        if lever != self._order[len(self.down)]:
            self.down.clear()
            return "Chains rattle, and every lever springs up."
        self.down.append(lever)
        return "It stays down."


class Game:
    actions = [f"pull {name}" for name in CARVINGS] + ["push slab", "torch", "brush wall"]

    def reset(self, seed):
        self.mechanism = Mechanism(random.Random(seed))
        self.torch_lit = True
        self.brushed = False

    def step(self, action):
        if action == "torch":
            self.torch_lit = not self.torch_lit
            return None
        if action == "push slab":
            return "It weighs more than you do."
        if action == "brush wall":
            self.brushed = True
            return "A painted procession, too worn to read." if self.torch_lit else "It is dark."
        message = self.mechanism.pull(action.removeprefix("pull "))
        return goal() if self.mechanism.released else message

    def facts(self):
        return {
            "down": set(self.mechanism.down),
            "torch": self.torch_lit,
            "brushed": self.brushed,
            "done": self.mechanism.released,
        }


def solution(seed):
    return [f"pull {lever}" for lever in Mechanism(random.Random(seed))._order]
