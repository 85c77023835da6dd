"""Cue, then choose: the cue shows for the first step only. Chance earns 0, memory earns 1."""

import random

SHOWN = 1  # Set to 99 for the control, in which the cue stays.


class Game:
    actions = ["left", "right"]

    def reset(self, seed):
        self.cue, self.t, self.reward = random.Random(seed).choice(self.actions), 0, 0

    def step(self, action):
        self.t += 1
        if self.t == 4:
            self.reward = 1 if action == self.cue else -1

    def facts(self):
        return {
            "cue": self.cue if self.t < SHOWN else "",
            "t": self.t,
            "reward": self.reward,
            "done": self.t == 4,
        }
