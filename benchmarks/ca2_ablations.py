"""Trains CA2's variants on one set of demonstrations with equal updates, and compares them.

./run python benchmarks/ca2_ablations.py [STUDY...] [--seeds 5] [--out DIR]

The data is that of a case of ca2_success.py, which is run if need be. Finished runs are kept.
"""

import argparse
import json
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ca2_success import CASES, trained
from scipy.stats import ttest_rel

import playprobe
from playprobe import _core
from playprobe.commands.compare.measures import Estimate
from playprobe.formats.scenario import find_scenarios

BATCH = 512
TEST_SEEDS = 16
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
UPDATES = {"kitchen-keys": 600, "blockworld": 800}


def train(study: str, variant: Variant, seed: int, data: Path, folder: Path) -> dict[str, float]:
    """Success by function."""
    out = folder / f"{study}-{variant}-{seed}"
    if not (out / "report.json").exists():
        own = {"method": variant.method, "stack": variant.stack, "improve": 0}
        playprobe.train(
            "ca2",
            CASES[study][0],
            agent_options=own | {"episodes": TEST_SEEDS, "batch": BATCH},
            steps=UPDATES[study] * BATCH,
            trace=variant.trace,
            **{"data": data, "seed": seed, "jobs": 1, "device": "cpu", "out": out},
            state=out / "state",
            html=False,
        )
        shutil.rmtree(out / "state")
    report = json.loads((out / "report.json").read_text())
    return {each["function"]: each["success"] for each in report["functions"]}


def bred(study: str, seed: int, folder: Path) -> dict[str, float]:
    """A GA has no policy, so the suite that it finds is played on the unseen seeds, skipping what
    is not legal. A function is tried by the scenario that reached it."""
    game, out = str(CASES[study][0]), folder / f"{study}-ga-{seed}"
    if not (out / "report.json").exists():
        steps = UPDATES[study] * BATCH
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
        runs = [entered(console, UNSEEN + number, actions) for number in range(TEST_SEEDS)]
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
            for variant in VARIANTS
        } | {("ga", seed): pool.submit(bred, study, seed, folder) for seed in seeds}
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
    parser.add_argument("studies", nargs="*", metavar="STUDY", help=", ".join(UPDATES))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--out", type=Path, default=Path("build/ca2"))
    options = parser.parse_args()
    for study in options.studies or UPDATES:
        compare(study, range(options.seeds), options.out)


if __name__ == "__main__":
    main()
