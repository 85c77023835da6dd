"""A grocer's apprentice must weigh out an order of rice to the gram."""

import random

MEASURES = {"add scoop": 120, "add cup": 45, "add spoon": 7, "take pinch": -2}
PAN_HOLDS = 3000


def goal():
    return "'To the gram!' You are made a partner."


class Scale:
    def __init__(self):
        self.grams = 0

    def change(self, grams):
        self.grams = max(0, self.grams + grams)
        if self.grams > PAN_HOLDS:
            self.empty()
            return "The pan tips over."
        return f"The needle shows {self.grams} g."

    def empty(self):
        grams, self.grams = self.grams, 0
        return grams


class Game:
    actions = [*MEASURES, "empty pan", "hand over", "chat", "sweep", "feed cat"]

    def reset(self, seed):
        self.order = random.Random(seed).randrange(1800, 2500)
        self.scale = Scale()
        self.complaints = 0
        self.cat_fed = False
        self.partner = False
        return f"'{self.order} grams of rice, please.'"

    def step(self, action):
        match action:
            case "empty pan":
                self.scale.empty()
            case "hand over":
                return self.serve(self.scale.empty())
            case "chat":
                return "'Dreadful weather.'"
            case "sweep":
                return "The floor is a little cleaner."
            case "feed cat":
                self.cat_fed = True
            case _:
                return self.scale.change(MEASURES[action])

    def serve(self, grams):
        error = grams - self.order
        if error:
            self.complaints += 1
            return "'That is too much.'" if error > 0 else "'That is short weight!'"
        self.partner = True
        return goal()

    def facts(self):
        return {
            "order": self.order,
            "grams": self.scale.grams,
            "complaints": self.complaints,
            "cat_fed": self.cat_fed,
            "done": self.partner or self.complaints >= 5,
        }


def solution(seed):
    game = Game()
    game.reset(seed)
    plans, queue = {0: []}, [0]
    for grams in queue:
        if grams == game.order:
            return [*plans[grams], "hand over"]
        for action, change in MEASURES.items():
            if 0 <= grams + change <= PAN_HOLDS and grams + change not in plans:
                plans[grams + change] = [*plans[grams], action]
                queue.append(grams + change)
