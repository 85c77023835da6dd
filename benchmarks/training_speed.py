"""Measures PPO's and CA2's training steps a second on the built-in games, with their defaults.

./run python benchmarks/training_speed.py [ppo] [ca2] [--device cuda] [--budget SECONDS]
"""

import argparse
import json
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import playprobe
from playprobe.jobs.train import Training

SETUPS = [
    ("kitchen:keys", {"curiosity": "none"}),
    ("kitchen:keys", {}),
    ("kitchen:keys", {"curiosity": "icm"}),
    ("kitchen:keys", {"observe": "frames"}),
    ("blockworld:keys", {}),
]


def speed(trained: Training) -> float:
    """Between reports, a few times a second. The median leaves out the start and the final test."""
    rows = list(map(json.loads, (trained.folder / "progress.jsonl").read_text().splitlines()))
    rates: list[float] = [
        (b["steps"] - a["steps"]) / (b["seconds"] - a["seconds"]) for a, b in pairwise(rows)
    ]
    return median(rates)


def measure_ppo(folders: dict[str, Any], options: dict[str, Any]) -> None:
    for game, settings in SETUPS:
        own = settings | {"evaluations": 1, "episodes": 16}
        trained = playprobe.train("ppo", game, agent_options=own, **folders, **options)
        score = trained.metrics["mean_return"]
        print(f"ppo {game} {settings}: {speed(trained):,.0f} steps/s, return {score:.0f}")


def measure_ca2(folders: dict[str, Any], options: dict[str, Any]) -> None:
    """Learning alone, from a short run's demonstrations, since CA2 plays on the CPU."""
    for game, observe in (("blockworld", "state"), ("kitchen:keys", "frames")):
        common = folders | options | {"observe": observe}
        data = playprobe.train("ca2", game, **common).folder
        trained = playprobe.train("ca2", game, data=data, agent_options={"improve": 0}, **common)
        score = trained.metrics["success_rate"]
        print(f"ca2 {game} {observe}: {speed(trained):,.0f} steps/s, success {score:.0%}")


def main() -> None:
    learners = {"ppo": measure_ppo, "ca2": measure_ca2}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("learners", nargs="*", metavar="LEARNER", help=", ".join(learners))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--budget", type=float, default=10)
    options = vars(parser.parse_args())
    for learner in options.pop("learners") or learners:
        with tempfile.TemporaryDirectory() as scratch:
            folders = {"out": Path(scratch, "out"), "state": Path(scratch, "state")}
            learners[learner](folders, options)


if __name__ == "__main__":
    main()
