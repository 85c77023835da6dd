"""How many of the functions that the exact tracer sees in a step the sampler finds by replay.

    ./run python benchmarks/sampler_recall.py [--steps N] [GAME ...]

GAME is a built-in game, or one of Simon Tatham's puzzles, which is built twice at -O2. Both copies
play the same random actions. A step counts as "replayed" if it gets a replay of its own, and as
"in a run" if it may take the trace of an earlier step of its kind.
"""

import argparse
import random
import statistics
import time
from pathlib import Path

from puzzles import build

from playprobe import _core

GAMES = ("kitchen", "blockworld", "range", "mines", "fifteen")
EPISODE_STEPS = 20


def sources(game: str) -> tuple[_core.GameSource, _core.GameSource]:
    sampling = _core.Sampling()
    sampling.free_seconds = 1e6
    if game in _core.builtin_names():
        exact = _core.builtin_game(game, "4-clean")
        return exact, _core.sampled_builtin(exact, sampling)

    def load(library: Path, trace: str) -> _core.GameSource:
        return _core.library_game(library, [library.parents[1]], [], trace, sampling)

    exact, sampled = (load(build(game, trace, "-O2"), trace) for trace in ("exact", "sample"))
    return exact, sampled


def functions(game: _core.Console) -> set[str]:
    return {stack[-1] for stack in game.calls}


def measure(game: str, steps: int, *, own_replay: bool) -> str:
    exact_source, sampled_source = sources(game)
    exact, chance = _core.Console(exact_source), random.Random(0)
    found, right, seconds = [], [], 0.0
    sampled = _core.Console(sampled_source)
    for step in range(steps):
        if step % EPISODE_STEPS == 0 or exact.over:
            seed, played = step, []
            exact.reset(seed), sampled.reset(seed)
        action = chance.choice(exact.legal or exact.actions)
        if own_replay:
            sampled = _core.Console(sampled_source)
            sampled.reset(seed)
            sampled.pass_through(played)
        exact.step(action)
        start = time.perf_counter()
        sampled.step(action)
        seconds += time.perf_counter() - start
        played.append(action)
        true, seen = functions(exact), functions(sampled)
        found.append(len(true & seen) / len(true))
        right += [len(true & seen) / len(seen)] if seen else []
    mean = statistics.fmean
    return f"{mean(found):.0%} | {mean(right):.0%} | {1000 * seconds / steps:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--steps", type=int, default=60)
    arguments = parser.parse_args()
    print("| Game | Replayed: found | right | ms a step | In a run: found | right | ms a step |")
    for game in arguments.games:
        alone = measure(game, arguments.steps, own_replay=True)
        in_run = measure(game, 2 * arguments.steps, own_replay=False)
        print("|", game, "|", alone, "|", in_run, "|", flush=True)


if __name__ == "__main__":
    main()
