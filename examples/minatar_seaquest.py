"""Seaquest from MinAtar (`pip install minatar`), with what is on its screen as facts."""

import sys

import numpy as np

sys.modules["matplotlib"] = None  # MinAtar does without it, and it takes a second to load.
from minatar.environments import seaquest  # noqa: E402


class Game:
    actions = ["wait", "left", "up", "right", "down", "fire"]

    def reset(self, seed: int) -> None:
        self.sea, self.reward = seaquest.Env(), 0
        self.sea.random = np.random.RandomState(seed)

    def step(self, action: str) -> None:
        self.reward, _ = self.sea.act(self.actions.index(action))

    def facts(self) -> dict:
        sea = self.sea
        facts = {"reward": self.reward, "done": sea.terminal, "x": sea.sub_x, "y": sea.sub_y}
        facts |= {"faces_right": sea.sub_or, "oxygen": sea.oxygen, "divers": sea.diver_count}
        shown = {"fish": sea.e_fish, "enemy": sea.e_subs, "diver": sea.divers}
        shown |= {"shot": sea.f_bullets, "enemy_shot": sea.e_bullets}
        for kind, things in shown.items():  # In each row, the column of one, counted from 1.
            facts[kind] = {row: column + 1 for column, row, *_ in things}
        return facts
