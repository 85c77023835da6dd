"""Crafter (`pip install crafter`), made repeatable and left undrawn."""

import crafter


class Env(crafter.Env):
    def _obs(self) -> None:
        """Draws nothing: drawing at night would use up the world's random numbers."""

    def _balance_chunk(self, chunk: tuple, objs: set) -> None:
        # Crafter picks from this set by index, and a set's order depends on memory addresses.
        super()._balance_chunk(chunk, sorted(objs, key=lambda obj: obj.pos.tolist()))


class Game:
    actions = crafter.constants.actions

    def reset(self, seed: int) -> None:
        self.env, self.reward, self.done = Env(seed=seed, length=None), 0.0, False
        self.env.reset()
        self.env._textures = self.env._local_view = self.env._item_view = None  # Small snapshots.

    def step(self, action: str) -> None:
        _, self.reward, self.done, _ = self.env.step(self.actions.index(action))

    def facts(self) -> dict:
        player, world = self.env._player, self.env._world
        (x, y), (dx, dy) = player.pos.tolist(), player.facing
        material, creature = world[x + dx, y + dy]
        return {
            **{"reward": self.reward, "done": bool(self.done), "x": x, "y": y},
            "inventory": player.inventory,
            "achievement": {name: count > 0 for name, count in player.achievements.items()},
            "facing": type(creature).__name__.lower() if creature else material,
            "near": dict.fromkeys(sorted(filter(None, world.nearby((x, y), 1)[0])), True),
            "sleeping": player.sleeping,
        }

    def tasks(self) -> list[str]:
        return [f"achievement.{name}" for name in crafter.constants.achievements]
