"""The market, bank, stash and loans of Drug Wars (`pip install drugwars`), without its menus."""

import random
from collections.abc import Callable
from typing import Any

from drugwars.classes import Player, Prices

GOODS = ("acid", "weed", "speed", "ludes")  # Those that a new player can afford.
AREAS = ("Bronx", "Manhattan", "Brooklyn")
DAYS = 30


class Game:
    actions = [
        *(f"{v} {n} {g}" for v in ("buy", "sell", "stash", "fetch") for n in (1, 5) for g in GOODS),
        *(
            f"{v} {n} dollars"
            for v in ("deposit", "withdraw", "borrow", "repay")
            for n in (100, 500)
        ),
        *(f"go {area}" for area in AREAS),
    ]

    def reset(self, seed: int) -> None:
        self.seed, self.player = seed, Player()
        self._open_market()

    def _open_market(self) -> None:
        random.seed(self.seed * 100 + self.player.days)
        prices = Prices(self.player)
        self.prices = {good: int(getattr(prices, good)) for good in GOODS}

    def step(self, action: str) -> None:
        if move := self._move(action):
            move()

    def legal_actions(self) -> list[str]:
        return [action for action in self.actions if self._move(action)]

    def _move(self, action: str) -> Callable[[], None] | None:
        """What the action does, if the game allows it now."""
        player, (verb, *words) = self.player, action.split()
        if verb == "go":
            return None if words[0] == player.current_area else lambda: self._go(words[0])
        amount, good = int(words[0]), words[1]
        bank, stash, shark = player.bank, player.stash, player.shark
        match verb:
            case "buy" if player.can_buy(self.prices[good], amount):
                return lambda: player.buy(good, amount, self.prices[good])
            case "sell" if player.can_sell(amount, good):
                return lambda: player.sell(good, amount, self.prices[good])
            case _ if player.current_area != "Bronx":
                return None
            case "stash" if stash.can_transfer(good, amount):
                return lambda: stash.transfer(good, amount)
            case "fetch" if stash.can_withdraw(good, amount):
                return lambda: stash.withdraw(good, amount)
            case "deposit" if bank.check_can_dep(amount):
                return lambda: bank.deposit(amount)
            case "withdraw" if bank.check_can_wd(amount):
                return lambda: bank.withdraw(amount)
            case "borrow" if shark.check_can_borrow(amount):
                return lambda: shark.withdraw(amount)
            case "repay" if amount <= shark.balance and shark.check_can_dep(amount):
                return lambda: shark.deposit(amount)
        return None

    def _go(self, area: str) -> None:
        player = self.player
        player.current_area, player.is_first_round = area, False
        player.days += 1
        player.bank.interest()
        player.shark.interest()
        self._open_market()

    def facts(self) -> dict[str, Any]:
        player = self.player
        return {
            **{"done": player.days >= DAYS, "day": player.days, "area": player.current_area},
            **{"money": player.money, "bank": player.bank.balance, "debt": player.shark.balance},
            "coat": {good: getattr(player, good) for good in GOODS},
            "stash": {good: getattr(player.stash, good) for good in GOODS},
            "price": self.prices,
        }
