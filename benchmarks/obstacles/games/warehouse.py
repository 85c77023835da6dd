"""Push three crates onto their marks."""

LEVEL = [
    "#########",
    "#   #   #",
    "# $   $ #",
    "## ## # #",
    "#  $  #.#",
    "# @#  ..#",
    "#########",
]
STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def cells(symbol):
    return frozenset(
        (x, y) for y, line in enumerate(LEVEL) for x, char in enumerate(line) if char == symbol
    )


WALLS, MARKS, CRATES = cells("#"), cells("."), cells("$")
(START,) = cells("@")


def goal():
    return "The foreman nods. Shift over."


def moved(porter, crates, direction):
    dx, dy = STEPS[direction]
    ahead = (porter[0] + dx, porter[1] + dy)
    if ahead in WALLS:
        return None
    if ahead not in crates:
        return ahead, crates
    beyond = (ahead[0] + dx, ahead[1] + dy)
    if beyond in WALLS or beyond in crates:
        return None
    return ahead, crates - {ahead} | {beyond}


class Game:
    actions = [*STEPS, "undo", "restart", "whistle"]

    def reset(self, seed):
        self.restart()

    def restart(self):
        self.porter, self.crates = START, CRATES
        self.previous = None

    def step(self, action):
        if action == "restart":
            self.restart()
        elif action == "undo":
            if self.previous:
                (self.porter, self.crates), self.previous = self.previous, None
        elif action == "whistle":
            return "The foreman frowns."
        elif after := moved(self.porter, self.crates, action):
            self.previous = (self.porter, self.crates)
            self.porter, self.crates = after
            if self.crates == MARKS:
                return goal()
        return None

    def facts(self):
        return {
            "porter": self.porter,
            "crates": sorted(self.crates),
            "placed": len(self.crates & MARKS),
            "done": self.crates == MARKS,
        }


def solution(seed):
    corners = {
        (x, y)
        for x, y in cells(" ") | {START}
        if {(x - 1, y), (x + 1, y)} & WALLS and {(x, y - 1), (x, y + 1)} & WALLS
    }
    queue = [(START, CRATES)]
    plans = {queue[0]: ()}
    for state in queue:
        if state[1] == MARKS:
            return list(plans[state])
        for action in STEPS:
            after = moved(*state, action)
            if after and after not in plans and not after[1] & corners:
                plans[after] = (*plans[state], action)
                queue.append(after)
