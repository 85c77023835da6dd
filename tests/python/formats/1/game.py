class Game:
    actions = ["dig", "sell"]

    def reset(self, seed):
        self.ore = self.gold = 0

    def step(self, action):
        if action == "dig":
            self.ore += 1
        elif self.ore >= 2:
            self.sell()

    def sell(self):
        self.ore -= 2
        self.gold += 5

    def facts(self):
        return {"ore": self.ore, "gold": self.gold, "done": self.gold >= 10}
