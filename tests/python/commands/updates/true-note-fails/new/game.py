import random


class Game:
    """An auction for four. The least next offer is double the last, up to a cap."""

    actions = ["leave", "match"] + [f"offer {n}" for n in range(2, 41)]

    def reset(self, seed):
        rng = random.Random(seed)
        self.purse = [rng.choice([6, 8, 11, 15, 21, 40]) for _ in range(4)]
        self.offers, self.seat, self.moves = [0, 0, 0, 1], 0, 0

    def least(self):
        least = min(2 * max(self.offers), self.purse[self.seat])
        return least if least > max(self.offers) else None

    def legal_actions(self):
        return ["leave", "match"] + [
            f"offer {n}" for n in range(self.least() or 99, self.purse[self.seat] + 1)
        ]

    def step(self, action):
        if action == "leave":
            self.purse[self.seat] = 0
        else:
            self.offers[self.seat] = (
                max(self.offers) if action == "match" else int(action.split()[1])
            )
        self.seat, self.moves = (self.seat + 1) % 4, self.moves + 1

    def facts(self):
        return {
            "purse": self.purse,
            "offers": self.offers,
            "seat": self.seat,
            "least_offer": self.least(),
            "done": self.moves >= 8,
        }
