"""Trains CA2's variants on one set of demonstrations with equal updates, and compares them.

./run python benchmarks/ca2_ablations.py [STUDY...] [--seeds N] [--out DIR]

The data is that of one run of the full model, which is made if need be. Finished runs are kept.
"""

import argparse
import json
import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ca2_success import CASES, EXAMPLES, trained
from scipy.stats import ttest_rel

import playprobe
from playprobe import _core
from playprobe.commands.compare.measures import Estimate
from playprobe.formats.scenario import find_scenarios

BATCH = 512
UNSEEN = 2**31  # The first seed of `train`'s final test.
LIMIT = 200
VERSION = "4-clean"


@dataclass(frozen=True)
class Variant:
    method: str = "transformer"
    stack: str = "trace"
    trace: str = "exact"

    def __str__(self) -> str:
        return f"{self.method}-{self.stack}-{self.trace}"


FULL = Variant()
VARIANTS = [
    *(Variant(m, stack) for m in ("transformer", "bc", "iql") for stack in ("trace", "none")),
    Variant(stack="zeros"),
    Variant(stack="noise"),
    Variant(trace="sample"),
]


@dataclass(frozen=True)
class Study:
    updates: int = 400
    seeds: int = 3
    test_seeds: int = 8
    variants: Sequence[Variant] = (FULL, Variant(stack="none"))


# The last three hide what their creatures, dwarves or boxes hold from their facts.
STUDIES = {
    "kitchen-keys": Study(600, 5, 16, VARIANTS),
    "blockworld": Study(test_seeds=16),
    "kitchen-frames-brief": Study(updates=300),
    "crafter": Study(),
    "cave": Study(),
    "minigrid": Study(test_seeds=16),
}
CASES |= {
    "kitchen-frames-brief": ("kitchen:keys", {"observe": "frames", "budget": 40}),
    "cave": (EXAMPLES / "colossal_cave.py", {"at": "pip:adventure==1.6", "budget": 60}),
    "minigrid": (
        "gym:minigrid:MiniGrid-ObstructedMaze-1Dlh-v0",
        {"at": "pip:minigrid==3.3.0", "budget": 40},
    ),
}


def train(study: str, variant: Variant, seed: int, data: Path, folder: Path) -> dict[str, float]:
    """Success by function."""
    out = folder / f"{study}-{variant}-{seed}"
    if not (out / "report.json").exists():
        (game, given), run = CASES[study], out / "state" / "run"
        options = {name: value for name, value in given.items() if name != "budget"}
        if variant.trace == "exact":  # As a run that was killed leaves it, so nothing is replayed.
            shutil.copytree(data / "data", run / "data", dirs_exist_ok=True)
            (run / ".lock").touch()
        else:
            options |= {"data": data, "trace": variant.trace}
        own = {"method": variant.method, "stack": variant.stack, "improve": 0, "batch": BATCH}
        playprobe.train(
            "ca2",
            game,
            agent_options=own | {"episodes": STUDIES[study].test_seeds},
            steps=STUDIES[study].updates * BATCH,
            **options | {"seed": seed, "jobs": 1, "device": "cpu", "out": out, "model": run},
            **{"state": out / "state", "html": False, "graph": False},
        )
        shutil.rmtree(out / "state")
    report = json.loads((out / "report.json").read_text())
    return {each["function"]: each["success"] for each in report["functions"]}


def bred(study: str, seed: int, folder: Path) -> dict[str, float]:
    """A GA has no policy, so the suite that it finds is played on the unseen seeds, skipping what
    is not legal. A function is tried by the scenario that reached it."""
    game, out = str(CASES[study][0]), folder / f"{study}-ga-{seed}"
    if not (out / "report.json").exists():
        steps = STUDIES[study].updates * BATCH
        playprobe.reach(
            game,
            at=VERSION,
            all=True,
            agent="ga",
            steps=steps,
            seed=seed,
            jobs=1,
            out=out,
            state=out,
        )
    console = _core.Console(_core.builtin_game(game, VERSION))
    success: dict[str, float] = {}
    for scenario in find_scenarios([out / "scenarios"], None):
        actions = [turn.input for turn in scenario.turns if turn.input is not None]
        runs = [
            entered(console, UNSEEN + number, actions)
            for number in range(STUDIES[study].test_seeds)
        ]
        for turn in scenario.turns:
            success |= {name: fmean(name in run for run in runs) for name in turn.expect.calls}
    return success


def entered(console: _core.Console, seed: int, actions: list[str]) -> set[str]:
    console.reset(seed)
    names, steps = set(), 0
    for action in actions:
        if console.over or steps == LIMIT:
            break
        if console.legal is None or action in console.legal:
            console.step(action)
            steps += 1
            names |= {name for stack in console.calls for name in stack}
    return names


def compare(study: str, seeds: range, folder: Path) -> None:
    source = trained(study, 1, folder)
    report: dict[str, Any] = json.loads(source.read_text())
    data = source.parent / report["model"]
    hard = {
        each["function"]: each["random"] for each in report["functions"] if each["random"] < 0.5
    }
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = {
            (str(variant), seed): pool.submit(train, study, variant, seed, data, folder)
            for seed in seeds
            for variant in STUDIES[study].variants
        }
        if STUDIES[study].variants is VARIANTS:
            jobs |= {("ga", seed): pool.submit(bred, study, seed, folder) for seed in seeds}
    rates: dict[str, list[float]] = {}
    for (name, _), job in jobs.items():
        success = {key.split(":")[-1]: value for key, value in job.result().items()}
        rates.setdefault(name, []).append(
            100 * fmean(success.get(f.split(":")[-1], 0) for f in hard)
        )

    print(f"{study}: {len(hard)} hard functions; random play {100 * fmean(hard.values()):.1f}%")
    for name, own in rates.items():
        line = f"  {name:28} {Estimate.of(own)}"
        partner = name.replace("-none-", "-trace-")
        for other in dict.fromkeys([str(FULL), partner]).keys() - {name}:
            gap = Estimate.of([a - b for a, b in zip(own, rates[other], strict=True)])
            line += f"   against {other}: {gap}, p = {ttest_rel(own, rates[other]).pvalue:.3f}"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=", ".join(STUDIES))
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--out", type=Path, default=Path("build/ca2"))
    options = parser.parse_args()
    for study in options.studies or STUDIES:
        compare(study, range(options.seeds or STUDIES[study].seeds), options.out)


if __name__ == "__main__":
    main()
