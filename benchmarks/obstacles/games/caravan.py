"""A merchant carries goods between five towns, until she can buy a seat in the guild."""

import heapq
import random

GOODS = ("salt", "wool", "wine", "spice")
USUAL_PRICES = {
    "Ashford": (10, 26, 44, 78),
    "Brine": (6, 30, 52, 70),
    "Corve": (16, 16, 46, 84),
    "Dunmere": (20, 28, 30, 88),
    "Eastport": (12, 38, 58, 56),
}
ROADS = {
    "Ashford": ("Brine", "Corve"),
    "Brine": ("Ashford", "Eastport"),
    "Corve": ("Ashford", "Dunmere"),
    "Dunmere": ("Corve",),
    "Eastport": ("Brine",),
}
TOLL = 9
CART_HOLDS = 10
GUILD_TOWN = "Ashford"
GUILD_FEE = 2000


def goal():
    return "The guild welcomes its newest master."


class Market:
    def __init__(self, usual, rng):
        self.asks = {g: price + rng.randint(-1, 1) for g, price in zip(GOODS, usual, strict=True)}

    def bid(self, good):
        return self.asks[good] * 9 // 10


class Game:
    actions = (
        [f"travel {town}" for town in ROADS]
        + [f"{verb} {good}" for verb in ("buy", "sell") for good in GOODS]
        + ["read prices", "visit tavern", "join guild"]
    )

    def reset(self, seed):
        rng = random.Random(seed)
        self.markets = {town: Market(usual, rng) for town, usual in USUAL_PRICES.items()}
        self.town = GUILD_TOWN
        self.silver = 120
        self.cart = dict.fromkeys(GOODS, 0)
        self.master = False

    def step(self, action):
        verb, noun = action.split()
        market = self.markets[self.town]
        if verb == "travel":
            if noun not in ROADS[self.town]:
                return "No road leads there from here."
            if not self.spend(TOLL):
                return "You cannot pay the toll."
            self.town = noun
        elif verb == "buy":
            if sum(self.cart.values()) == CART_HOLDS:
                return "The cart is full."
            if self.spend(market.asks[noun]):
                self.cart[noun] += 1
        elif verb == "sell":
            if self.cart[noun] > 0:
                self.cart[noun] -= 1
                self.silver += market.bid(noun)
        elif verb == "read":
            return [f"{good}: {price}" for good, price in market.asks.items()]
        elif verb == "visit":
            return "'Spice is cheap by the sea.'" if self.spend(3) else "No credit."
        elif self.town == GUILD_TOWN and self.spend(GUILD_FEE):
            self.master = True
            return goal()
        return None

    def spend(self, amount):
        if amount > self.silver:
            return False
        self.silver -= amount
        return True

    def facts(self):
        ruined = self.silver < TOLL and not any(self.cart.values())
        return {
            "town": self.town,
            "silver": self.silver,
            "cart": self.cart,
            "done": self.master or ruined,
        }


def solution(seed):
    """The best chain of trips that each carry one kind of good."""

    def routes(town, before=None):
        for near in ROADS[town]:
            if near != before:
                yield [near]
                yield from ([near, *rest] for rest in routes(near, town))

    game = Game()
    game.reset(seed)
    heap, richest = [(0, -game.silver, game.town, [])], {}
    while heap:
        _, debt, town, plan = heapq.heappop(heap)
        if -debt <= richest.get(town, 0):
            continue
        richest[town] = silver = -debt
        if town == GUILD_TOWN and silver >= GUILD_FEE:
            return [*plan, "join guild"]
        for route in routes(town):
            left = silver - TOLL * len(route)
            if left < 0:
                continue
            travel, loads = [f"travel {stop}" for stop in route], [(GOODS[0], 0, 0)]
            for good, ask in game.markets[town].asks.items():
                if (gain := game.markets[route[-1]].bid(good) - ask) > 0:
                    most = min(CART_HOLDS, left // ask)
                    loads += [(good, count, gain) for count in {most, most // 2}]
            for good, count, gain in loads:
                longer = plan + [f"buy {good}"] * count + travel + [f"sell {good}"] * count
                heapq.heappush(heap, (len(longer), -left - count * gain, route[-1], longer))
