"""A keep of locked doors. Each key lies behind the door before it."""

MAP = """\
#############################
#.....#.......#......#......#
#..g..#...*...#..y...#...*..#
#.....R.......#......B......#
#.....#.......#......#......#
#######...@...########......#
#.....#.......G.............#
#..w..#.......#......#......#
#.....#.......#..*...#####.##
###Y#######.###......#......#
#.......#.....########......#
#...*...#.....#......W....b.#
#.............#..>...#......#
#.......#...r.#......#......#
#############################""".splitlines()
COLOURS = {"r": "red", "g": "green", "b": "blue", "y": "yellow", "w": "white"}
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
START = next((row, line.index("@")) for row, line in enumerate(MAP) if "@" in line)


def goal():
    return "You climb the stair to the throne room."


class Game:
    actions = [*MOVES, "search", "shout"]

    def reset(self, seed):
        self.tiles = [list(line) for line in MAP]
        self.row, self.column = START
        self.keys = set()
        self.opened = set()
        self.gems = 0
        self.escaped = False

    def step(self, action):
        if action not in MOVES:
            return "Cobwebs." if action == "search" else "Nobody answers."
        down, across = MOVES[action]
        row, column = self.row + down, self.column + across
        tile = self.tiles[row][column]
        if tile == "#":
            return None
        if tile.isupper() and not self.unlock(COLOURS[tile.lower()]):
            return f"The {COLOURS[tile.lower()]} door is locked."
        self.row, self.column = row, column
        self.tiles[row][column] = "."
        return self.step_on(tile)

    def unlock(self, colour):
        if colour not in self.keys:
            return False
        self.keys.remove(colour)
        self.opened.add(colour)
        return True

    def step_on(self, tile):
        if tile in COLOURS:
            self.keys.add(COLOURS[tile])
            return f"You pick up the {COLOURS[tile]} key."
        if tile == "*":
            self.gems += 1
            return "A gem!"
        if tile == ">":
            self.escaped = True
            return goal()
        return None

    def facts(self):
        return {
            "pos": (self.row, self.column),
            "keys": self.keys,
            "opened": self.opened,
            "gems": self.gems,
            "done": self.escaped,
        }


def solution(seed):
    queue = [(*START, frozenset())]
    plans = {queue[0]: []}
    for state in queue:
        for action, (down, across) in MOVES.items():
            row, column, keys = state[0] + down, state[1] + across, state[2]
            tile = MAP[row][column]
            if tile == ">":
                return [*plans[state], action]
            if tile == "#" or (tile.isupper() and tile.lower() not in keys):
                continue
            after = (row, column, keys | {tile} if tile in COLOURS else keys)
            if after not in plans:
                plans[after] = [*plans[state], action]
                queue.append(after)
