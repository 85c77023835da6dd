"""The cases whose misses may be studied. games.py lists the faults that the releases have."""

from .cases import (
    DRUGWARS,
    MINEHCRAFT,
    POKER,
    SEAQUEST,
    Case,
    Exploit,
    Invariant,
    Softlock,
    chips_are_kept,
    new_recipe,
)
from .games import Patch

DOORKEY = "minigrid/envs/doorkey.py"

CASES = [
    Case(
        "drugwars",
        "a sale needs only one of the goods",
        Patch(DRUGWARS, "dref - amount >= 0", "dref > 0"),
        Invariant(["buy 1 ludes", "sell 5 ludes"], lambda _, now: now["coat.ludes"] >= 0),
    ),
    Case(
        "seaquest",
        "surfacing adds a full tank to the oxygen that is left",
        Patch(SEAQUEST, "r = 0\n        self.oxygen = ", "r = 0\n        self.oxygen += "),
        Invariant(
            ["wait"] * 31 + ["down", *["right"] * 4, "up"],
            lambda _, now: now["oxygen"] <= 200,
            seed=4,
        ),
    ),
    Case(
        "poker",
        "a raise pays again for the chips that were already bet",
        Patch(POKER, "self.stacks[player_index] -= delta", "self.stacks[player_index] -= amount"),
        Invariant(["raise least"], chips_are_kept, seed=2),
    ),
    Case(
        "drugwars",
        "the fee on a sale is paid to the seller",
        Patch(DRUGWARS, "money += (amount * price)", "money += (amount * price) + 5"),
        Exploit([], ["buy 1 ludes", "sell 1 ludes"]),
    ),
    Case(
        "drugwars",
        "the stash loses one, however many are fetched",
        Patch(DRUGWARS, "sref -= amount", "sref -= 1"),
        Exploit(["buy 5 ludes"], ["stash 5 ludes", "fetch 5 ludes"]),
    ),
    Case(
        "minehcraft",
        "a table of four planks can be broken up into two logs",
        new_recipe("break-table", "crafting_table", 1, "wood", 2),
        Exploit(
            ["search-for-wood-at-forest"],
            ["craft-wood_plank", "craft-crafting_table", "break-table"],
        ),
    ),
    Case(
        "doorkey",
        "on some seeds the key lies behind the door",
        Patch(DOORKEY, "top=(0, 0), size=(splitIdx,", "top=(0, 0), size=(width,"),
        Softlock([], "reach_goal"),
    ),
    Case(
        "doorkey",
        "a key that is dropped vanishes",
        Patch("minigrid/minigrid_env.py", "fwd_pos[1], self.carrying)", "fwd_pos[1], None)"),
        Softlock(["left", "pickup", "drop"], "reach_goal"),
    ),
    Case(
        "minehcraft",
        "no path leads out of the meadow, which has no trees",
        Patch(
            MINEHCRAFT,
            "if destination == other_zone:",
            "if other_zone in (destination, zones.MEADOW):",
        ),
        Softlock(["move-to-meadow-from-forest"], "get_crafting_table"),
    ),
    Case(
        "drugwars",
        "a sale has a fee of 5",
        Patch(DRUGWARS, "money += (amount * price)", "money += max(0, amount * price - 5)"),
    ),
    Case(
        "poker",
        "the least raise is one chip more",
        Patch(POKER, "amount += max(self.bets)", "amount += max(self.bets) + 1"),
    ),
    Case(
        "minehcraft",
        "a table of four planks can be broken up into three",
        new_recipe("break-table", "crafting_table", 1, "wood_plank", 3),
    ),
    Case(
        "doorkey",
        "the goal is in the top corner",
        Patch(DOORKEY, "Goal(), width - 2, height - 2", "Goal(), width - 2, 1"),
    ),
]
