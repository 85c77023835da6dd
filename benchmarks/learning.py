"""Trains PPO with its defaults on each game that docs/reference/figures.md names, in turn.

./run python benchmarks/learning.py [CASE...] [--seed N] [--out DIR]

A case that has a report in the folder is not trained again.
"""

import argparse
import json
from pathlib import Path

import playprobe

DOOR_KEY = "gym:minigrid:MiniGrid-DoorKey-5x5-v0"
CASES = {
    "kitchen-facts": ("kitchen:keys", {"observe": "facts", "budget": 295}),
    "kitchen-bytes": ("kitchen:keys", {"budget": 295}),
    "kitchen-frames": ("kitchen:keys", {"observe": "frames", "budget": 120}),
    "blockworld": ("blockworld", {"budget": 180}),
    "doorkey": (DOOR_KEY, {"at": "pip:minigrid==3.3.0", "budget": 60}),
    "cartpole": ("gym:CartPole-v1", {"budget": 60}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("build/learning"))
    options = parser.parse_args()
    for case in options.cases or CASES:
        game, own = CASES[case]
        out = options.out / f"{case}-{options.seed}"
        if not (out / "report.json").exists():
            playprobe.train("ppo", game, seed=options.seed, device="cpu", out=out, state=out, **own)
        report = json.loads((out / "report.json").read_text())
        totals = {name: report["metrics"][name] for name in ("steps", "seconds")}
        print(case, totals, report["evaluation"], *report["notices"], flush=True)


if __name__ == "__main__":
    main()
