import random

CROPS = ["oats", "beans", "flax", "kale", "rye"]


class Game:
    """Two farmers. The second version draws one more random number, for looks alone."""

    actions = ["harvest", "sleep"]

    def reset(self, seed):
        self.rng = random.Random(seed)
        self.fields = [(self.rng.randint(1, 12), self.rng.choice(CROPS), i % 2) for i in range(10)]
        self.barns = [dict.fromkeys(CROPS, 0) for _ in range(2)]
        self.rested = True

    def legal_actions(self):
        return ["harvest" if self.rested else "sleep"]

    def step(self, action):
        self.rested = action == "sleep"
        if self.rested:
            return None
        self.sparkle = self.rng.random()
        face = self.rng.randint(1, 12)
        for number, crop, owner in self.fields:
            self.barns[owner][crop] += number == face
        return f"The wheel shows {face}."

    def facts(self):
        done = max(max(barn.values()) for barn in self.barns) >= 30
        return {"p0": self.barns[0], "p1": self.barns[1], "rested": self.rested, "done": done}
