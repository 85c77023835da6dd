"""Any of RLCard's games. The facts are what the seat that is to move can see."""

import numpy as np
import rlcard


class Table:
    name = ""

    def __init__(self) -> None:
        self.env = rlcard.make(self.name)
        self.actions = [str(number) for number in range(self.env.num_actions)]

    def reset(self, seed: int) -> None:
        self.env.game.np_random.seed(seed)
        np.random.seed(seed)
        self.state, self.player = self.env.reset()

    def step(self, action: str) -> None:
        self.state, self.player = self.env.step(int(action))

    def legal_actions(self) -> list[str]:
        return [*map(str, self.state["legal_actions"])]

    def facts(self) -> dict[str, object]:
        seen = set(np.flatnonzero(self.state["obs"]).tolist())
        return {"player": self.player, "seen": seen, "done": self.env.is_over()}

    def returns(self) -> list[float]:
        return [*self.env.get_payoffs()] if self.env.is_over() else [0, 0]
