"""Verdicts on true and false notes about changed numbers in third-party games."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from mutants import copy
from regressions import Result, kept

from playprobe.versions.resolving.pip import install

from .checking import check, import_path
from .number_changes import UPDATES, Update
from .wordings import notes_on


def verdicts(options: Namespace) -> None:
    counts: Counter[tuple[bool, bool, str]] = Counter()
    for number, update in enumerate(x for x in UPDATES if x.half == options.half):
        out = options.out / "verdicts" / f"{options.half}-{number}" / options.run
        result = kept(out / "check.json", _check, update, out, options.budget or update.seconds)
        judged = iter(result["notes"])
        shown = {(x["file"], x["line"]) for x in result["edits"] if x["status"] == "changes_play"}
        for change, line in zip(update.changes, result["lines"], strict=True):
            reached = (change.file, line) in shown
            for is_true in notes_on(change).values():
                note = next(judged)
                counts[reached, is_true, note["verdict"]] += 1
                is_right = note["verdict"] == ("confirmed" if is_true else "contradicted")
                if options.half == "study" and not is_right:
                    print(
                        f"{reached=} {is_true=} {note['verdict']}: {note['text']} {note['reason']}"
                    )
    _summarise(counts)


def _summarise(counts: Counter[tuple[bool, bool, str]]) -> None:
    for reached in (True, False):
        for is_true in (True, False):
            own = {key[2]: n for key, n in sorted(counts.items()) if key[:2] == (reached, is_true)}
            print(
                f"{'true' if is_true else 'false'} notes, edit {'' if reached else 'not '}reached:",
                own,
            )
    reached_notes = sum(n for key, n in counts.items() if key[0])
    decided = sum(
        n for key, n in counts.items() if key[0] and key[2] in ("confirmed", "contradicted")
    )
    print(
        f"{decided} of {reached_notes} with a reached edit are decided, of {counts.total()} in all"
    )


def _check(update: Update, out: Path, budget: float) -> Result:
    release, dependencies = install(update.release, print)
    copy(release, out / "old")
    copy(release, out / "new")
    lines = []
    for change in update.changes:
        file = out / "new" / change.file
        text, before = file.read_text(), change.text.format(f"{change.old:g}")
        place = text.index(before) + len(change.text.partition("{}")[0].format())
        lines.append(text.count("\n", 0, place) + 1)
        file.write_text(text.replace(before, change.text.format(f"{change.new:g}"), 1))
    notes = [note for change in update.changes for note in notes_on(change)]
    with import_path(dependencies):
        result = check(
            update.game, [out / "old", out / "new"], out, "\n".join(notes), budget=budget
        )
    if len(result["notes"]) != len(notes):
        raise RuntimeError(f"{len(notes)} notes were written, and {len(result['notes'])} read")
    return result | {"lines": lines}
