"""A lock of 6 pins. Which of 4 moves sets the next pin is random, and is in no fact or text.
It shows only in which tell_* function the last step ran. A wrong move ends the episode.
Without the call stack the best policy opens it once in 4**6; with it, always."""

import random

PINS = 6
MOVES = ["push", "pull", "lift", "twist"]


def tell_push():
    return "push"


def tell_pull():
    return "pull"


def tell_lift():
    return "lift"


def tell_twist():
    return "twist"


def pin_2():
    pass


def pin_4():
    pass


def goal():
    pass


class Game:
    actions = ["listen", *MOVES]

    def reset(self, seed):
        self.rng, self.pins, self.wanted, self.jammed = random.Random(seed), 0, None, False

    def step(self, action):
        if action != "listen":
            if action != self.wanted:
                self.jammed = True
                return
            self.pins += 1
            if self.pins in (2, 4, PINS):
                {2: pin_2, 4: pin_4, PINS: goal}[self.pins]()
        self.wanted = self.rng.choice([tell_push, tell_pull, tell_lift, tell_twist])()

    def facts(self):
        return {
            "pins": self.pins,
            "started": self.wanted is not None,
            "done": self.jammed or self.pins == PINS,
        }


def solution(seed):
    rng = random.Random(seed)
    return ["listen"] + [rng.choice(MOVES) for _ in range(PINS)]
