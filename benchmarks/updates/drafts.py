"""Whether the notes that `playprobe notes` drafts for a seeded update then pass `check`."""

import shutil
from argparse import Namespace
from collections import Counter

from regressions import Result, kept

import playprobe

from .checking import check, import_path
from .generator import Update, updates

SECONDS = 20  # For each of the two runs.


def drafts(options: Namespace) -> None:
    total: Counter[str] = Counter()
    for update in updates(options.half, options.games, options.out):
        out = update.folder / f"drafts-{options.run}"
        result = kept(out / "check.json", _round_trip, update, options)
        notes = result.get("notes", [])
        unconfirmed = [x for x in notes if x["verdict"] != "confirmed"] * bool(result["drafted"])
        left = [x for x in result["findings"] if x["kind"] == "change" and not x["declared"]]
        is_clean = result["status"] != 2 and not unconfirmed and not left
        total += Counter(updates=1, clean=int(is_clean), none_undeclared=int(not left))
        total += Counter(
            notes=result["drafted"], unconfirmed=len(unconfirmed), undeclared=len(left)
        )
        total += Counter(contradicted=sum(x["verdict"] == "contradicted" for x in notes))
        print(
            f"{update}: {len(unconfirmed)} of {result['drafted']} unconfirmed, {len(left)} left",
            flush=True,
        )
        if options.half == "study":
            for note in unconfirmed:
                print(f"    {note['verdict']}: {note['text']} ({note['reason']})")
    print(dict(total))


def _round_trip(update: Update, options: Namespace) -> Result:
    """The second run starts from nothing, as a studio's CI would."""
    workshop, out = update.workshop, update.folder / f"drafts-{options.run}"
    versions = [workshop.write([], out / "old"), workshop.write(update.edits, out / "new")]
    game, budget = workshop.subject.game, options.budget or SECONDS
    with import_path(workshop.dependencies):
        folders = {"out": out / "draft", "state": out / "state"}
        drafted = playprobe.draft_notes(
            game, *versions, budget=budget, jobs=2, html=False, **folders
        )
        shutil.rmtree(out / "state", ignore_errors=True)
        result = check(game, versions, out, drafted.text, budget=budget)
    return result | {"drafted": drafted.text.count("<!-- edit")}
