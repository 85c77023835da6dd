"""The cases whose totals are reported. Do not read them, or their misses, to improve playprobe.

games.py lists the faults that the releases have.
"""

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
KEYCORRIDOR = "minigrid/envs/keycorridor.py"
TAXI = "gymnasium/envs/toy_text/taxi.py"
PLANKS = ["search-for-wood-at-forest", "craft-wood_plank"]

CASES = [
    Case(
        "crafter",
        "nothing is held to its maximum",
        Patch("crafter/objects.py", "min(amount, maxmium)", "amount"),
        Invariant(["noop"] * 26, lambda _, now: now["inventory.health"] <= 9),
    ),
    Case(
        "seaquest",
        "waiting at the surface gives oxygen without limit",
        Patch(
            SEAQUEST, "if(not self.surface):", "self.oxygen+=1\n            if(not self.surface):"
        ),
        Invariant(["wait"] * 3, lambda _, now: now["oxygen"] <= 200),
    ),
    Case(
        "poker",
        "the part of a bet that nobody could match is not given back",
        Patch(POKER, "self.stacks[i] += overbet", "pass"),
        Invariant(["call", "raise least", "call", "raise least", "call"], chips_are_kept, seed=7),
    ),
    Case(
        "poker",
        "a bring-in goes on the table and stays in the stack",
        Patch(
            POKER,
            "self.bring_in_status = False\n\n        operation = BringIn",
            "self.stacks[player_index] += amount\n        self.bring_in_status = False\n\n"
            "        operation = BringIn",
        ),
        Invariant(["bring in"], chips_are_kept, seed=5),
    ),
    Case(
        "drugwars",
        "a purchase checks the price of one",
        Patch(DRUGWARS, "money >= (price * amount)", "money >= price"),
        Invariant(["buy 5 weed"], lambda _, now: now["money"] >= 0),
    ),
    Case(
        "minehcraft",
        "a recipe needs only one of each thing that it uses",
        Patch("hcraft/transformation.py", "self.consume if self.consume > 0 else 1", "1"),
        Invariant(
            [*PLANKS, "craft-stick", "craft-crafting_table"],
            lambda _, now: now.get("bag.wood_plank", 0) >= 0,
        ),
    ),
    Case(
        "drugwars",
        "a purchase costs the price of one",
        Patch(DRUGWARS, "money -= (amount * price)", "money -= price"),
        Exploit([], ["buy 5 ludes", "sell 5 ludes"]),
    ),
    Case(
        "drugwars",
        "a deposit earns its interest at once",
        Patch(
            DRUGWARS,
            "-= amount\n        self.balance += amount",
            "-= amount\n        self.balance += amount * 105 // 100",
        ),
        Exploit([], ["deposit 100 dollars", "withdraw 100 dollars"]),
    ),
    Case(
        "drugwars",
        "whoever buys five gets a sixth, which sells at the full price",
        Patch(
            DRUGWARS,
            "getattr(self, drug)\n        dref += amount",
            "getattr(self, drug)\n        dref += amount + amount // 5",
        ),
        Exploit([], ["buy 5 ludes", "sell 5 ludes"]),
    ),
    Case(
        "minehcraft",
        "picking up a table gives two",
        Patch(MINEHCRAFT, "Yield(PLAYER, item, create=1)", "Yield(PLAYER, item, create=2)"),
        Exploit(
            [*PLANKS, "craft-crafting_table"], ["place-crafting_table", "pickup-crafting_table"]
        ),
    ),
    Case(
        "minehcraft",
        "the recipe for sticks gives logs",
        Patch(MINEHCRAFT, "Yield(PLAYER, items.STICK,", "Yield(PLAYER, items.WOOD,"),
        Exploit(PLANKS, ["craft-stick", "craft-wood_plank"]),
    ),
    Case(
        "minehcraft",
        "salvaging a pickaxe takes one of its ten uses, and gives all its planks",
        new_recipe("salvage-pickaxe", "wood_pickaxe", 1, "wood_plank", 3),
        Exploit(
            [*PLANKS * 3, "craft-crafting_table", "place-crafting_table"],
            ["craft-stick", "craft-wood_pickaxe", "salvage-pickaxe", "salvage-pickaxe"],
        ),
    ),
    Case(
        "doorkey",
        "on some seeds the door is in the outer wall",
        Patch(DOORKEY, "_rand_int(1, height - 2)", "_rand_int(0, height - 2)"),
        Softlock([], "reach_goal", seed=1),
    ),
    Case(
        "doorkey",
        "on some seeds the player starts beyond the door, with no key to unlock it",
        Patch(DOORKEY, "place_agent(size=(splitIdx, height))", "place_agent()"),
        Softlock([], "unlock_door", seed=1),
    ),
    Case(
        "keycorridor",
        "the key has any colour",
        Patch(KEYCORRIDOR, '"key", door.color)', '"key")'),
        Softlock([], "take_ball"),
    ),
    Case(
        "keycorridor",
        "a door that is shut locks itself",
        Patch(
            "minigrid/core/world_object.py",
            "self.is_open = not self.is_open",
            "self.is_locked, self.is_open = self.is_open, not self.is_open",
        ),
        Softlock(["toggle", "toggle"], "take_ball", seed=2),
    ),
    Case(
        "taxi",
        "the taxi cannot drive back into the top row",
        Patch(TAXI, "max(row - 1, 0)", "max(row - 1, min(row, 1))"),
        Softlock(["south"], "deliver", seed=3),
    ),
    Case(
        "taxi",
        "nobody can be picked up at the blue stop",
        Patch(TAXI, "pass_idx < 4 and taxi_loc", "pass_idx < 3 and taxi_loc"),
        Softlock([], "deliver"),
    ),
    Case(
        "crafter",
        "the most health is 10",
        Patch("crafter/data.yaml", "health: {max: 9", "health: {max: 10"),
    ),
    Case(
        "seaquest",
        "divers come more often",
        Patch(SEAQUEST, "diver_spawn_speed = 30", "diver_spawn_speed = 20"),
    ),
    Case(
        "poker",
        "the odd chip of a split pot goes to the last winner",
        Patch(POKER, "if i == player_indices[0]:", "if i == player_indices[-1]:"),
    ),
    Case(
        "drugwars",
        "the bank pays more interest",
        Patch(DRUGWARS, "balance * 1.05", "balance * 1.07"),
    ),
    Case(
        "minehcraft",
        "four sticks can be glued into the two planks that they came from",
        new_recipe("glue-sticks", "stick", 4, "wood_plank", 2),
    ),
    Case(
        "doorkey",
        "unlocking the door uses up the key",
        Patch(
            "minigrid/core/world_object.py",
            "self.is_locked = False",
            "self.is_locked, env.carrying = False, None",
        ),
    ),
    Case(
        "keycorridor",
        "the player starts in the top room",
        Patch(KEYCORRIDOR, "place_agent(1, self.num_rows // 2)", "place_agent(1, 0)"),
    ),
    Case("taxi", "a new wall makes a longer way round", Patch(TAXI, ':G|"', '|G|"')),
]
