"""A parser adventure. A door in the wizard's tower opens to a spoken word."""

ROOMS = {
    "garden": ("Nettles grow round a tower to the north.", {"north": "hall"}),
    "hall": ("A cold hall, with a stair going up.", {"south": "garden", "up": "study"}),
    "study": ("A mirror hangs here. The stair goes on.", {"down": "hall", "up": "landing"}),
    "landing": ("A door with a brass ear, and no handle.", {"down": "study"}),
}
DIRECTIONS = ("north", "south", "up", "down")
MAGIC_WORD = "velmorath"


def goal():
    return "The ear twitches, and the door melts away."


class Game:
    free_text = True
    actions = [
        *(f"go {way}" for way in DIRECTIONS),
        "look",
        "inventory",
        "take candle",
        "take trowel",
        "drop candle",
        "drop trowel",
        "examine mirror",
        "examine door",
        "say hello",
        "knock",
    ]

    def reset(self, seed):
        self.room = "garden"
        self.things = {"trowel": "garden", "candle": "hall"}
        self.won = False
        return ROOMS[self.room][0]

    def step(self, action):
        verb, _, noun = action.strip().lower().partition(" ")
        if verb == "go":
            return self.go(noun)
        if verb in ("say", "shout", "whisper"):
            return self.say(noun)
        if verb == "examine":
            return self.examine(noun)
        if verb == "take":
            return self.move_thing(noun, self.room, "player")
        if verb == "drop":
            return self.move_thing(noun, "player", self.room)
        if verb == "look":
            return ROOMS[self.room][0]
        if verb == "inventory":
            return "You carry: " + (", ".join(self.carried()) or "nothing")
        if verb == "knock":
            return "Nobody comes."
        return "I don't understand that."

    def go(self, way):
        exits = ROOMS[self.room][1]
        if way not in exits:
            return "You can't go that way."
        self.room = exits[way]
        return ROOMS[self.room][0]

    def say(self, word):
        if self.room != "landing":
            return "Your voice echoes."
        if word == MAGIC_WORD:
            self.won = True
            return goal()
        return "The brass ear is not impressed."

    def examine(self, noun):
        if noun == "mirror" and self.room == "study":
            return f"Scratched on the glass is: {MAGIC_WORD[::-1].upper()}"
        if noun == "door" and self.room == "landing":
            return "It seems to be waiting for you to say something."
        return "You see nothing special."

    def move_thing(self, thing, source, target):
        if self.things.get(thing) != source:
            return "You can't do that."
        self.things[thing] = target
        return "Done."

    def carried(self):
        return [thing for thing, place in self.things.items() if place == "player"]

    def facts(self):
        return {"room": self.room, "carried": set(self.carried()), "done": self.won}


def solution(seed):
    return ["go north", "go up", "go up", f"say {MAGIC_WORD}"]
