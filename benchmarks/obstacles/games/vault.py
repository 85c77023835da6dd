"""A burglar in a bank after hours. The vault has a keypad."""

VAULT_CODE = "740391"
EXITS = {
    "lobby": {"east": "office"},
    "office": {"west": "lobby", "down": "basement"},
    "basement": {"up": "office"},
}
FINDS = {"lobby": "umbrella", "office": "stapler", "basement": "mop"}


def goal():
    return "The vault door swings open."


class Keypad:
    def __init__(self, code):
        self.code = code
        self.display = ""

    def press(self, digit):
        if len(self.display) < len(self.code):
            self.display += digit

    def submit(self):
        entered, self.display = self.display, ""
        return entered == self.code


class Game:
    actions = ["east", "west", "up", "down", "search", "kick", "clear", "enter"] + [
        f"press {digit}" for digit in range(10)
    ]

    def reset(self, seed):
        self.room = "lobby"
        self.pockets = set()
        self.keypad = Keypad(VAULT_CODE)
        self.opened = False

    def step(self, action):
        if action in ("east", "west", "up", "down"):
            self.room = EXITS[self.room].get(action, self.room)
            return f"You are in the {self.room}."
        if action == "search":
            if FINDS[self.room] in self.pockets:
                return "Nothing else here."
            self.pockets.add(FINDS[self.room])
            return f"You take the {FINDS[self.room]}."
        if action == "kick":
            return "Ouch."
        if self.room != "basement":
            return "There is no keypad here."
        return self.use_keypad(action)

    def use_keypad(self, action):
        if action == "enter":
            if self.keypad.submit():
                self.opened = True
                return goal()
            return "A red light blinks."
        if action == "clear":
            self.keypad.display = ""
        else:
            self.keypad.press(action[-1])
        return "Beep."

    def facts(self):
        return {
            "room": self.room,
            "pockets": self.pockets,
            "display": self.keypad.display,
            "done": self.opened,
        }


def solution(seed):
    return ["east", "down", *(f"press {digit}" for digit in VAULT_CODE), "enter"]
