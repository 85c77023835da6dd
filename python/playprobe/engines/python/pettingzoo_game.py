"""Presents a PettingZoo environment as a game with seats. Its agents move one after another."""

import copy
from types import SimpleNamespace
from typing import Any

from playprobe.engines.python.gym_actions import legal_among, list_actions, without_mask


def is_pettingzoo(game: object) -> bool:
    return all(hasattr(game, member) for member in ("possible_agents", "action_space", "step"))


class PettingZooGame:
    """Seats are numbered as in `possible_agents`."""

    def __init__(self, env: Any) -> None:
        if not hasattr(env, "agent_iter"):
            from pettingzoo.utils import parallel_to_aec

            env = parallel_to_aec(env)
        self.notices: list[str] = []
        self._env = env
        self._seats = {agent: seat for seat, agent in enumerate(env.possible_agents)}
        self._values = {
            agent: list_actions(SimpleNamespace(action_space=env.action_space(agent)), self.notices)
            for agent in self._seats
        }
        self.actions = [*{name: None for own in self._values.values() for name in own}]

    def reset(self, seed: int) -> None:
        self._env.reset(seed=seed)
        self._returns = [0.0] * len(self._seats)
        self._show(0)

    def step(self, action: str) -> None:
        env, before = self._env, self._returns[0]
        value = self._values[env.agent_selection][action]
        env.step(value if isinstance(value, int) else copy.deepcopy(value))
        for agent, reward in env.rewards.items():
            self._returns[self._seats[agent]] += float(reward)
        self._show(self._returns[0] - before if len(self._seats) == 1 else 0)

    def facts(self) -> dict[str, object]:
        return self._facts

    def few_facts(self) -> dict[str, object]:
        return self._facts | {"obs": None, "info": None}

    def returns(self) -> list[float]:
        return self._returns

    def observation(self) -> object:
        return self._observation

    def legal_actions(self) -> list[str]:
        agent = self._env.agent_selection
        if self._mask is None:
            return [*self._values[agent]]
        return legal_among(self._values[agent], self._env.action_space(agent), self._mask)

    def snapshot(self) -> None:
        """Pickling makes such an environment anew, so states are regained by replay."""

    def restore(self, snapshot: object) -> None:
        raise AssertionError("it gives no snapshots")

    def _show(self, reward: float) -> None:
        """What the seat that is to move sees, or at the end the seat that would be."""
        env = self._env

        def is_out(agent: object) -> bool:
            return bool(env.terminations[agent] or env.truncations[agent])

        while not (is_over := all(map(is_out, env.agents))) and is_out(env.agent_selection):
            env.step(None)
        agent = env.agent_selection
        is_present = agent in env.agents
        self._observation = env.observe(agent) if is_present else None
        observation, own = without_mask(self._observation)
        info, mask = without_mask(env.infos[agent] if is_present else {})
        self._mask = own if mask is None else mask
        is_truncated = is_over and any(env.truncations.values())
        self._facts = {
            "player": self._seats[agent],
            "reward": reward,
            "done": is_over and not is_truncated,
            "truncated": is_truncated,
            "obs": observation,
            "info": info or {},
        }
