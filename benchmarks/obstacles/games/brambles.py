"""Clear a field of brambles that grow back every hour."""

FULL_FIELD = 400
KEEN = 8
FRESH = 10


def goal():
    return "The last root comes out. The field is clear."


class Game:
    actions = [
        "scythe",
        "pull",
        "sharpen",
        "rest",
        "pick berries",
        "eat berries",
        "curse",
        "survey",
    ]

    def reset(self, seed):
        self.brambles = FULL_FIELD
        self.edge = KEEN
        self.stamina = FRESH
        self.berries = 0

    def step(self, action):
        text = getattr(self, "do_" + action.replace(" ", "_"))()
        if self.brambles <= 0:
            self.brambles = 0
            return goal()
        self.regrow()
        return text

    def regrow(self):
        self.brambles = min(FULL_FIELD, self.brambles + 2 + self.brambles // 150)

    def do_scythe(self):
        if self.stamina < 1:
            return "Your arms hang."
        self.stamina -= 1
        self.brambles -= 2 + self.edge
        self.edge = max(0, self.edge - 1)

    def do_pull(self):
        if self.stamina < 3:
            return "Your back refuses."
        self.stamina -= 3
        self.brambles -= 6

    def do_sharpen(self):
        self.edge = KEEN

    def do_rest(self):
        self.stamina = min(FRESH, self.stamina + 6)

    def do_pick_berries(self):
        self.berries = min(5, self.berries + 1)

    def do_eat_berries(self):
        if not self.berries:
            return "You have none."
        self.berries -= 1
        self.stamina = min(FRESH, self.stamina + 2)

    def do_curse(self):
        return "The brambles take no notice."

    def do_survey(self):
        return f"{100 * self.brambles // FULL_FIELD}% of the field is overgrown."

    def facts(self):
        return {
            "brambles": self.brambles,
            "edge": self.edge,
            "stamina": self.stamina,
            "berries": self.berries,
            "done": self.brambles == 0,
        }


def solution(seed):
    game = Game()
    game.reset(seed)
    layer, fewest = {(KEEN, FRESH): (FULL_FIELD, [])}, {}
    while layer:
        before, layer = layer, {}
        for tools, (brambles, plan) in before.items():
            for action in ("scythe", "pull", "sharpen", "rest"):
                (game.edge, game.stamina), game.brambles = tools, brambles
                game.step(action)
                if game.brambles == 0:
                    return [*plan, action]
                after = (game.edge, game.stamina)
                if game.brambles < fewest.get(after, FULL_FIELD + 1):
                    fewest[after] = game.brambles
                    layer[after] = (game.brambles, [*plan, action])
