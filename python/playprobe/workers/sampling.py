"""Names the function that takes a slow step's time, or the memory that play adds.

`python -m playprobe.workers.sampling PLAN_FILE` writes it to the workspace's `steps`.
"""

import gc
import json
import os
import random
import signal
import sys
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType, FunctionType

from playprobe import _core
from playprobe.versions.workspace.plan import Workspace
from playprobe.workers.loading import load

_SECONDS = 0.3
_PERIOD = 0.0002
_FRAMES_KEPT = 12  # Of an allocation, to get from a library back to the game.

Shares = defaultdict[str, float]
Namer = Callable[[str], str | None]  # A file's name in the game, if it is the game's.


@contextmanager
def _sampling_python(shares: Shares, own_name: Namer) -> Iterator[None]:
    """A signal waits for a call into C to return, so each counts for the time since the last."""
    last = time.perf_counter()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal last
        while frame and not own_name(frame.f_code.co_filename):
            frame = frame.f_back
        before, last = last, time.perf_counter()
        if frame:
            code = frame.f_code
            shares[f"{code.co_qualname}, {own_name(code.co_filename)}"] += last - before

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, random.SystemRandom().uniform(1e-6, _PERIOD), _PERIOD)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _time_taken(
    game: _core.Console, seed: int, actions: list[str], own_name: Namer | None
) -> Shares:
    shares: Shares = defaultdict(float)
    start = None
    while start is None or time.monotonic() < start + _SECONDS:
        game.reset(seed)
        game.pass_through(actions[:-1])
        if own_name and start:  # The first play pays for whatever is loaded late.
            with _sampling_python(shares, own_name):
                game.step(actions[-1])
        else:
            game.step(actions[-1])
            for stack in game.calls:
                shares[stack[-1]] += 1
        start = start or time.monotonic()
    return shares


def _memory_taken(
    game: _core.Console, seed: int, steps: int, episode_steps: int, own_name: Namer
) -> Shares:
    chance, end = random.Random(seed), time.monotonic() + 10 * _SECONDS
    crash, length = game.reset(seed), 0
    tracemalloc.start(_FRAMES_KEPT)
    for _ in range(steps):
        legal = game.actions if game.legal is None else game.legal
        if time.monotonic() > end:
            break
        if crash or game.over or not legal or length == episode_steps:
            crash, length = game.reset(seed := seed + 1), 0
        else:
            crash, length = game.step(chance.choice(legal)), length + 1
    held = tracemalloc.take_snapshot().statistics("traceback")
    tracemalloc.stop()
    codes = [each.__code__ for each in gc.get_objects() if isinstance(each, FunctionType)]
    functions = {
        (code.co_filename, line): f"{code.co_qualname}, {file}"
        for code in codes
        if (file := own_name(code.co_filename))
        for *_, line in code.co_lines()
    }
    shares: Shares = defaultdict(float)
    for each in held:
        places = ((frame.filename, frame.lineno) for frame in reversed(each.traceback))
        if function := next(filter(None, map(functions.get, places)), None):
            shares[function] += each.size
    return shares


def _serve(plan_file: Path) -> None:
    workspace, loaded = Workspace(plan_file.parent), load(plan_file, prints=True)
    seed, actions, random_steps, episode_steps = json.loads(workspace.script.read_text())

    def own_name(file: str) -> str | None:
        root = next((each for each in loaded.roots if file.startswith(each)), None)
        return root and (file.removeprefix(root) or Path(file).name)

    game = _core.Console(loaded.source)
    game.trace(not loaded.roots)  # A compiled game's samples come as its traces.
    if random_steps:
        shares = _memory_taken(game, seed, random_steps, episode_steps, own_name)
    else:
        shares = _time_taken(game, seed, actions, own_name if loaded.roots else None)
    workspace.steps.write_text(max(shares, key=shares.__getitem__, default=""))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
    os._exit(0)
