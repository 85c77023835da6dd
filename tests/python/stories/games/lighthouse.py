"""A plain text game. Unless it is run with `mended`, it has a crash, a dead end and a leak."""

import sys

MENDED = "mended" in sys.argv
ROOMS = {
    "quay": ("A windy quay with a plaque and a gull.", {"north": "porch", "west": "shed"}),
    "porch": ("A narrow porch.", {"south": "quay", "up": "gallery", "down": "well"}),
    "shed": ("A tarred shed. You see a grindstone.", {"east": "quay"}),
    "gallery": ("A high gallery with a beacon.", {"down": "porch"}),
    "well": ("The ladder snaps under you.", {"up": "porch"} if MENDED else {}),
}
here, lying, edges = "quay", {"knife": "porch", "match": "shed"}, ["blunt"]


def look():
    things = [f"You see a {thing}." for thing, room in lying.items() if room == here]
    return " ".join([ROOMS[here][0], *things])


def answer(verb, noun):
    global here
    held = lying.get(noun) == "pocket"
    if noun in ROOMS[here][1] and verb in ("go", noun):
        here, verb = ROOMS[here][1][noun], "look"
    if verb == "look":
        return look()
    if verb == "take" and lying.get(noun) == here:
        lying[noun] = "pocket"
        return "You have it."
    if (verb, noun, here) == ("sharpen", "knife", "shed") and held:
        edges[:] = ["keen"] * MENDED
        return "Sparks fly."
    if (verb, noun) == ("examine", "knife") and held:
        return f"It is {edges[0]}."
    if (verb, noun, here) == ("examine", "plaque", "quay"):
        return f"It honours {'the keeper' if MENDED else '{keeper}'}."
    if (verb, noun, here) == ("examine", "gull", "quay") and MENDED:
        return "It glares."
    if (verb, noun, here, lying["match"]) == ("light", "beacon", "gallery", "pocket"):
        print("The ships are safe.")
        sys.exit()
    return "That gets you nowhere."


print(f"Verbs: go, look, take, examine, sharpen, light.\n{look()}")
while True:
    words = input("> ").lower().split() or [""]
    print(answer(words[0], words[-1]))
