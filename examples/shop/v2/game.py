"""A very small game: buy fruit, bake it into pies, and sell those."""

PRICES = {"apple": 2, "plum": 4}
PIE_PRICES = {"apple": 6, "plums": 9}
FRUIT_PER_PIE = 2


class Game:
    actions = ["buy apple", "buy plum", "bake apple", "bake plum", "sell pie"]

    def reset(self, seed: int) -> None:
        self.gold = 10
        self.fruit = {"apple": 0, "plum": 0}
        self.pies: list[str] = []

    def step(self, action: str) -> str:
        verb, kind = action.split()
        if verb == "buy" and self.gold >= PRICES[kind]:
            self.gold -= PRICES[kind]
            self.fruit[kind] += 1
            return f"You buy one {kind}."
        if verb == "bake" and self.fruit[kind] >= FRUIT_PER_PIE:
            self.fruit[kind] -= FRUIT_PER_PIE
            self.pies.append(kind)
            return f"You bake one {kind} pie."
        if verb == "sell" and self.pies:
            return self.sell(self.pies.pop())
        return "You cannot do that now."

    def sell(self, kind: str) -> str:
        self.gold += PIE_PRICES[kind]
        return f"You sell one {kind} pie."

    def facts(self) -> dict:
        pies = {kind: self.pies.count(kind) for kind in PRICES}
        return {"gold": self.gold, "fruit": self.fruit, "pies": pies, "done": self.gold >= 30}
