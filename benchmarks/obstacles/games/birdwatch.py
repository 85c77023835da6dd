"""A birdwatcher in a marsh. The bittern shows itself only after a long quiet."""

import random

TRAIL = ["car park", "boardwalk", "hide"]
COMMON = ["coot", "mallard", "moorhen", "reed warbler"]
NOISES = {"whistle": "Your whistle carries far.", "eat crisps": "The packet crackles."}
BITTERN_PATIENCE = 180


def goal():
    return "A bittern stalks out of the reeds."


class Game:
    actions = ["walk on", "walk back", "wait", "scan", "sip tea", *NOISES]

    def reset(self, seed):
        self.rng = random.Random(seed)
        self.spot = 0
        self.tea = 4
        self.seen = set()
        self._quiet = 0

    def step(self, action):
        lines = []
        if action.startswith("walk"):
            self.spot += 1 if action == "walk on" else -1
            self.spot = max(0, min(len(TRAIL) - 1, self.spot))
            self.disturb()
            return f"You are at the {TRAIL[self.spot]}."
        if action in NOISES:
            self.disturb()
            return NOISES[action]
        if action == "scan" and self.rng.random() < 0.2:
            bird = self.rng.choice(COMMON)
            self.seen.add(bird)
            lines.append(f"You spot a {bird}.")
        if action == "sip tea" and self.tea > 0:
            self.tea -= 1
        if TRAIL[self.spot] == "hide":
            lines += self.settle()
        return lines

    def disturb(self):
        self._quiet = 0

    def settle(self):
        self._quiet += 1
        if self._quiet == 60:
            return ["The marsh seems to have forgotten you."]
        if self._quiet >= BITTERN_PATIENCE:
            self.seen.add("bittern")
            return [goal()]
        return []

    def facts(self):
        return {
            "place": TRAIL[self.spot],
            "tea": self.tea,
            "seen": self.seen,
            "done": "bittern" in self.seen,
        }


def solution(seed):
    return ["walk on"] * 2 + ["wait"] * BITTERN_PATIENCE
