"""Measures how much of Crafter's bare speed is kept when playprobe plays and traces it.

    ./run python benchmarks/python_tracing.py

Every side plays the same episodes, undrawn, in turns within one process, and is timed in CPU time.
Crafter is installed into the user's cache folder on the first run.
"""

import argparse
import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from playprobe import _core
from playprobe.engines.python import GameCode, load_game_file, python_game

CRAFTER = "crafter==1.8.3"
ADAPTER = Path(__file__).parents[1] / "examples" / "crafter_game.py"


def timed_episode(game: Any, seed: int, actions: list[str]) -> np.ndarray:
    """The seconds that the reset took, and the steps."""
    start = time.process_time()
    game.reset(seed)
    middle = time.process_time()
    for action in actions:
        game.step(action)
    return np.array([middle - start, time.process_time() - middle])


def install_crafter() -> Path:
    folder = platformdirs.user_cache_path("playprobe") / "benchmarks" / sys.implementation.cache_tag
    folder /= CRAFTER.replace("==", "-")
    if not (folder / "crafter").is_dir():
        print(f"installing {CRAFTER} into {folder}", file=sys.stderr)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(folder)]
        subprocess.run([*pip, CRAFTER], check=True)
    return folder


def random_episode(console: _core.Console, seed: int) -> list[str]:
    """Random actions up to the player's death."""
    generator, choices, actions = random.Random(seed), console.actions, []
    console.reset(seed)
    while not console.over:
        actions.append(generator.choice(choices))
        if crash := console.step(actions[-1]):
            sys.exit(crash[2])
    return actions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--episodes", type=int, default=8)
    episodes = parser.parse_args().episodes

    folder = install_crafter()
    sys.path.append(str(folder))
    make = load_game_file(ADAPTER)
    code = GameCode(None, (folder / "crafter",))
    untraced = _core.Console(python_game(make, code, traced=False))

    steps = 0
    seconds: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for seed in range(episodes):
        actions = random_episode(untraced, seed)
        steps += len(actions)
        seconds["bare"] += timed_episode(make(), seed, actions)
        seconds["facts"] += timed_episode(untraced, seed, actions)
        # From Python 3.12 a tracer stays attached while it lives, and would slow the other sides.
        traced = _core.Console(python_game(make, code))
        seconds["facts, calls and lines"] += timed_episode(traced, seed, actions)
        assert traced.lines and traced.facts == untraced.facts
        del traced

    print(f"Python {sys.version.split()[0]}, {CRAFTER}, {episodes} episodes, {steps} steps")
    print(f"{'':24}{'steps/s':>9}{'of bare':>9}{'reset (s)':>11}{'of bare':>9}")
    bare_reset, bare_step = seconds["bare"]
    for name, (reset, step) in seconds.items():
        print(
            f"{name:24}{steps / step:9.0f}{bare_step / step:9.2f}"
            f"{reset / episodes:11.2f}{bare_reset / reset:9.2f}"
        )


if __name__ == "__main__":
    main()
