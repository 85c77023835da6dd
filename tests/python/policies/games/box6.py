"""Six continuous axes, as a MuJoCo walker has. Reward is minus the squared distance of the action
from a target that is observed. The best return is 0, and doing nothing earns about -40."""

import gymnasium as gym
import numpy as np


class Game(gym.Env):
    action_space = observation_space = gym.spaces.Box(-1, 1, (6,), np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.t, self.target = 0, self.np_random.uniform(-1, 1, 6).astype(np.float32)
        return self.target, {}

    def step(self, action):
        reward = -float(((action - self.target) ** 2).sum())
        self.t, self.target = self.t + 1, self.np_random.uniform(-1, 1, 6).astype(np.float32)
        return self.target, reward, self.t == 20, False, {}
