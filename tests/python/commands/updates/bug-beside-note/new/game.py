import random


class Game:
    """A potion's price is written twice: where it is checked and where it is paid."""

    actions = ["forage", "brew potion", "drink potion"]

    def reset(self, seed):
        self.rng = random.Random(seed)
        self.herbs = self.potions = self.vigour = 0

    def legal_actions(self):
        return (
            ["forage"] + ["brew potion"] * (self.herbs >= 1) + ["drink potion"] * (self.potions > 0)
        )

    def step(self, action):
        if action == "forage":
            self.herbs += self.rng.randint(0, 2)
        elif action == "brew potion":
            self.herbs -= 2
            self.potions += 1
        else:
            self.potions -= 1
            self.vigour += 1

    def facts(self):
        return {
            "herbs": self.herbs,
            "potions": self.potions,
            "vigour": self.vigour,
            "done": self.vigour >= 6,
        }
