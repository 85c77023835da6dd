"""Nim for two, from heaps that player 0 must lose against good play. Reward is player 0's."""

import random


class Game:
    actions = ["take 1", "take 2", "take 3"]

    def reset(self, seed):
        self.heap, self.player, self.reward = random.Random(seed).choice([8, 12, 16]), 0, 0

    def step(self, action):
        self.heap = max(0, self.heap - int(action[-1]))
        if self.heap == 0:
            self.reward = 1 if self.player == 0 else -1
        self.player ^= 1

    def facts(self):
        return {
            "heap": self.heap,
            "player": self.player,
            "reward": self.reward,
            "done": self.heap == 0,
        }

    def returns(self):
        return [self.reward, -self.reward]
