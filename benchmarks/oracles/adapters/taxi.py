"""Gymnasium's Taxi (`pip install gymnasium`), with its state decoded and no time limit."""

from typing import Any

from gymnasium.envs.toy_text.taxi import TaxiEnv

PLACES = ("red", "green", "yellow", "blue", "taxi")


class Game:
    actions = ["south", "north", "east", "west", "pickup", "dropoff"]

    def __init__(self) -> None:
        self.env = TaxiEnv()

    def reset(self, seed: int) -> None:
        self.env.reset(seed=seed)
        self.reward, self.delivered = 0, False

    def step(self, action: str) -> None:
        _, self.reward, self.delivered, *_ = self.env.step(self.actions.index(action))

    def facts(self) -> dict[str, Any]:
        row, column, passenger, destination = self.env.decode(int(self.env.s))
        return {
            **{"reward": self.reward, "done": self.delivered, "row": row, "column": column},
            **{"passenger": PLACES[passenger], "destination": PLACES[destination]},
        }

    def tasks(self) -> dict[str, bool]:
        return {"deliver": self.delivered}

    def snapshot(self) -> tuple[int, int, bool]:
        return int(self.env.s), self.reward, self.delivered

    def restore(self, saved: tuple[int, int, bool]) -> None:
        self.env.s, self.reward, self.delivered = saved
