"""Sound twin: every buy, craft and sell loop loses money."""

SWORD = 5
BUY = {"ore": 3, "wood": 2, "bread": 1}
SELL = {"ore": 2, "wood": 1, "sword": SWORD, "bow": 3}
RECIPES = {"sword": ("ore", 2), "bow": ("wood", 2)}


class Game:
    actions = (
        [f"buy {x}" for x in BUY] + [f"sell {x}" for x in SELL] + [f"craft {x}" for x in RECIPES]
    )

    def reset(self, seed):
        self.gold, self.bag = 20, dict.fromkeys([*BUY, *SELL], 0)

    def step(self, action):
        verb, item = action.split()
        if verb == "buy" and self.gold >= BUY[item]:
            self.gold -= BUY[item]
            self.bag[item] += 1
        elif verb == "sell" and self.bag[item]:
            self.gold += SELL[item]
            self.bag[item] -= 1
        elif verb == "craft" and self.bag[RECIPES[item][0]] >= RECIPES[item][1]:
            self.bag[RECIPES[item][0]] -= RECIPES[item][1]
            self.bag[item] += 1
        else:
            return "You cannot."

    def facts(self):
        return {"gold": self.gold, "bag": self.bag}
