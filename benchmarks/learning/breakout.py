"""MinAtar's Breakout, with its three useful actions."""

from functools import partial

from minatar.gym import BaseEnv

Game = partial(BaseEnv, "breakout", use_minimal_action_set=True)
