"""Tries to get out of a place that play never left."""

from collections.abc import Callable

from playprobe.engines.ink.outline import Outline
from playprobe.formats.scene import Error, Scene
from playprobe.playtesting.commands.english import HELP, offers_restart
from playprobe.playtesting.explorer import Explorer
from playprobe.playtesting.stage import Stage, allows, perform

LARGEST_TRAP = 6  # Places. More are a part of the story, whose way on has yet to be found.
TURNS = 600
_MOST_CONTROLS = 40


def is_trapped(
    stage: Stage,
    seed: int,
    inputs: list[str],
    outline: Outline | None,
    note_fault: Callable[[Error, list[str]], None] = lambda *_: None,
) -> bool:
    """Whether the last input leads to where a new player finds no way out and nothing to do."""
    explorer = Explorer(stage, 0, outline, steer=False)
    explorer.begin(seed, scene := stage.start(seed))
    earlier: set[str] = set()
    played: list[str] = []

    def play(said: str) -> Scene:
        played.append(said)
        explorer.see(said, answer := stage.say(said))
        if answer.fatal:
            note_fault(answer.fatal, played)
        return answer

    for said in inputs:
        earlier = {*explorer.map.routes}
        if _is_over(scene) or not allows(stage, scene, said):
            return False
        scene = play(said)
        while not _is_over(scene) and explorer.commands and (test := explorer.commands.test()):
            scene = play(test)
    clocks = {*scene.facts}  # Those that have changed in every turn, whatever was done.
    places, states = set(), set()
    heard: dict[object, str] = {}
    for turn in range(TURNS):
        player = explorer.commands
        place = player.now.place if player else explorer.choices and explorer.choices.place
        places.add(place)
        if _is_over(scene) or explorer.is_prose or len(places) > LARGEST_TRAP:
            return False
        if player and place in earlier:
            return False
        # A count that goes on rising may yet open a way.
        state = frozenset(item for item in scene.facts.items() if item[0] not in clocks)
        if state not in states and turn > TURNS // 2:
            return False
        states.add(state)
        said, source = explorer.forced() or explorer.choose()
        before, scene = scene.facts, play(said)
        clocks = {name for name in clocks if before.get(name) != scene.facts.get(name)}
        if player and source != "test":
            heard.setdefault(player.heard[-1], said)
    return _is_all_usual(stage, seed, inputs, explorer, heard)


def is_an_ending(stage: Stage, seed: int, inputs: list[str]) -> bool:
    """Many games stay on their last screen. The last input may be a mere look at it."""
    return any(offers_restart(each.text) for each in [*perform(stage, seed, inputs)][1:][-2:])


def _is_all_usual(
    stage: Stage, seed: int, inputs: list[str], explorer: Explorer, heard: dict[object, str]
) -> bool:
    """A puzzle answers in words of its own. Whatever was said a step earlier too is not those."""
    if not (player := explorer.commands):
        return True
    own = [
        (answer, heard[answer])
        for answer in dict.fromkeys(player.heard)
        if answer in heard and not (answer.is_refusal or answer.moved or heard[answer] == HELP)
        if not player.places.shows(player.now.place or "", answer.text)
    ]
    return len(own) <= _MOST_CONTROLS and all(
        player.answers.hear(said, [*perform(stage, seed, [*inputs[:-1], said])][-1].text) is answer
        for answer, said in own
    )


def _is_over(scene: Scene) -> bool:
    return scene.done or bool(scene.fatal) or scene.legal == []
