"""Times `check` on five changes among 295 rewrites of code that play runs, and on them alone."""

import json
import math
import random
from argparse import Namespace
from dataclasses import asdict
from functools import partial
from statistics import median
from typing import Any

from regressions import Result, kept

from .baselines import against_release, compare
from .checking import check_edits
from .edit import CHANGING, Edit
from .generator import draw
from .naming import named
from .workshop import Workshop

CHANGES, REWRITES = 5, 295
SEEDS = 3
SECONDS = 15
GAME = "poker"  # Random play runs enough of its statements.
_TRACED_STEPS = 3000


def rewrites(options: Namespace) -> None:
    name = GAME if GAME in options.games else options.games[0]
    workshop, folder = Workshop(name, options.out), options.out / "rewrites" / name
    edits = [*map(Edit.read, kept(folder / "edits.json", _edits, workshop))]
    changes = [edit for edit in edits if edit.changes]
    print(f"{name}: {len(changes)} changes and {len(edits) - len(changes)} rewrites", flush=True)
    if options.summary:
        return
    times: dict[str, list[float]] = {"alone": [], "among rewrites": []}
    for seed in range(SEEDS):
        for label, chosen in zip(times, (changes, edits), strict=True):
            out = folder / options.run / f"{len(chosen)}-{seed}"
            run = partial(check_edits, budget=options.budget or SECONDS, seed=seed)
            result = kept(out / "check.json", run, workshop, chosen, out)
            names = set().union(*(each for _, each in named(result, chosen)))
            times[label].append(_seconds(result) if names >= {*changes} else math.inf)
            said = f"{len(names & {*changes})} named, {len(names - {*changes})} rewrites blamed"
            print(f"  Seed {seed}, {label}: {said}; {times[label][-1]:.1f} s", flush=True)
    alone, among = map(median, times.values())
    print(f"Until all are named: {alone:.1f} s alone, {among:.1f} s among the rewrites")
    print(f"  That is {among / alone:.2f} times as long")


def _seconds(run: Result) -> float:
    """What happens outside the budget, such as splitting the diff, counts in full."""
    metrics = run["metrics"]
    return float(metrics["seconds_to_last_cause"] + run["wall"] - metrics["seconds"])


def _each_shows(workshop: Workshop, edits: list[Edit]) -> bool:
    """One change may keep play from ever getting to another, which then changes nothing."""
    for edit in edits:
        others = [each for each in edits if each is not edit]
        with workshop.version(others) as old, workshop.version(edits) as new:
            versions = [(folder, workshop.dependencies) for folder in (old, new)]
            if "seconds" not in compare("random", workshop.subject.game, versions, 0.5):
                return False
    return True


def _edits(workshop: Workshop) -> list[dict[str, Any]]:
    traced = json.loads(workshop.probe("lines", workshop.release, _TRACED_STEPS).stdout)
    run = {(file, line - 1) for file, line in traced}
    offered = [e for e in workshop.offered if (e.file, e.patches[-1].start) in run]
    chance, edits = random.Random(workshop.name), []
    while len(edits) < CHANGES:
        edit = draw(offered, chance.choice(CHANGING), edits, chance)
        shown = edit and "seconds" in against_release("random", workshop, [edit], 0.5)
        if shown and workshop.starts([*edits, edit]) and _each_shows(workshop, [*edits, edit]):
            edits.append(edit)
    busy = set().union(*(edit.lines(margin=1) for edit in edits))
    spare = [edit for edit in offered if edit.kind == "rewrite"]
    chance.shuffle(spare)
    for edit in sorted(spare, key=lambda edit: len(edit.lines())):  # So that most fit.
        if len(edits) < CHANGES + REWRITES and busy.isdisjoint(edit.lines()):
            edits.append(edit)
            busy |= edit.lines()
    if "seconds" in against_release("random", workshop, edits[CHANGES:], 2):
        raise RuntimeError("the rewrites change play, which is a fault of the generator")
    return [asdict(edit) for edit in edits]
