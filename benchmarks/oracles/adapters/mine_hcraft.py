"""The surface of MineHcraft, from HierarchyCraft (`pip install hcraft`).

Axes are left out. One cuts more wood than it costs, which is a profitable loop by design.
"""

import sys
from dataclasses import replace
from typing import Any
from unittest.mock import MagicMock

# These only draw, plan and score, and take seconds to load.
sys.modules["gymnasium"] = sys.modules["pygame"] = None
for unused in ("requirements", "solving_behaviors", "purpose", "render.render", "render.utils"):
    sys.modules[f"hcraft.{unused}"] = MagicMock()
from hcraft.examples.minecraft import transformations, zones  # noqa: E402
from hcraft.state import HcraftState  # noqa: E402
from hcraft.world import world_from_transformations  # noqa: E402

SURFACE = (None, zones.FOREST, zones.SWAMP, zones.MEADOW)
OUT_OF_REACH = ("iron", "gold", "diamond", "nether", "ender", "enchanting", "blaze")
GOALS = ("crafting_table", "wood_pickaxe", "cobblestone")


def _is_played(rule: Any) -> bool:
    left_out = any(word in rule.name for word in (*OUT_OF_REACH, "_axe"))
    return rule.zone in SURFACE and rule.destination in SURFACE and not left_out


class Game:
    def __init__(self) -> None:
        rules = [*filter(_is_played, transformations.build_minehcraft_transformations())]
        world = world_from_transformations(rules, zones.FOREST, order_world=False)
        lists = ("items", "zones", "zones_items")  # They are made from sets.
        self.world = replace(world, **{n: sorted(getattr(world, n), key=str) for n in lists})
        self.state = HcraftState(self.world)
        self.actions = [rule.name for rule in rules]

    def reset(self, seed: int) -> None:
        self.state.reset()

    def step(self, action: str) -> None:
        self.state.apply(self.actions.index(action))

    def legal_actions(self) -> list[str]:
        return [rule.name for rule in self.world.transformations if rule.is_valid(self.state)]

    def facts(self) -> dict[str, Any]:
        state, world = self.state, self.world
        facts = {"zone": state.current_zone.name, "bag": _held(world.items, state.player_inventory)}
        for zone, counts in zip(world.zones, state.zones_inventories, strict=True):
            facts[zone.name] = _held(world.zones_items, counts)
        return facts

    def tasks(self) -> dict[str, bool]:
        had = _held(self.world.items, self.state.discovered_items)
        return {f"get_{goal}": goal in had for goal in GOALS}

    def snapshot(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self.state).items() if name != "world"}

    def restore(self, saved: dict[str, Any]) -> None:
        vars(self.state).update(saved)


def _held(items: list[Any], counts: Any) -> dict[str, int]:
    return {item.name: n for item, n in zip(items, counts.tolist(), strict=True) if n}
