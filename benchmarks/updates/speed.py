"""The steps that `check` gives to searching the new Crafter, against those of the bare game."""

import json
import random
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from regressions import Result, kept

from .checking import check_edits
from .generator import HALVES, add
from .scores import SECONDS
from .workshop import Workshop

CORES = 2
BARE_SECONDS = 10
REWRITES = 20


def speed(options: Namespace) -> None:
    workshop, folder = Workshop("crafter", options.out), options.out / "speed" / options.run
    rate = kept(folder / "bare.json", _bare_rate, workshop)
    print(f"The bare game, with its facts: {rate * SECONDS:,.0f} steps in {SECONDS} s")

    def ratio(label: str, run: Result) -> float:
        steps = run["metrics"].get("steps_new", 0)
        part = steps / (rate * run["budget"])
        print(f"  {label}: {steps:,} steps in {run['budget']:g} s, {part:.0%} of the bare game's")
        return part

    for half in HALVES:
        files = sorted((options.out / half / "crafter").glob(f"*/{options.run}/check.json"))
        parts = [ratio(f"Update {f.parents[1].name}", json.loads(f.read_text())) for f in files]
        print(f"{half}: a median of {median(parts):.0%}" if parts else f"{half}: no runs yet")
    if not options.summary:
        edits = add([], workshop.rewrites, "rewrite", REWRITES, random.Random(0))
        run = partial(check_edits, budget=options.budget or SECONDS)
        ratio(f"{REWRITES} rewrites", kept(folder / "check.json", run, workshop, edits, folder))


def _bare_rate(workshop: Workshop) -> float:
    """By CPU time, so that waiting for a core does not count against the bare game."""
    play = partial(workshop.probe, "speed", workshop.release)
    with ThreadPoolExecutor(CORES) as pool:
        runs = pool.map(play, [BARE_SECONDS] * CORES)
        return sum(int(run.stdout) for run in runs) / BARE_SECONDS
