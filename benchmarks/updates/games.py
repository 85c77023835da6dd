"""The six third-party games that get seeded updates."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from mutants import SUBJECTS, Subject


@dataclass(frozen=True)
class Game:
    subject: Subject
    draws: dict[str, str] = field(default_factory=dict)  # For a file, a call that draws a number.
    resets: int = 3  # That an update must get through.


def _with_code(name: str, *more: str) -> Subject:
    return replace(SUBJECTS[name], code=(*SUBJECTS[name].code, *more))


GAMES = {
    "crafter": Game(
        _with_code("crafter", "crafter/engine.py", "crafter/worldgen.py"),
        {
            "crafter/objects.py": "self.random.uniform()",
            "crafter/env.py": "self._world.random.uniform()",
        },
        resets=1,
    ),
    "minigrid": Game(
        _with_code("minigrid", "minigrid/core/grid.py"),
        dict.fromkeys(
            ("minigrid/minigrid_env.py", "minigrid/core/roomgrid.py"), "self.np_random.random()"
        ),
    ),
    "cave": Game(_with_code("cave", "adventure/model.py"), {"adventure/game.py": "self.random()"}),
    "seaquest": Game(
        SUBJECTS["seaquest"], {"minatar/environments/seaquest.py": "self.random.random()"}
    ),
    "poker": Game(
        Subject(
            str(Path(__file__).with_name("poker_adapter.py")),
            "pokerkit==0.7.4",
            ("pokerkit/state.py", "pokerkit/hands.py"),
        ),
        {"pokerkit/state.py": "shuffle([0, 1])"},
        resets=20,
    ),
    "taxi": Game(
        Subject("gym:Taxi", "gymnasium==1.3.0", ("gymnasium/envs/toy_text/taxi.py",)),
        {"gymnasium/envs/toy_text/taxi.py": "self.np_random.random()"},
    ),
}
