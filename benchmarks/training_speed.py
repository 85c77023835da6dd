"""Measures PPO's and CA2's training on the built-in games, with their defaults.

./run python benchmarks/training_speed.py [ppo] [ca2] [--device cuda] [--budget SECONDS]

On a GPU, the main setups are also measured on all of the same machine's cores.
"""

import argparse
import json
import tempfile
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import playprobe
from playprobe.commands.train.job import Training

SPEED_SECONDS = 4
PPO_GAMES = ("kitchen:keys", "blockworld:keys")
PPO_VARIANTS = (
    {"curiosity": "none"},
    {"curiosity": "rnd"},
    {"curiosity": "icm"},
    {"observe": "frames"},
)


def speed(trained: Training) -> float:
    """Between reports, a few times a second. The median leaves out the start and evaluations."""
    rows = list(map(json.loads, (trained.folder / "progress.jsonl").read_text().splitlines()))
    rates: list[float] = [
        (b["steps"] - a["steps"]) / (b["seconds"] - a["seconds"]) for a, b in pairwise(rows)
    ]
    return median(rates)


def train(scratch: Path, agent: str, game: str, own: dict[str, Any], **options: Any) -> Training:
    """In a folder of its own, so that no run learns from what another has stored."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    folders = {"out": folder / "out", "state": folder / "state"}
    trained = playprobe.train(agent, game, agent_options=own, **folders, **options)
    scores = ("mean_return", "mean_tasks", "success_rate", "updates")
    print(
        f"{agent} {game} {own} on {options['device']} for {options['budget']:g} s:",
        f"{speed(trained):,.0f} steps/s, {trained.metrics['steps']:,} steps,",
        ", ".join(f"{x} {trained.evaluation[x]:.4g}" for x in scores if x in trained.evaluation),
        flush=True,
    )
    return trained


def measure_ppo(scratch: Path, devices: list[str], budget: float) -> None:
    for game in PPO_GAMES:
        for device in devices:
            train(scratch, "ppo", game, {"observe": "state"}, device=device, budget=budget)
    for variant in PPO_VARIANTS:
        own = {"observe": "state"} | variant | {"evaluations": 1, "episodes": 2}
        train(scratch, "ppo", PPO_GAMES[0], own, device=devices[0], budget=SPEED_SECONDS)


def measure_ca2(scratch: Path, devices: list[str], budget: float) -> None:
    """Whole runs, then learning alone from the same demonstrations, since CA2 plays on the CPU."""
    runs = [train(scratch, "ca2", "blockworld", {}, device=x, budget=budget) for x in devices]
    for device in devices:
        alone = {"device": device, "budget": 2 * SPEED_SECONDS, "data": runs[0].folder}
        train(scratch, "ca2", "blockworld", {"improve": 0, "episodes": 16}, **alone)


def main() -> None:
    learners = {"ppo": measure_ppo, "ca2": measure_ca2}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("learners", nargs="*", metavar="LEARNER", help=", ".join(learners))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--budget", type=float, default=20)
    options = parser.parse_args()
    devices = list(dict.fromkeys([options.device, "cpu"]))
    for learner in options.learners or learners:
        with tempfile.TemporaryDirectory() as scratch:
            learners[learner](Path(scratch), devices, options.budget)


if __name__ == "__main__":
    main()
