"""OpenSpiel's Connect Four, as the player to move sees it."""

import numpy as np
import pyspiel

RULES = pyspiel.load_game("connect_four", {"egocentric_obs_tensor": True})


class Game:
    actions = [f"column {number}" for number in range(7)]

    def reset(self, seed: int) -> None:
        self.state = RULES.new_initial_state()

    def step(self, action: str) -> None:
        self.state.apply_action(self.actions.index(action))

    def legal_actions(self) -> list[str]:
        return [self.actions[number] for number in self.state.legal_actions()]

    def facts(self) -> dict:
        return {"player": self.state.move_number() % 2, "done": self.state.is_terminal()}

    def returns(self) -> list[float]:
        return self.state.returns()

    def observation(self) -> np.ndarray:
        return np.array(self.state.observation_tensor(self.state.move_number() % 2), bool)
