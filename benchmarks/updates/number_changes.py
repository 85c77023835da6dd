"""Changes to numbers in third-party games, with what a player would call each."""

from dataclasses import dataclass

from mutants import SUBJECTS


@dataclass(frozen=True)
class Change:
    file: str
    text: str  # Whose first place in the file is changed. It has `{}` for the number.
    old: float
    new: float
    thing: str
    noun: str
    unit: str = ""
    other: str = ""  # A thing of the same kind that stays as it was.
    condition: str = ""


@dataclass(frozen=True)
class Update:
    half: str
    game: str
    release: str
    seconds: float
    changes: tuple[Change, ...]


_DATA, _OBJECTS = "crafter/data.yaml", "crafter/objects.py"
_SEA, _TOYS = "minatar/environments/seaquest.py", "gymnasium/envs/toy_text"
_CRAFTER, _SEAQUEST = ((SUBJECTS[x].game, SUBJECTS[x].release) for x in ("crafter", "seaquest"))
_GYMNASIUM = "gymnasium==1.3.0"


def _recipe(thing: str, old: int, new: int, other: str) -> Change:
    text = thing.replace(" ", "_") + ": {{uses: {{wood: {}"
    return Change(_DATA, text, old, new, thing, "cost", "wood", other)


def _yield(thing: str, unit: str, new: int, other: str) -> Change:
    return Change(_DATA, f"receive: {{{{{unit}: {{}}", 1, new, thing, "yield", unit, other)


def _start(thing: str, new: int, other: str) -> Change:
    text = thing + ": {{max: 9, initial: {}"
    return Change(_DATA, text, 0, new, f"starting {thing}", "count", "", f"starting {other}")


def _timer(name: str, old: int, new: int, thing: str, noun: str, other: str) -> Change:
    return Change(_SEA, f"\n{name} = {{}}", old, new, thing, noun, "steps", other)


def _reward(game: str, text: str, old: float, new: float, thing: str, noun: str) -> Change:
    return Change(f"{_TOYS}/{game}.py", text, old, new, thing, noun)


UPDATES = (
    Update(
        "study",
        *_CRAFTER,
        60,
        (
            _recipe("table", 2, 3, "wood pickaxe"),
            _yield("water", "drink", 2, "cow"),
            Change(_OBJECTS, "_thirst > {}", 20, 16, "thirst", "interval", "steps", "hunger"),
            Change(
                _OBJECTS, "  damage = {}", 7, 5, "zombie", "damage", "", "arrow", "while sleeping"
            ),
            _start("sapling", 2, "coal"),
            Change(
                _OBJECTS,
                "self.health = {}\n\n  @property\n  def texture(self):\n    return 'cow'",
                3,
                5,
                "cow",
                "health",
                "",
                "skeleton",
            ),
        ),
    ),
    Update(
        "study",
        *_SEAQUEST,
        10,
        (
            _timer("shot_cool_down", 5, 3, "shot", "cooldown", "enemy shot"),
            _timer("diver_spawn_speed", 30, 40, "diver spawn", "interval", "enemy spawn"),
        ),
    ),
    Update(
        "study",
        "gym:Taxi",
        _GYMNASIUM,
        10,
        (_reward("taxi", "new_reward = {}", 20, 30, "dropoff", "reward"),),
    ),
    Update(
        "study",
        "gym:FrozenLake-v1",
        _GYMNASIUM,
        10,
        (_reward("frozen_lake", "int] = ({}, 0, 0)", 1, 5, "goal", "reward"),),
    ),
    Update(
        "reported",
        *_CRAFTER,
        60,
        (
            _yield("tree", "wood", 2, "coal"),
            _recipe("wood pickaxe", 1, 2, "table"),
            Change(
                _OBJECTS, "  damage = {}\n        self", 2, 3, "zombie", "damage", "", "skeleton"
            ),
            Change(_OBJECTS, "_hunger > {}", 25, 20, "hunger", "interval", "steps", "fatigue"),
            _start("stone", 3, "iron"),
            Change(
                _DATA,
                "stone: {{uses: {{stone: {}",
                1,
                2,
                "placing stone",
                "cost",
                "stone",
                "placing a plant",
            ),
        ),
    ),
    Update(
        "reported",
        *_CRAFTER,
        60,
        (
            _recipe("table", 2, 1, "wood pickaxe"),
            _recipe("wood sword", 1, 3, "stone sword"),
            _yield("grass", "sapling", 2, "tree"),
            Change(
                _OBJECTS, "self.cooldown = {}\n\n", 5, 8, "zombie", "cooldown", "steps", "skeleton"
            ),
            Change(_OBJECTS, "_fatigue > {}", 30, 24, "fatigue", "interval", "steps", "thirst"),
            Change(
                _OBJECTS,
                "['food'] += {}\n        self.achievements['eat_cow",
                6,
                2,
                "cow",
                "yield",
                "food",
                "plant",
            ),
            Change(_DATA, "wood: {{max: {}", 9, 4, "wood", "cap", "", "stone"),
        ),
    ),
    Update(
        "reported",
        *_CRAFTER,
        60,
        (
            _yield("stone", "stone", 3, "iron"),
            Change(
                _DATA, "plant: {{uses: {{sapling: {}", 1, 2, "plant", "cost", "sapling", "table"
            ),
            Change(_DATA, "probability: {}", 0.1, 0.3, "sapling", "chance", "", "wood"),
            Change(
                _OBJECTS, "self.health = {}\n    self.cool", 5, 3, "zombie", "health", "", "cow"
            ),
            Change(_OBJECTS, "_recover > {}", 25, 15, "recovery", "time", "steps", "hunger"),
        ),
    ),
    Update(
        "reported",
        *_SEAQUEST,
        10,
        (
            Change(_SEA, "\nmax_oxygen = {}", 200, 150, "oxygen", "cap", "", "diver"),
            _timer("enemy_shot_interval", 10, 6, "enemy shot", "interval", "shot"),
            _timer("diver_move_interval", 5, 8, "diver move", "interval", "enemy move"),
        ),
    ),
    Update(
        "reported",
        *_SEAQUEST,
        10,
        (_timer("init_spawn_speed", 20, 12, "enemy spawn", "interval", "diver spawn"),),
    ),
    Update(
        "reported",
        "gym:Taxi",
        _GYMNASIUM,
        10,
        (_reward("taxi", "new_reward = -{}", 10, 4, "illegal pickup", "penalty"),),
    ),
    Update(
        "reported",
        "gym:CliffWalking-v1",
        _GYMNASIUM,
        10,
        (_reward("cliffwalking", "self.start_state_index, -{}", 100, 50, "cliff", "penalty"),),
    ),
    Update(
        "reported",
        "gym:Blackjack-v1",
        _GYMNASIUM,
        10,
        (_reward("blackjack", "reward = -{}", 1, 2, "bust", "penalty"),),
    ),
)
