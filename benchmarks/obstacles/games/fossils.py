"""The bones of one skeleton are scattered over a quarry. The curator wants them all."""

import random

SIDE = 16
TENT = (8, 8)
SKELETON = ("skull", "jaw", "neck", "spine", "ribs", "hip", "arm", "leg", "claw", "tail")
JUNK = ("bottle", "horseshoe", "boot", "tin", "button", "spoon")
HEADINGS = {"n": (0, -1), "s": (0, 1), "e": (1, 0), "w": (-1, 0)}


def goal():
    return "The skeleton stands complete."


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


class Game:
    actions = [*HEADINGS, "pick up", "look around", "show curator", "drink water"]

    def reset(self, seed):
        squares = [(x, y) for x in range(SIDE) for y in range(SIDE) if (x, y) != TENT]
        things = SKELETON + JUNK
        spots = random.Random(seed).sample(squares, len(things))
        self.ground = dict(zip(spots, things, strict=True))
        self.x, self.y = TENT
        self.crate = set()
        self.complete = False

    def step(self, action):
        here = (self.x, self.y)
        if action in HEADINGS:
            dx, dy = HEADINGS[action]
            self.x = min(max(self.x + dx, 0), SIDE - 1)
            self.y = min(max(self.y + dy, 0), SIDE - 1)
            if (self.x, self.y) in self.ground:
                return "Something sticks out of the rubble."
        elif action == "pick up" and here in self.ground:
            thing = self.ground.pop(here)
            self.crate.add(thing)
            return f"You pack the {thing}."
        elif action == "look around":
            return [f"A glint at {spot}." for spot in self.ground if distance(spot, here) <= 3]
        elif action == "show curator" and here == TENT:
            missing = [bone for bone in SKELETON if bone not in self.crate]
            if missing:
                return f"'We still need the {missing[0]}.'"
            self.complete = True
            return goal()
        return None

    def facts(self):
        return {"x": self.x, "y": self.y, "crate": self.crate, "done": self.complete}


def solution(seed):
    """The shortest round trip, from the best way to each set of bones."""
    game = Game()
    game.reset(seed)
    bones = [spot for spot, thing in game.ground.items() if thing in SKELETON]
    best = {(0, TENT): (0, (TENT,))}
    for _ in bones:
        shorter, best = best, {}
        for (taken, last), (length, tour) in shorter.items():
            for number, spot in enumerate(bones):
                if not taken >> number & 1:
                    key, total = (taken | 1 << number, spot), length + distance(last, spot)
                    if key not in best or total < best[key][0]:
                        best[key] = (total, (*tour, spot))
    _, tour = min(best.values(), key=lambda each: each[0] + distance(each[1][-1], TENT))
    plan = []
    for (x, y), (to_x, to_y) in zip(tour, (*tour[1:], TENT), strict=True):
        plan += ["e"] * (to_x - x) + ["w"] * (x - to_x) + ["s"] * (to_y - y) + ["n"] * (y - to_y)
        plan.append("pick up")
    return [*plan[:-1], "show curator"]
