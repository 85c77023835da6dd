"""Stable-Baselines3's PPO on one case, and sb3-contrib's recurrent PPO where memory is needed."""

import time
from collections.abc import Callable
from statistics import fmean
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from .cases import CASES

# "zoo" is RL Baselines3 Zoo's for that game, or for MinAtar its settings for Atari. "wide" makes
# fewer and larger updates, as ours does, which on a CPU is several times faster.
_ZOO_MINIGRID = {"n_envs": 8, "n_steps": 128, "batch_size": 64, "learning_rate": 2.5e-4}
_ZOO_PENDULUM = {"n_envs": 4, "n_steps": 1024, "gamma": 0.9, "learning_rate": 1e-3}
_ZOO_ATARI = {"n_envs": 8, "n_steps": 128, "batch_size": 256, "n_epochs": 4, "clip_range": 0.1}
_WIDE = {"n_envs": 16, "n_steps": 64, "batch_size": 256, "n_epochs": 4, "learning_rate": 1e-3}
SETTINGS: dict[str, dict[str, dict[str, Any]]] = {
    "doorkey": {"zoo": _ZOO_MINIGRID, "wide": _WIDE | {"ent_coef": 0.01}},
    "memory": {"zoo": _ZOO_MINIGRID, "wide": _WIDE | {"ent_coef": 0.01}},
    "pendulum": {
        "zoo": _ZOO_PENDULUM | {"use_sde": True, "sde_sample_freq": 4},
        "wide": _WIDE | {"gamma": 0.9, "n_epochs": 10, "learning_rate": 2e-3},
    },
    "breakout": {
        "zoo": _ZOO_ATARI | {"learning_rate": 2.5e-4, "ent_coef": 0.01},
        "wide": _WIDE | {"ent_coef": 0.01},
    },
}


def _maker(name: str) -> Callable[[], gymnasium.Env]:
    """Grids are given flat and one-hot, as ours reads them."""

    def flat(env: gymnasium.Env, size: int, read: Callable[[Any], Any]) -> gymnasium.Env:
        space = gymnasium.spaces.Box(0, 1, (size,), np.float32)
        return gymnasium.wrappers.TransformObservation(env, read, space)

    if name == "breakout":
        from .breakout import Game

        return lambda: flat(Game(), 400, lambda grid: grid.ravel().astype(np.float32))
    own_id = str(CASES[name].game).removeprefix("gym:")
    if name == "pendulum":
        return lambda: gymnasium.make(own_id)
    codes, starts = np.eye(20, dtype=np.float32), np.array([0, 11, 17])
    return lambda: flat(
        gymnasium.make(own_id), 980, lambda seen: codes[seen["image"] + starts].sum(2).ravel()
    )


def run(name: str, setup: str, seed: int, seconds: float, episodes: int) -> dict[str, Any]:
    """Until the last `episodes` of training have the case's score, or the time is up."""
    torch.set_num_threads(1)
    settings = dict(SETTINGS[name][setup])
    envs = VecNormalize(
        make_vec_env(_maker(name), settings.pop("n_envs"), seed),
        norm_obs=False,
        norm_reward=(name, setup) != ("pendulum", "zoo"),
        gamma=settings.get("gamma", 0.99),
    )
    network: dict[str, Any] = {"optimizer_kwargs": {"eps": 1e-5, "fused": True}}
    learner, policy = PPO, "MlpPolicy"
    if name == "memory":
        learner, policy = RecurrentPPO, "MlpLstmPolicy"
        network |= {"lstm_hidden_size": 64, "shared_lstm": True, "enable_critic_lstm": False}
    model = learner(policy, envs, seed=seed, device="cpu", policy_kwargs=network, **settings)
    returns: list[float] = []
    result: dict[str, Any] = {"reached_after": None}
    start = time.perf_counter()

    def goes_on(now: dict[str, Any], _: object) -> bool:
        ended = [info["episode"]["r"] for info in now["infos"] if "episode" in info]
        returns.extend(ended)
        spent = time.perf_counter() - start
        if ended and len(returns) >= episodes and fmean(returns[-episodes:]) >= CASES[name].score:
            result["reached_after"] = spent
        return result["reached_after"] is None and spent < seconds

    model.learn(10**9, goes_on)
    last = fmean(returns[-episodes:]) if returns else None
    return result | {"steps": model.num_timesteps, "score": last, "allowed": seconds}
