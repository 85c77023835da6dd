"""The options that decide how a version is built, traced and told."""

from typing import NamedTuple


class Setup(NamedTuple):
    build: str | None = None  # A shell command, for libraries and `exec:` games.
    trace: str | None = None  # None is the best that the game offers.
    engine: str | None = None  # The program that plays a project.
    samples_per_second: int = 1000
    replay_samples: bool = True  # Otherwise a sampled trace holds the step's own samples.
    free_replay_seconds: float = 2  # For each worker, before replays have to share its time.
    step_seconds: float = 5
    reset_seconds: float = 30
    prints: bool = True  # What a step writes to standard output is part of its text.
    # For a story that is played in workers.
    llm: str = ""
    llm_model: str | None = None
    llm_timeout: float = 60
    recording: str = ""
    player_name: str = ""
    narrations: tuple[str, ...] = ("full",)
