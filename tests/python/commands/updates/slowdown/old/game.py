class Game:
    """Play is the same in both versions. In the second, `scout` is thousands of times slower."""

    actions = ["walk", "scout", "camp"]

    def reset(self, seed):
        self.place, self.seen, self.camps = seed % 5, 0, 0

    def survey(self):
        return min(sum(range(20)), 3)

    def step(self, action):
        if action == "walk":
            self.place = (self.place + 1) % 9
        elif action == "scout":
            self.seen = min(self.seen + self.survey(), 30)
        else:
            self.camps += 1

    def facts(self):
        return {
            "place": self.place,
            "seen": self.seen,
            "camps": self.camps,
            "done": self.camps >= 5,
        }
