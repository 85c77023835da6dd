import random


class Game:
    """Two players take turns. In the second version a relic found in a chest is worth 1 fame."""

    actions = ["quarry", "open chest", "pass"]

    def reset(self, seed):
        self.rng = random.Random(seed)
        self.seats = [{"stone": 0, "relics": 0, "maps": 0, "fame": 2} for _ in range(2)]
        self.turn = 0

    def legal_actions(self):
        return ["quarry", "pass"] + ["open chest"] * (self.seats[self.turn]["stone"] >= 3)

    def step(self, action):
        me = self.seats[self.turn]
        if action == "open chest":
            me["stone"] -= 3
            if self.rng.random() < 0.2:
                me["relics"] += 1
                me["fame"] += 1
            else:
                me["maps"] += 1
            return
        if action == "quarry":
            me["stone"] += self.rng.randint(1, 2)
        self.turn = 1 - self.turn

    def facts(self):
        return {
            "p0": self.seats[0],
            "p1": self.seats[1],
            "player": self.turn,
            "done": max(s["maps"] for s in self.seats) >= 8,
        }
