"""The games, each with the score to reach and the seconds that one core is given."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
MINIGRID, MINATAR, OPEN_SPIEL = "minigrid==3.3.0", "minatar==1.0.15", "open-spiel==2.0.2"


@dataclass(frozen=True)
class Case:
    game: str | Path
    score: float
    budget: float
    package: str | None = None
    measure: str = "mean_return"
    options: dict[str, Any] = field(default_factory=dict)


CASES = {
    "doorkey": Case("gym:minigrid:MiniGrid-DoorKey-8x8-v0", 0.9, 60, MINIGRID),
    "memory": Case("gym:minigrid:MiniGrid-MemoryS7-v0", 0.9, 60, MINIGRID),
    "pendulum": Case("gym:Pendulum-v1", -200, 30),
    "breakout": Case(HERE / "breakout.py", 10, 60, MINATAR),
    "connect-four": Case(HERE / "connect_four.py", 0.95, 180, OPEN_SPIEL, "wins_against_random"),
    "kitchen": Case("kitchen:keys", 6.5, 300, measure="mean_tasks"),
    "kitchen-frames": Case(
        "kitchen:keys", 3, 900, measure="mean_tasks", options={"observe": "frames"}
    ),
}
