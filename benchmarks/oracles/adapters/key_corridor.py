"""Minigrid's KeyCorridor (`pip install minigrid`), with its grid as facts and no time limit."""

from typing import Any

from minigrid.core.actions import Actions
from minigrid.envs import KeyCorridorEnv


class Env(KeyCorridorEnv):
    def gen_obs(self) -> None:
        """The agent's view takes most of a step's time, and is not shown."""


class Game:
    actions = ["left", "right", "forward", "pickup", "drop", "toggle"]

    def reset(self, seed: int) -> None:
        self.env, self.won = Env(room_size=3, num_rows=2), False
        self.env.reset(seed=seed)

    def step(self, action: str) -> None:
        self.won = self.env.step(Actions[action])[2]

    def facts(self) -> dict[str, Any]:
        env, held = self.env, self.env.carrying
        facts = {"done": self.won, "x": env.agent_pos[0], "y": env.agent_pos[1]}
        facts |= {"direction": env.agent_dir, "carrying": held and f"{held.color} {held.type}"}
        for index, thing in enumerate(env.grid.grid):
            y, x = divmod(index, env.width)
            if thing and thing.type == "door":
                state = "open" if thing.is_open else "locked" if thing.is_locked else "closed"
                facts[f"door.{x}_{y}"] = f"{thing.color} {state}"
            elif thing and thing.type != "wall":
                facts[thing.type] = {"x": x, "y": y, "colour": thing.color}
        return facts

    def tasks(self) -> dict[str, bool]:
        return {"take_ball": self.won}
