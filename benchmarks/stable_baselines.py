"""Our PPO beside Stable-Baselines3's on kitchen by keys: steps a second, and time to a score.

./run python benchmarks/stable_baselines.py speed|score [--jobs N] [--record FILE]
./run python benchmarks/stable_baselines.py large --device cuda    # Speed at a GPU's sizes.

Neither has curiosity. Finished runs are kept in the record, so the benchmark resumes.
"""

import argparse
import json
import math
import sys
import tempfile
from importlib.util import find_spec
from itertools import pairwise, product
from pathlib import Path
from statistics import median

import playprobe
from playprobe.versions.resolving.pip import install

SCORE = 500  # The mean return of the latest training episodes. Random play gets -98.
HORIZON = 6_000_000  # Steps, over which the learning rate falls, and after which a run has failed.
PATIENCE = 150  # Seconds, likewise.

OURS = {"instances": 256, "rollout": 32, "minibatch": 1024, "epochs": 2, "hidden": [128, 128]}
OURS_ON_GPU = OURS | {"instances": 4096, "minibatch": 16_384}
THEIRS = {"instances": 8, "rollout": 2048, "minibatch": 64, "epochs": 10, "hidden": [64, 64]}
COMMON = {"learning_rate": 0.001, "entropy": 0.01}
GRID = [
    OURS | COMMON | {"learning_rate": rate, "minibatch": size}
    for rate, size in product((0.001, 0.003), (256, 1024))
]


def run_ours(
    settings: dict, seed: int, jobs: int, device: str = "cpu", **budget: float
) -> list[dict]:
    """Rows of `steps` and `seconds`, and `episode/return` where episodes ended."""
    own = settings | {"observe": "state", "curiosity": "none", "evaluations": 1, "episodes": 1}
    with tempfile.TemporaryDirectory() as scratch:
        options = {"out": scratch, "state": scratch, "device": device, "seed": seed, "jobs": jobs}
        trained = playprobe.train("ppo", "kitchen:keys", agent_options=own, **options, **budget)
        return list(map(json.loads, (trained.folder / "progress.jsonl").read_text().splitlines()))


def speed_of(rows: list[dict]) -> float:
    """Over whole rollouts with their updates."""
    rows = [row for row in rows if "policy/entropy" in row or "updated" in row]
    return median(
        (b["steps"] - a["steps"]) / (b["seconds"] - a["seconds"]) for a, b in pairwise(rows)
    )


def time_to_score(rows: list[dict]) -> dict:
    scored = [row for row in rows if "episode/return" in row]
    reached = next((row for row in scored if row["episode/return"] >= SCORE), None)
    return {
        "seconds": reached["seconds"] if reached else math.inf,
        "steps": (reached or rows[-1])["steps"],
        "return": (reached or scored[-1])["episode/return"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=("speed", "large", "score"))
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--record", type=Path, default=Path("build/stable_baselines.json"))
    parser.add_argument("--device", default="cpu", help="for speed and large")
    options = parser.parse_args()
    if not find_spec("stable_baselines3"):
        sys.path += map(str, install("stable-baselines3==2.9.2", print))
    import stable_baselines_peer as peer

    jobs = options.jobs
    if options.what != "score":
        device = options.device
        setups = [("our defaults", OURS, 12), ("their defaults", THEIRS, 3)]
        if options.what == "large":
            setups = [("our defaults on a GPU", OURS_ON_GPU, 5)]
        for name, settings, rollouts in setups:
            rounds = []
            own = {"rollouts": rollouts, "device": device}
            for seed in range(3):
                ours = speed_of(run_ours(settings | COMMON, seed, jobs, device, budget=6))
                theirs = max(
                    speed_of(peer.run(settings | COMMON, seed, threads, **own))
                    for threads in {1, jobs}
                )
                rounds.append((ours, theirs, ours / theirs))
            ours, theirs, ratio = map(median, zip(*rounds, strict=True))
            print(f"{name}: {ours:,.0f} and {theirs:,.0f} steps/s, {ratio:.1f} times", flush=True)
        return

    record = json.loads(options.record.read_text()) if options.record.exists() else {}
    limits = {"horizon": HORIZON, "score": SCORE, "seconds": PATIENCE}
    learners = {
        "ours": lambda settings, seed: run_ours(settings, seed, jobs, steps=HORIZON),
        "theirs, tuned": lambda settings, seed: peer.run(
            settings, seed, jobs, embed=True, **limits
        ),
        "theirs, defaults": lambda settings, seed: peer.run(settings, seed, 1, **limits),
    }

    def seconds(name: str, settings: dict | None, seed: int) -> float:
        key = f"{name} {settings} seed {seed} jobs {jobs}"
        if key not in record:
            record[key] = time_to_score(learners[name](settings, seed))
            options.record.write_text(json.dumps(record, indent=1))
        print(key, record[key], flush=True)
        return record[key]["seconds"]

    for name in ("ours", "theirs, tuned"):
        best = min(GRID, key=lambda settings: seconds(name, settings, 0))
        print(f"== {name}: {sorted(seconds(name, best, seed) for seed in (1, 2, 3))} s with {best}")
    seconds("theirs, defaults", None, 1)


if __name__ == "__main__":
    main()
