"""The options of every command: their defaults and their limits."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from fnmatch import fnmatchcase
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.options.values import FAILURES, MAX_JOBS, READERS, Unfit

Agent = str | Callable[..., object]


TEXT = "<text>"  # The name under which printed text is masked.


def is_masked(fact: str, masks: Iterable[str]) -> bool:
    return any(fact == mask or fnmatchcase(fact, mask) for mask in masks)


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a CPU quota."""
    cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, MAX_JOBS)


@dataclass(frozen=True)
class Settings:
    """Validated options. docs/reference/settings.md gives the meaning of each."""

    game: str | Callable[[], object] | None = None
    old: str | None = None
    new: str | None = None
    at: str | None = None
    build: str | None = None
    trace: str | None = None
    sample_rate: int = 4000  # Of `profile`, in samples a second.
    notes: Path | None = None
    scenarios: tuple[Path, ...] = ()
    accepted: Path | None = None
    html: bool = True
    cluster: str | None = None
    graph: bool = True
    extractor: tuple[Path, ...] = ()
    llm: str | None = None
    llm_model: str | None = None
    llm_timeout: float = 60.0  # Seconds.
    agent: Agent = "archive"
    agent_options: Mapping[str, str] = field(default_factory=dict)
    curiosity: str | None = None
    observe: str | None = None
    model: Path | None = None
    resume: Path | None = None
    data: tuple[Path, ...] = ()
    agents: Mapping[str, Agent] | None = None
    seeds: int | tuple[int, ...] = 5  # How many, from `seed` on; or which.
    elements: Mapping[str, str] = field(default_factory=dict)
    scramble: bool = False
    budget: float | None = 60.0  # Seconds. None exactly when `steps` is set.
    steps: int | None = None
    seed: int = 0
    jobs: int = field(default_factory=usable_cores)
    max_episode_steps: int = 2000
    out: Path = Path("playprobe-out")
    state: Path = Path(".playprobe")
    fail_on: frozenset[str] = frozenset(FAILURES)
    step_timeout: float = 5.0  # Seconds.
    memory_limit: int = 2048  # Megabytes.
    mask: tuple[str, ...] = ()
    renames: Mapping[str, str] = field(default_factory=dict)
    record: Path | None = None
    gif: Path | None = None
    device: str = "auto"
    peers: tuple[str, ...] | None = None  # None is all.
    turns: int = 20
    player_name: str = "Alex"
    player: str | None = None  # None is the LLM, if there is one.
    stop_on_error: bool = False
    steer: bool = False
    restart: bool = False
    first_input: tuple[str, ...] = ()
    direct_rate: float = 0.05
    nonsense_rate: float = 0.03
    repeat_rate: float = 0.03
    recording: Path | None = None
    repeat: int = 1
    min_pass_rate: float = 1.0

    def __post_init__(self) -> None:
        optional = {option.name for option in fields(self) if option.default is None}
        if self.steps is not None:
            object.__setattr__(self, "budget", None)
            optional.add("budget")
        for option in READERS:
            value = getattr(self, option)
            if value is not None or option not in optional:
                object.__setattr__(self, option, read_option(option, value, flag_of(option)))

    def without_objects(self) -> "Settings":
        """For another machine, which is sent the game and the agent as files."""
        return replace(self, game=None, agent=Settings.agent, agents=None)

    def seed_list(self) -> Sequence[int]:
        if isinstance(self.seeds, int):
            return [(self.seed + number) % 2**32 for number in range(self.seeds)]
        return self.seeds


def flag_of(option: str) -> str:
    return {"game": "GAME", "agent_options": "--set"}.get(option, f"--{option.replace('_', '-')}")


def read_option(option: str, value: object, label: str) -> object:
    try:
        return READERS[option](value)
    except Unfit as problem:
        raise PlayprobeError(f"{label} {problem}") from None
