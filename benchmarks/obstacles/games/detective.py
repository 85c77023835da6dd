"""A detective finds a witness's number, new in each case, and rings it from a phone box."""

import random

STREETS = {
    "office": ["street"],
    "street": ["office", "bar", "hotel", "phone box"],
    "bar": ["street"],
    "hotel": ["street", "room 12"],
    "room 12": ["hotel"],
    "phone box": ["street"],
}
GOSSIP = {"bar": "Try room 12 at the hotel.", "hotel": "She left at 6, in a hurry."}
DIALS = [f"dial {digit}" for digit in range(10)]


def goal():
    return "'I saw everything,' she whispers."


class Game:
    actions = [f"go {place}" for place in STREETS] + ["search", "ask", "smoke", "hang up"] + DIALS

    def reset(self, seed):
        self.number = str(random.Random(seed).randrange(2_000_000, 10_000_000))
        self.place = "office"
        self.dialled = ""
        self.has_matchbook = False
        self.cigarettes = 5
        self.solved = False

    def legal_actions(self):
        legal = [f"go {place}" for place in STREETS[self.place]] + ["search", "ask", "smoke"]
        if self.place == "phone box":
            legal += ["hang up", *DIALS]
        return legal

    def step(self, action):
        if action.startswith("go "):
            self.place, self.dialled = action[3:], ""
        elif action == "search":
            if self.place != "room 12":
                return "Only dust."
            self.has_matchbook = True
            return f"A matchbook. Inside it says: Vera, {self.number[:3]}-{self.number[3:]}."
        elif action == "ask":
            return GOSSIP.get(self.place, "Nobody is about.")
        elif action == "smoke":
            self.cigarettes = max(0, self.cigarettes - 1)
        elif action == "hang up":
            self.dialled = ""
        else:
            self.dialled += action[-1]
            if len(self.dialled) == 7:
                return self.connect()
        return None

    def connect(self):
        number, self.dialled = self.dialled, ""
        if number != self.number:
            return "Wrong number."
        self.solved = True
        return goal()

    def facts(self):
        return {
            "place": self.place,
            "digits_dialled": len(self.dialled),
            "matchbook": self.has_matchbook,
            "cigarettes": self.cigarettes,
            "done": self.solved,
        }


def solution(seed):
    game = Game()
    game.reset(seed)
    return ["go street", "go phone box", *(f"dial {digit}" for digit in game.number)]
