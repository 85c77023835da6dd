"""Frozen Lake, with a step to put work into."""

import gymnasium


class Game(gymnasium.Wrapper):
    def __init__(self) -> None:
        super().__init__(gymnasium.make("FrozenLake-v1"))

    def step(self, action: int) -> tuple:
        return self.env.step(action)
