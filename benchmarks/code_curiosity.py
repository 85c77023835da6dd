"""Does curiosity for code help PPO to cover a game whose facts say little?

./run python benchmarks/code_curiosity.py [GAME...] [--seeds 3] [--out DIR]

PPO learns as it explores, with each kind of curiosity in turn. Finished runs are kept.
"""

import argparse
import json
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import playprobe

KINDS = ("none", "count", "code")
# Each game, its steps, and the facts that are taken from it.
GAMES: dict[str, tuple[str, int, dict[str, Any]]] = {
    "blockworld-keys": (
        "blockworld:keys",
        300_000,
        {"at": "4-clean", "mask": ["inventory.*", "task.*"]},
    ),
    "kitchen-keys": (
        "kitchen:keys",
        300_000,
        {"at": "4-clean", "mask": ["holding", "ready.*", "served.*"]},
    ),
    "cave": (
        str(Path(__file__).parents[1] / "examples" / "colossal_cave.py"),
        100_000,
        {"at": "pip:adventure==1.6", "mask": ["score", "carrying.*", "here.*", "state.*", "room"]},
    ),
}


def functions_reached(name: str, kind: str, seed: int, folder: Path) -> int:
    game, steps, own = GAMES[name]
    out = folder / f"{name}-{kind}-{seed}"
    if not (out / "report.json").exists():
        options = {"steps": steps, "seed": seed, "jobs": 1, "out": out, "state": out}
        playprobe.explore(
            game,
            agent="ppo",
            curiosity=kind,
            observe="facts",
            html=False,
            graph=False,
            **options | own,
        )
    return int(json.loads((out / "report.json").read_text())["metrics"]["functions_reached"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME", help=", ".join(GAMES))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--out", type=Path, default=Path("build/code_curiosity"))
    options = parser.parse_args()
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = {
            (name, kind): [
                pool.submit(functions_reached, name, kind, seed, options.out)
                for seed in range(options.seeds)
            ]
            for name in options.games or GAMES
            for kind in KINDS
        }
        for (name, kind), runs in jobs.items():
            print(name, kind, [run.result() for run in runs], flush=True)


if __name__ == "__main__":
    main()
