"""Things that a description names, and that the game treats as it treats nonsense."""

from collections.abc import Iterator
from typing import NamedTuple

from playprobe.playtesting.commands.english import EXAMINE, TAKING, things_in
from playprobe.playtesting.commands.player import CommandPlayer

_VERBS = (EXAMINE, TAKING[0])  # A thing of any kind has an answer to one of these.


class UnknownThing(NamedTuple):
    thing: str
    place: str
    command: str


def unknown_things(player: CommandPlayer) -> Iterator[UnknownThing]:
    lexicon, named = player.lexicon, set()
    if not any(map(lexicon.has_worked, _VERBS)):
        return
    verb = next(filter(lexicon.has_worked, _VERBS))
    for place, description in player.places.descriptions.items():
        # A description opens by naming the place itself.
        for thing in things_in(description)[bool(things_in(place)) :]:
            noun = thing[-1]
            answer = player.trials.answer_in(place, f"{verb} {noun}")
            refused = noun in lexicon.unknown or (answer and answer.to_nonsense)
            if refused and noun not in named and not any(map(lexicon.has_worked, thing)):
                named.add(noun)
                yield UnknownThing(" ".join(thing), place, f"{verb} {noun}")
