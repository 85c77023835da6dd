"""Runs `check` and the baselines on the seeded updates of one half."""

from argparse import Namespace
from collections import Counter
from functools import partial

from regressions import Result, kept

from .baselines import PEERS, against_release
from .checking import check_edits, stored
from .generator import Update, updates
from .naming import named
from .scores import ALONE_SECONDS, SECONDS, Outcome, summarise


def seeded(options: Namespace) -> None:
    total: Counter[str] = Counter()
    for update in updates(options.half, options.games, options.out):
        if options.baselines:
            _baselines(update)
        elif not options.summary:
            _check(update, options)
        outcome = _outcome(update, options.run)
        total += (counts := outcome.counts())
        print(f"{update}: {outcome.line(counts)}", flush=True)
        if options.half == "study":  # The other half's misses are not for looking at.
            print(*(f"    {mistake}\n" for mistake in outcome.mistakes()), sep="", end="")
    summarise(options.half, total)


def alone(options: Namespace) -> None:
    """Gives `check` each silent edit that nothing has shown so far, with no other beside it."""
    for update in updates(options.half, options.games, options.out):
        outcome = _outcome(update, options.run)
        if outcome.run is None or outcome.missing():
            print(f"{update}: left out, until `check` and the baselines have run on it")
            continue
        for edit in outcome.silent:
            if edit not in outcome.shown():
                out = update.folder / "alone" / str(update.edits.index(edit))
                run = partial(check_edits, budget=options.budget or ALONE_SECONDS)
                kept(out / "check.json", run, update.workshop, [edit], out)
    seeded(Namespace(**vars(options) | {"baselines": False, "summary": True}))


def _check(update: Update, options: Namespace) -> Result:
    out, budget = update.folder / options.run, options.budget or SECONDS
    details = (update.workshop, update.edits, out, update.notes)
    return kept(out / "check.json", lambda: check_edits(*details, budget=budget, replay=True))


def _baselines(update: Update) -> None:
    workshop, edits, folder = update.workshop, update.edits, update.folder
    rewrites = [edit for edit in edits if edit.kind == "rewrite"]
    control = kept(folder / "rewrites.json", against_release, "random", workshop, rewrites, 1)
    if "seconds" in control:
        print(f"{update}: its rewrites change play, which is a fault of the generator")
    for peer in PEERS:
        kept(folder / f"{peer}.json", against_release, peer, workshop, edits, SECONDS)
        for number, edit in enumerate(edits):
            if edit.kind != "rewrite" and not edit.note:
                seconds = ALONE_SECONDS if edit.changes else SECONDS / len(edits)
                file = folder / "alone" / str(number) / f"{peer}.json"
                kept(file, against_release, peer, workshop, [edit], seconds)


def _outcome(update: Update, label: str) -> Outcome:
    folder = update.folder
    alone = {
        edit: stored(folder / "alone" / str(number), *PEERS, "check")
        for number, edit in enumerate(update.edits)
    }
    run = stored(folder / label, "check").get("check")
    names = named(run, update.edits) if run else []
    return Outcome(update.edits, run, names, stored(folder, *PEERS), alone)
