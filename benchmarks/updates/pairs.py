"""Real pairs of releases, and what each should give. The expectations are model-labelled.

They come from reading the diff and the notes, and hold for the game as its adapter plays it.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .games import GAMES


class Change(NamedTuple):
    file: str
    names: str  # The classes, functions, attributes, ids or keys it lies in, in the new release.
    declared: bool


@dataclass(frozen=True)
class Pair:
    half: str
    name: str  # In GAMES.
    old: str
    new: str
    why: str
    changes: tuple[Change, ...] = ()
    environment: str = ""  # If not that of the seeded updates.
    play_notes: tuple[str, ...] = ()  # A few words of each true note on play that can be reached.

    def __str__(self) -> str:
        return f"{self.package}-{self.old}-{self.new}"

    @property
    def package(self) -> str:
        return GAMES[self.name].subject.release.partition("==")[0]

    @property
    def game(self) -> str:
        return self.environment or GAMES[self.name].subject.game

    @property
    def releases(self) -> list[str]:
        return [f"{self.package}=={version}" for version in (self.old, self.new)]

    @property
    def status(self) -> int:
        return int(any(not change.declared for change in self.changes))


_CAVE, _POKER = "adventure/game.py", "pokerkit/state.py"
_OBJECTS, _WORLD = "crafter/objects.py", "crafter/crafter.py"
_EARLY_CRAFTER = str(Path(__file__).with_name("early_crafter_adapter.py"))
PAIRS = (
    Pair(
        *("study", "cave", "1.1", "1.2"),
        "Quitting now finishes the game, which no note says. The adapter types whole words.",
        (Change(_CAVE, "is_finished", declared=False),),
    ),
    Pair(
        *("study", "cave", "1.4", "1.5"),
        "A crash is fixed, as noted. Things that start nowhere, like dwarves, are now immovable.",
        (
            Change(_CAVE, "t_walk", declared=True),
            Change("adventure/data.py", "section7", declared=False),
        ),
        play_notes=("lamp turn",),
    ),
    Pair(
        *("study", "poker", "0.6.0", "0.6.1"),
        "A short all-in no longer reopens the betting, as noted.",
        (
            Change(
                _POKER,
                "_verify_completion_betting_or_raising complete_bet_or_raise_to _pop_actor_index "
                "_begin_betting acted_player_indices",
                declared=True,
            ),
        ),
        play_notes=("does not reopen the betting",),
    ),
    Pair("study", "poker", "0.6.3", "0.6.4", "A new default that no caller uses, and warnings."),
    Pair(
        *("study", "minigrid", "2.1.1", "2.2.0"),
        "The room grows from 5 to 6, as noted, amid new drawing code.",
        (Change("minigrid/__init__.py", "MiniGrid-DoorKey-6x6-v0", declared=True),),
        "gym:minigrid:MiniGrid-DoorKey-6x6-v0",
        play_notes=("Doorkey 6x6",),
    ),
    Pair("study", "taxi", "1.1.1", "1.2.0", "The rules are rewritten. New options are off."),
    Pair("study", "crafter", "1.8.2", "1.8.3", "Another import for reading pictures."),
    Pair(
        *("study", "cave", "1.2", "1.3"),
        "Commands that crashed now answer, as noted.",
        (
            Change(_CAVE, "i_walk i_nothing i_throw say_okay_and_finish", declared=True),
            Change(_CAVE, "write_default_message t_nothing t_hours", declared=True),
            Change(_CAVE, "i_hours", declared=True),
        ),
        play_notes=("undefined commands",),
    ),
    Pair(
        *("reported", "cave", "1.3", "1.4"),
        "A fall into a pit now kills. The notes mention a fix, and not of what.",
        (Change(_CAVE, "describe_location", declared=False),),
    ),
    Pair(
        *("study", "cave", "1.5", "1.6"),
        "Dying empties the bottle, as noted. No note has `say` after a noun, or a refilled bottle.",
        (
            Change(_CAVE, "die", declared=True),
            Change(_CAVE, "dispatch_command", declared=False),
            Change(_CAVE, "t_fill", declared=False),
        ),
        play_notes=("water in their bottle",),
    ),
    Pair(
        *("reported", "poker", "0.6.4", "0.6.5"),
        "Automation is rewritten. The fixes are to blinds and modes that the adapter does not use.",
    ),
    Pair(
        *("study", "poker", "0.7.3", "0.7.4"),
        "The least raise no longer depends on the others' stacks, as noted.",
        (Change(_POKER, "min_completion_betting_or_raising_to_amount", declared=True),),
        play_notes=("effective stack",),
    ),
    Pair(
        *("reported", "minigrid", "3.0.0", "3.1.0"),
        "The obstacle and the mission are chosen in another way, with the same result.",
        environment="gym:minigrid:MiniGrid-SimpleCrossingS9N1-v0",
    ),
    Pair("reported", "seaquest", "1.0.12", "1.0.13", "Other random calls, with the same odds."),
    Pair(
        *("reported", "poker", "0.5.2", "0.5.3"),
        "A badugi hand is now the best of its cards, as noted under the name of a subclass.",
        (Change("pokerkit/hands.py", "BadugiHand", declared=True),),
        play_notes=("incorrect implementation",),
    ),
    Pair(
        *("reported", "poker", "0.6.2", "0.6.3"),
        "A full raise reopens the betting to those who have acted, as noted.",
        (Change(_POKER, "complete_bet_or_raise_to", declared=True),),
        play_notes=("a full raise turns",),
    ),
    Pair(
        *("reported", "seaquest", "1.0.10", "1.0.11"),
        "The last step without oxygen, on which the bar was wrong, is gone, as noted.",
        (Change("minatar/environments/seaquest.py", "act", declared=True),),
        play_notes=("oxygen bar",),
    ),
    Pair(
        *("reported", "crafter", "0.24.1", "0.24.2"),
        "Energy falls and returns sooner, as noted. No note has the faster thirst.",
        (
            Change(_OBJECTS, "_update_life_stats", declared=True),
            Change(_OBJECTS, "_update_life_stats", declared=False),
        ),
        _EARLY_CRAFTER,
        play_notes=("sleep frequency",),
    ),
    Pair(
        *("reported", "crafter", "0.24.2", "0.24.3"),
        "Sleep does nothing at full energy, as noted.",
        (Change(_OBJECTS, "Player", declared=True),),
        _EARLY_CRAFTER,
        play_notes=("when not tired",),
    ),
    Pair(
        *("reported", "crafter", "0.24.3", "0.25.0"),
        "Four changes are noted. No note has the damage of arrows, or the reward for health.",
        (
            Change("crafter/data.yaml", "items", declared=True),
            Change(_OBJECTS, "_update_life_stats _degen_or_regen_health _do_object", declared=True),
            Change(_OBJECTS, "Zombie", declared=True),
            Change(_OBJECTS, "ripe", declared=True),
            Change(_WORLD, "step", declared=True),
            Change(_WORLD, "reward", declared=False),
            Change(_OBJECTS, "Arrow", declared=False),
        ),
        _EARLY_CRAFTER,
        play_notes=("grow fruits", "run from zombies", "life statistics"),
    ),
    Pair(
        *("reported", "crafter", "0.25.0", "0.26.0"),
        "Zombies come and go with the light, as noted. No note has them start further away.",
        (
            Change(_WORLD, "_update_time _balance_chunk _balance_object", declared=True),
            Change("crafter/worldgen.py", "_set_object", declared=False),
        ),
        _EARLY_CRAFTER,
        play_notes=("day and night",),
    ),
)
