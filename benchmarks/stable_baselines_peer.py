"""Stable-Baselines3's PPO on our batch of kitchens, so that the simulator does not hold it back."""

import math
import time

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv, VecNormalize
from torch import nn


class Kitchens(VecEnv):
    """It resets on the step after an episode, which costs the learner one step in a thousand."""

    def __init__(self, size: int, seed: int, stagger: bool) -> None:
        name = "playprobe:playprobe/Kitchen-v0"
        # Views, of which only what the learner keeps is copied.
        self.envs = gymnasium.make_vec(
            name,
            size,
            tracing=False,
            threads=1,
            max_episode_steps=2000,
            stagger=stagger,
            copy=False,
        )
        self.first_seed = seed * size
        self.totals = np.zeros(size)
        self.returns: list[float] = []
        self.no_news: list[dict] = [{} for _ in range(size)]
        super().__init__(size, self.envs.single_observation_space, self.envs.single_action_space)

    def reset(self) -> np.ndarray:
        return self.envs.reset(seed=self.first_seed)[0].copy()

    def step_async(self, actions: np.ndarray) -> None:
        self.actions = actions

    def step_wait(self) -> tuple:
        observations, rewards, terminated, truncated, _ = self.envs.step(self.actions)
        observations, over = observations.copy(), terminated | truncated
        self.totals += rewards
        infos = self.no_news.copy()
        for i in np.flatnonzero(over):
            infos[i] = {
                "terminal_observation": observations[i],
                "TimeLimit.truncated": truncated[i],
            }
            self.returns.append(self.totals[i])
            self.totals[i] = 0
        return observations, rewards.copy(), over, infos

    def get_attr(self, attr_name: str, indices: object = None) -> list:
        return [getattr(self.envs, attr_name)] * self.num_envs

    def env_is_wrapped(self, wrapper_class: type, indices: object = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        self.envs.close()

    set_attr = env_method = None


class Trunk(BaseFeaturesExtractor):
    """One trunk for both heads, as in ours. With `embed`, it also reads bytes as ours does."""

    def __init__(self, space: gymnasium.Space, hidden: list[int], embed: bool) -> None:
        super().__init__(space, hidden[-1])
        width = space.shape[0]
        self.places = torch.arange(width) * 256 if embed else None
        self.first = nn.Linear(width, hidden[0])
        self.rest = nn.Sequential(nn.LeakyReLU(0.05), nn.Linear(*hidden), nn.LeakyReLU(0.05))
        if embed:
            # Slots are dealt on first sight, so that the optimiser has no more rows than it needs.
            self.first = nn.EmbeddingBag(1024, hidden[0], mode="sum")
            self.slots, self.used = torch.zeros(width * 256, dtype=torch.long), 1
            nn.init.normal_(self.first.weight, std=0.1)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        if self.places is None:
            return self.rest(self.first(observations / 255))
        present = observations != 0
        codes = (observations.long() + self.places)[present]
        if not torch.is_grad_enabled():
            new = codes[self.slots[codes] == 0].unique()[: 1024 - self.used]
            self.slots[new] = torch.arange(self.used, self.used + len(new))
            self.used += len(new)
        counts = present.sum(1)
        return self.rest(self.first(self.slots[codes], counts.cumsum(0) - counts))


class Watch(BaseCallback):
    def __init__(self, kitchens: Kitchens, score: float, seconds: float) -> None:
        super().__init__()
        self.kitchens, self.score, self.seconds = kitchens, score, seconds
        self.rows: list[dict] = []
        self.start = time.perf_counter()

    def _note(self, **more: float) -> None:
        self.rows.append(
            {"steps": self.num_timesteps, "seconds": time.perf_counter() - self.start} | more
        )

    def _on_rollout_start(self) -> None:
        self._note(updated=1)

    def _on_step(self) -> bool:
        returns = self.kitchens.returns
        if len(returns) < min(64, self.kitchens.num_envs):  # About as many as a row of ours has.
            return True
        self.kitchens.returns = []
        self._note(**{"episode/return": float(np.mean(returns))})
        return np.mean(returns) < self.score and self.rows[-1]["seconds"] < self.seconds


def run(
    settings: dict | None,
    seed: int,
    threads: int,
    *,
    embed: bool = False,
    device: str = "cpu",
    rollouts: int = 0,
    horizon: int = 0,
    score: float = math.inf,
    seconds: float = math.inf,
) -> list[dict]:
    """Without settings, it has its own defaults, and eight instances."""
    torch.set_num_threads(threads)
    kitchens = Kitchens(settings["instances"] if settings else 8, seed, stagger=bool(settings))
    if settings:
        model = PPO(
            "MlpPolicy",
            VecNormalize(kitchens, norm_obs=False) if embed else kitchens,
            n_steps=settings["rollout"],
            batch_size=settings["minibatch"],
            n_epochs=settings["epochs"],
            learning_rate=lambda left: settings["learning_rate"] * max(left, 0.05),
            ent_coef=settings["entropy"],
            policy_kwargs={
                "features_extractor_class": Trunk,
                "features_extractor_kwargs": {"hidden": settings["hidden"], "embed": embed},
                "net_arch": [],
                "optimizer_kwargs": {"eps": 1e-5, "fused": True},
            },
            seed=seed,
            device=device,
        )
    else:
        model = PPO("MlpPolicy", kitchens, seed=seed, device="cpu")
    watch = Watch(kitchens, score, seconds)
    model.learn(horizon or rollouts * model.n_steps * kitchens.num_envs, watch)
    return watch.rows
