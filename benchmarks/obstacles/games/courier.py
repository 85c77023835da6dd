"""A spy has one week in a city under curfew, and one appointment to keep."""

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
WIDTH, HEIGHT = 16, 12
PLACES = {(1, 1): "lodgings", (4, 2): "cafe", (8, 7): "station", (14, 10): "boathouse"}
LODGINGS = (1, 1)
WALKS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
MORNING = 7 * 60
CURFEW = 23 * 60


def goal():
    return "The door opens a crack, and a hand takes the film."


class Clock:
    def __init__(self):
        self.day = 0
        self.minutes = MORNING

    @property
    def weekday(self):
        return DAYS[self.day % 7]

    def between(self, start, end):
        return start <= divmod(self.minutes, 60) < end

    def next_morning(self):
        self.day += 1
        self.minutes = MORNING


class Game:
    actions = [*WALKS, "wait", "read paper", "sleep", "knock", "read note", "order coffee"]

    def reset(self, seed):
        self.clock = Clock()
        self.pos = LODGINGS
        self.coffees = 0
        self.delivered = False

    def step(self, action):
        place, clock = PLACES.get(self.pos), self.clock
        text = None
        if action in WALKS:
            x, y = self.pos[0] + WALKS[action][0], self.pos[1] + WALKS[action][1]
            if 0 <= x < WIDTH and 0 <= y < HEIGHT:
                self.pos = (x, y)
        elif action == "sleep" and place == "lodgings":
            clock.next_morning()
            return f"You wake on {clock.weekday}."
        elif action == "knock":
            if place == "boathouse" and self.contact_is_in():
                self.delivered = True
                return goal()
            text = "No answer."
        elif action == "read note":
            text = "The boathouse, Thursday, 21:40. I will not wait."
        elif action == "order coffee" and place == "cafe":
            self.coffees += 1
        clock.minutes += 60 if action == "read paper" else 10
        if clock.minutes >= CURFEW:
            self.pos = LODGINGS
            clock.next_morning()
            return "A patrol marches you back to your lodgings."
        return text

    def contact_is_in(self):
        return self.clock.weekday == "Thursday" and self.clock.between((21, 40), (21, 50))

    def facts(self):
        return {
            "pos": self.pos,
            "place": PLACES.get(self.pos, "street"),
            "day": self.clock.weekday,
            "hour": self.clock.minutes // 60,
            "coffees": self.coffees,
            "done": self.delivered or self.clock.day >= len(DAYS),
        }


def solution(seed):
    walk = ["east"] * 13 + ["south"] * 9
    hours, minutes = divmod(21 * 60 + 40 - MORNING - 10 * len(walk), 60)
    return ["sleep"] * 3 + walk + ["read paper"] * hours + ["wait"] * (minutes // 10) + ["knock"]
