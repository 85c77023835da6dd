"""Trains PPO with its defaults, and then its peers on the same games. Each run has one core.

cd benchmarks && ../run python -m learning [CASE...] [--seeds 5] [--peer-seeds 3] [--out DIR]

--peers chooses among stable_baselines, which is installed as needed, and puffer, which has to be on
PYTHONPATH: see docs/reference/figures.md. Finished runs are kept, so the benchmark resumes.
"""

import argparse
import importlib
import json
import math
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import Queue
from pathlib import Path
from statistics import median
from typing import Any

import playprobe
from playprobe.versions.resolving.pip import install

from .cases import CASES
from .race import Race

EPISODES = 100  # The last so many of training have to have the score, as have the final test's.
PATIENCE, LEAST_SECONDS = 3.2, 30  # The peer gets this many times our median, or else so long.
RACED = ("doorkey", "memory", "pendulum", "breakout")
PACKAGES = {"stable_baselines": ("stable-baselines3==2.9.2", "sb3-contrib==2.9.2"), "puffer": ()}
SETUPS = {"stable_baselines": ("zoo", "wide"), "puffer": ("wide", "narrow")}


def ours(name: str, seed: int) -> dict[str, Any]:
    case = CASES[name]
    with tempfile.TemporaryDirectory() as scratch:
        trained = playprobe.train(
            "ppo",
            case.game,
            case.package and f"pip:{case.package}",
            agent_options={"episodes": EPISODES},
            **{"budget": case.budget, "seed": seed, "jobs": 1, "device": "cpu", "html": False},
            **{"out": scratch, "state": scratch} | case.options,
        )
        rows = map(json.loads, (trained.folder / "progress.jsonl").read_text().splitlines())
        return {
            "reached_after": reached_after([r for r in rows if "episode/count" in r], case.score),
            "steps": trained.metrics["steps"],
            "score": trained.evaluation[case.measure],
        }


def reached_after(rows: list[dict[str, float]], score: float) -> float | None:
    for end, row in enumerate(rows):
        count = total = 0.0
        for earlier in rows[end::-1]:
            count += earlier["episode/count"]
            total += earlier["episode/count"] * earlier["episode/return"]
            if count >= EPISODES:
                break
        if count >= EPISODES and total / count >= score:
            return row["seconds"]
    return None


def theirs(peer: str, name: str, setup: str, seed: int, seconds: float) -> dict[str, Any]:
    for package in filter(None, (*PACKAGES[peer], CASES[name].package)):
        sys.path += map(str, install(package, print))
    race = Race(name, seconds, EPISODES)
    return race.result(importlib.import_module(f".{peer}", __package__).run(race, setup, seed))


def kept(folder: Path, work: Any, *arguments: Any) -> dict[str, Any]:
    file = folder / f"{'-'.join(map(str, (work.__name__, *arguments[:4])))}.json"
    if not file.exists():
        file.write_text(json.dumps(work(*arguments)))
    result: dict[str, Any] = json.loads(file.read_text())
    print(file.stem, result, flush=True)
    return result


def seconds_of(result: dict[str, Any]) -> float:
    return result["reached_after"] or math.inf


def take_a_core(cores: Any) -> None:
    os.sched_setaffinity(0, {cores.get()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--peer-seeds", type=int, default=3)
    parser.add_argument("--peers", nargs="*", choices=SETUPS, default=["stable_baselines"])
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "build/learning")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    names, cores = options.cases or [*CASES], Queue()
    for core in os.sched_getaffinity(0):
        cores.put(core)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), None, take_a_core, (cores,)) as pool:

        def run(work: Any, calls: dict[Any, tuple[Any, ...]]) -> dict[Any, dict[str, Any]]:
            jobs = {key: pool.submit(kept, options.out, work, *own) for key, own in calls.items()}
            return {key: job.result() for key, job in jobs.items()}

        seeds = range(1, options.seeds + 1)
        own = run(ours, {(name, seed): (name, seed) for name in names for seed in seeds})
        times = {name: median(seconds_of(own[name, seed]) for seed in seeds) for name in names}
        allowed = {
            name: max(PATIENCE * min(times[name], CASES[name].budget), LEAST_SECONDS)
            for name in names
            if name in RACED
        }
        races = [(peer, name) for peer in options.peers for name in allowed]
        # A peer's better setup on seed 0 is the one that is measured.
        tried = [(peer, name, setup) for peer, name in races for setup in SETUPS[peer]]
        trials = run(theirs, {key: (*key, 0, allowed[key[1]]) for key in tried})
        ranks = {key: (seconds_of(trial), -trial["score"]) for key, trial in trials.items()}
        best = [min((key for key in tried if key[:2] == race), key=ranks.get) for race in races]
        raced = range(1, options.peer_seeds + 1)
        peers = run(theirs, {(k, s): (*k, s, allowed[k[1]]) for k in best for s in raced})
    for name in names:
        scores = [round(own[name, seed]["score"], 3) for seed in seeds]
        print(f"== {name}: {scores}, for {CASES[name].score}; after {times[name]:.1f} s")
        for key in (key for key in best if key[1] == name):
            other = median(seconds_of(peers[key, seed]) for seed in raced)
            score = median(peers[key, seed]["score"] for seed in raced)
            print(f"   {key}: after {other:.1f} s of {allowed[name]:.0f}, at {score:.2f}")


if __name__ == "__main__":
    main()
