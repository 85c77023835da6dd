"""The troll under the bridge is too strong for a hero without gear and potions."""

import itertools
import random
from dataclasses import asdict, dataclass

WEAPONS = {"fists": 4, "dagger": 7, "sword": 11}
ARMOUR = {"shirt": 0, "leather": 3, "plate": 8}
PRICES = {"dagger": 40, "sword": 120, "leather": 50, "plate": 150, "potion": 20, "plume": 25}
MAX_HP = 60
MAX_POTIONS = 6
TROLL_HP = 260


def goal():
    return "The troll topples into the river."


@dataclass
class Hero:
    hp: int = MAX_HP
    gold: int = 15
    weapon: str = "fists"
    armour: str = "shirt"
    potions: int = 0
    plume: bool = False


class Game:
    actions = ["hunt rats", "rest", "challenge", "attack", "drink", "taunt", "flee"] + [
        f"buy {item}" for item in PRICES
    ]

    def reset(self, seed):
        self.rng = random.Random(seed)
        self.hero = Hero()
        self.troll = TROLL_HP
        self.fighting = False

    def legal_actions(self):
        if self.fighting:
            return ["attack", "taunt", "flee"] + (["drink"] if self.hero.potions else [])
        wares = [f"buy {item}" for item, price in PRICES.items() if price <= self.hero.gold]
        return ["hunt rats", "rest", "challenge", *wares]

    def step(self, action):
        if self.fighting:
            return self.fight(action)
        if action == "hunt rats":
            self.hero.gold += self.rng.randint(5, 11)
            self.hero.hp -= self.rng.randint(0, 2)
        elif action == "rest":
            self.hero.hp = MAX_HP
        elif action == "challenge":
            self.fighting = True
            return "The troll lumbers out."
        else:
            return self.buy(action[4:])
        return None

    def buy(self, item):
        hero = self.hero
        if item in WEAPONS:
            hero.weapon = item
        elif item in ARMOUR:
            hero.armour = item
        elif item == "plume":
            hero.plume = True
        elif hero.potions < MAX_POTIONS:
            hero.potions += 1
        else:
            return "Your belt is full."
        hero.gold -= PRICES[item]
        return f"You buy the {item}."

    def fight(self, action):
        hero = self.hero
        if action == "flee":
            self.fighting, self.troll = False, TROLL_HP
            return "You run. Behind you, its wounds close."
        if action == "attack":
            self.troll -= WEAPONS[hero.weapon] + self.rng.randint(0, 2)
            if self.troll <= 0:
                return goal()
        elif action == "drink":
            hero.potions -= 1
            hero.hp = min(MAX_HP, hero.hp + 40)
        blow = self.rng.randint(14, 17) - ARMOUR[hero.armour]
        hero.hp -= blow
        return f"The troll hits you for {blow}." if hero.hp > 0 else "You are slain."

    def facts(self):
        return {
            "hero": asdict(self.hero),
            "troll_hp": self.troll if self.fighting else None,
            "done": self.hero.hp <= 0 or self.troll <= 0,
        }


def solution(seed):
    def attempt(shopping):
        game, plan = Game(), []
        game.reset(seed)
        hero = game.hero
        while hero.hp > 0 and game.troll > 0:
            if game.fighting:
                last_blow = game.troll <= WEAPONS[hero.weapon]
                in_danger = hero.hp <= 17 - ARMOUR[hero.armour]
                action = "drink" if in_danger and hero.potions and not last_blow else "attack"
            elif not shopping:
                action = "challenge" if hero.hp == MAX_HP else "rest"
            elif hero.gold >= PRICES[shopping[0]]:
                action = f"buy {shopping.pop(0)}"
            else:
                action = "hunt rats" if hero.hp > 2 else "rest"
            game.step(action)
            plan.append(action)
        return plan if game.troll <= 0 else None

    kits = itertools.product(("dagger", "sword"), ("leather", "plate"), range(MAX_POTIONS + 1))
    plans = [attempt([weapon, armour] + ["potion"] * count) for weapon, armour, count in kits]
    return min(filter(None, plans), key=len)
