"""A hedge maze, grown anew for each seed, with a fountain at its deepest point."""

import random

SIZE = 22
WAYS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}


def goal():
    return "You step out beside the fountain."


def grow_maze(rng):
    """Returns the open neighbours of each cell, and the deepest cell."""
    paths, trail = {(0, 0): []}, [(0, 0)]
    deepest, depth = (0, 0), 0
    while trail:
        x, y = here = trail[-1]
        fresh = [
            (x + dx, y + dy)
            for dx, dy in WAYS.values()
            if 0 <= x + dx < SIZE and 0 <= y + dy < SIZE and (x + dx, y + dy) not in paths
        ]
        if not fresh:
            trail.pop()
            continue
        there = rng.choice(fresh)
        paths[here].append(there)
        paths[there] = [here]
        trail.append(there)
        if len(trail) > depth:
            deepest, depth = there, len(trail)
    return paths, deepest


class Game:
    actions = [*WAYS, "listen", "drop pebble"]

    def reset(self, seed):
        self.paths, self.fountain = grow_maze(random.Random(seed))
        self.pos = (0, 0)
        self.pebbles = 3
        self.marked = set()

    def step(self, action):
        x, y = self.pos
        if action == "listen":
            near = abs(x - self.fountain[0]) + abs(y - self.fountain[1]) < 5
            return "Water is splashing." if near else "Only birds."
        if action == "drop pebble":
            if self.pebbles:
                self.pebbles -= 1
                self.marked.add(self.pos)
            return None
        dx, dy = WAYS[action]
        if (x + dx, y + dy) not in self.paths[self.pos]:
            return "A hedge is in the way."
        self.pos = (x + dx, y + dy)
        if self.pos == self.fountain:
            return goal()
        return "One of your pebbles lies here." if self.pos in self.marked else None

    def facts(self):
        x, y = self.pos
        return {"x": x, "y": y, "pebbles": self.pebbles, "done": self.pos == self.fountain}


def solution(seed):
    paths, cell = grow_maze(random.Random(seed))
    names, plan = {way: name for name, way in WAYS.items()}, []
    while cell != (0, 0):
        parent = paths[cell][0]
        plan.append(names[cell[0] - parent[0], cell[1] - parent[1]])
        cell = parent
    return plan[::-1]
