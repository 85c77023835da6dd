"""PufferLib's trainer on one case, with its default network, and its LSTM if memory is needed."""

import configparser
import contextlib
import io
import sys
import tempfile
from ast import literal_eval
from importlib.resources import files
from types import ModuleType
from typing import Any

import gymnasium
import torch

from .race import Race

# Its default.ini, whose Muon and learning rate are kept, is for thousands of instances on a GPU.
# These are the sizes of its settings for Minigrid, and smaller ones that update more often.
SETTINGS: dict[str, dict[str, Any]] = {
    "wide": {"instances": 96, "bptt_horizon": 64, "minibatch_size": 768, "update_epochs": 4},
    "narrow": {"instances": 32, "bptt_horizon": 32, "minibatch_size": 256, "update_epochs": 2},
}
_BY_GAME: dict[str, dict[str, Any]] = {
    "doorkey": {"gamma": 0.95, "gae_lambda": 0.95, "ent_coef": 0.025},
    "memory": {"gamma": 0.95, "gae_lambda": 0.95, "ent_coef": 0.025, "use_rnn": True},
    "pendulum": {"gamma": 0.9},
    "breakout": {"gamma": 0.99, "ent_coef": 0.01},
}


def _defaults() -> dict[str, Any]:
    file = configparser.ConfigParser()
    file.read_string(files("pufferlib").joinpath("config/default.ini").read_text())
    values: dict[str, Any] = dict(file["train"])
    for key, text in values.items():
        with contextlib.suppress(ValueError, SyntaxError):
            values[key] = literal_eval(text)
    return values


def run(race: Race, setup: str, seed: int) -> int:
    """Returns the steps played."""
    # It writes to the working folder as it is imported, and draws a dashboard as it trains.
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        return _train(race, SETTINGS[setup] | _BY_GAME[race.name], seed)


def _train(race: Race, settings: dict[str, Any], seed: int) -> int:
    # Its sweeps are not used, and need a Pyro that does not load beside the present torch.
    sys.modules["pufferlib.sweep"] = ModuleType("sweep")
    from pufferlib import emulation, models, pufferl, vector

    def make(buf: Any = None, seed: int = 0) -> Any:
        env = race.game()
        if race.name == "pendulum":  # The trainer cuts rewards off at 1, and these go to -16.
            env = gymnasium.wrappers.TransformReward(env, lambda reward: float(reward) / 16.3)
        return emulation.GymnasiumPufferEnv(env=env, buf=buf)

    torch.set_num_threads(1)
    torch.manual_seed(seed)
    ours = {"env": race.name, "device": "cpu", "use_rnn": False, "seed": 1000 * seed}
    config = _defaults() | ours | {"anneal_lr": False, "total_timesteps": 10**9} | settings
    envs = vector.make(make, backend="Serial", num_envs=config.pop("instances"))
    policy = models.Default(envs.driver_env)
    if config["use_rnn"]:
        policy = models.LSTMWrapper(envs.driver_env, policy)
    trainer = pufferl.PuffeRL(config, envs, policy)
    trainer.print_dashboard = lambda: None
    race.start()
    try:
        while race.goes_on():
            # The rate fades by the clock, as its own would over a run of that length.
            rate = config["learning_rate"] * (1 - race.spent() / race.seconds)
            trainer.optimizer.param_groups[0]["lr"] = max(rate, 0)
            trainer.evaluate()
            trainer.train()
    except ValueError as error:  # Its weights can become NaN, which ends its run.
        print(str(error).splitlines()[0], file=sys.stderr)
    finally:
        trainer.utilization.stop()
    return int(trainer.global_step)
