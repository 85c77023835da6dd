"""Measures PPO's training steps a second on the built-in games, with its default settings.

./run python benchmarks/training_speed.py [--device cuda] [--budget SECONDS]
"""

import argparse
import json
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median

import playprobe

SETUPS = [
    ("kitchen:keys", {"curiosity": "none"}),
    ("kitchen:keys", {}),
    ("kitchen:keys", {"curiosity": "icm"}),
    ("kitchen:keys", {"observe": "frames"}),
    ("blockworld:keys", {}),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--budget", type=float, default=10)
    options = vars(parser.parse_args())
    for game, settings in SETUPS:
        with tempfile.TemporaryDirectory() as scratch:
            folders = {"out": Path(scratch, "out"), "state": Path(scratch, "state")}
            own = settings | {"evaluations": 1, "episodes": 16}
            trained = playprobe.train("ppo", game, agent_options=own, **folders, **options)
            rows = list(
                map(json.loads, (trained.folder / "progress.jsonl").read_text().splitlines())
            )
        # Between reports, a few times a second. The median leaves out the start and the final test.
        speed = median(
            (b["steps"] - a["steps"]) / (b["seconds"] - a["seconds"]) for a, b in pairwise(rows)
        )
        print(
            f"{game} {settings}: {speed:,.0f} steps/s, return {trained.metrics['mean_return']:.0f}"
        )


if __name__ == "__main__":
    main()
