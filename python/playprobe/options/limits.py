"""The choices and limits of options, for code that must start without importing pydantic."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

Trace = Literal["exact", "sample"]
Player = Literal["llm", "seeded"]
Narration = Literal["full", "brief"]
TRACES, PLAYERS, NARRATIONS = get_args(Trace), get_args(Player), get_args(Narration)
FAILURES = (
    "crash",
    "hang",
    "invariant",
    "softlock",
    "exploit",
    "change",
    "balance",
    "save",
    "slowdown",
    "leak",
    "contradicted",
    "scenario",
)
FAIL_ON_CHOICES = (*FAILURES, "not_reached")  # The last, of edits, counts only on request.
STARTERS = ("python", "pygame", "c", "godot", "love", "browser")
MAX_EPISODE_STEPS = 100_000
MAX_JOBS = 1024
MAX_SECONDS = 10_000_000
MAX_SEED = 2**32 - 1
MAX_SEEDS = 10_000
MEGABYTES = (64, 1 << 24)  # The least and the most for a worker.


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a CPU quota."""
    cores = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, MAX_JOBS)
