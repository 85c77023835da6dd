"""Counts the alarms of `check` on games that are unchanged, or only rewritten."""

import random
import shutil
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from regressions import Result, kept

from .checking import check_edits
from .edit import Edit
from .generator import add
from .workshop import Workshop

# For each game, its runs of each sort and the steps in one. Crafter is slow to start.
RUNS = {
    "crafter": (2, 1000),
    "minigrid": (10, 2000),
    "cave": (16, 2000),
    "seaquest": (44, 3000),
    "poker": (14, 1000),
    "taxi": (14, 3000),
}
_REWRITES = (10, 30)


def quiet(options: Namespace) -> None:
    with ProcessPoolExecutor(2) as pool:
        for sort in ("unchanged", "rewritten"):
            alarms = total = 0
            for name in options.games:
                workshop, seeds = Workshop(name, options.out), range(RUNS[name][0])
                folder = options.out / "quiet" / options.run / sort / name
                edits = [_rewrites(workshop, seed) if sort == "rewritten" else [] for seed in seeds]
                runs = [*pool.map(partial(_run, name, options.out, folder), seeds, edits)]
                raised = [seed for seed in seeds if runs[seed]["status"] != 0]
                print(f"  {name}, {sort}: {len(raised)} alarms in {len(runs)} runs", flush=True)
                for seed in raised:
                    print(f"    Status {runs[seed]['status']} in {folder / str(seed)}")
                alarms, total = alarms + len(raised), total + len(runs)
            print(f"{sort}: {alarms} alarms in {total} runs", flush=True)


def _rewrites(workshop: Workshop, seed: int) -> list[Edit]:
    chance = random.Random(f"{workshop.name} {seed}")
    return add([], workshop.rewrites, "rewrite", chance.randint(*_REWRITES), chance)


def _run(name: str, root: Path, folder: Path, seed: int, edits: list[Edit]) -> Result:
    out, run = folder / str(seed), partial(check_edits, steps=RUNS[name][1], seed=seed, jobs=1)
    result: Result = kept(out / "check.json", run, Workshop(name, root), edits, out)
    if result["status"] == 0:
        for version in ("old", "new"):
            shutil.rmtree(out / version, ignore_errors=True)
    return result
