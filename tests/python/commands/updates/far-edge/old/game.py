import random

SIZE = 64
MOVES = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}


class Game:
    actions = [*MOVES, "pick", "wait", "whistle", "jump", "sit", "wave", "look", "listen"]

    def reset(self, seed):
        dice = random.Random(seed)
        self.map = [dice.choices("g#b", [66, 28, 6], k=SIZE) for _ in range(SIZE)]
        self.x, self.y, self.face, self.bag = SIZE // 2, SIZE // 2, (0, 1), 0

    def tile(self, x, y):
        if not 0 <= x < SIZE or not 0 <= y < SIZE:  # Off the map.
            return "#"
        return self.map[y][x]

    def step(self, action):
        self.face = MOVES.get(action, self.face)
        x, y = self.x + self.face[0], self.y + self.face[1]
        if action in MOVES and 0 <= x < SIZE and 0 <= y < SIZE and self.tile(x, y) == "g":
            self.x, self.y = x, y
        elif action == "pick" and self.tile(x, y) == "b":
            self.map[y][x], self.bag = "g", self.bag + 1

    def facts(self):
        return {"x": self.x, "y": self.y, "berries": self.bag}
