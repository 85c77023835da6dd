"""Stable-Baselines3's PPO on one case, and sb3-contrib's recurrent PPO where memory is needed."""

from typing import Any

import torch
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

from .race import Race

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


def run(race: Race, setup: str, seed: int) -> int:
    """Returns the steps played."""
    torch.set_num_threads(1)
    settings = dict(SETTINGS[race.name][setup])
    envs = VecNormalize(
        make_vec_env(race.game, settings.pop("n_envs"), seed),
        norm_obs=False,
        norm_reward=(race.name, setup) != ("pendulum", "zoo"),
        gamma=settings.get("gamma", 0.99),
    )
    network: dict[str, Any] = {"optimizer_kwargs": {"eps": 1e-5, "fused": True}}
    learner, policy = PPO, "MlpPolicy"
    if race.name == "memory":
        learner, policy = RecurrentPPO, "MlpLstmPolicy"
        network |= {"lstm_hidden_size": 64, "shared_lstm": True, "enable_critic_lstm": False}
    model = learner(policy, envs, seed=seed, device="cpu", policy_kwargs=network, **settings)
    race.start()
    model.learn(10**9, lambda *_: race.goes_on())
    return int(model.num_timesteps)
