"""Runs `check` once, from no stored state, and keeps what the scores need."""

import json
import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from regressions import Result

import playprobe

from .edit import Edit
from .workshop import Workshop

_FIELDS = ("id", "kind", "summary", "declared", "edits", "notes", "needs_undo", "scenario")


def check(
    game: str,
    versions: Sequence[str | Path],
    out: Path,
    notes: str = "",
    replay: bool = False,
    **options: Any,
) -> Result:
    shutil.rmtree(out / "report", ignore_errors=True)
    shutil.rmtree(state := out / "state", ignore_errors=True)
    out.mkdir(parents=True, exist_ok=True)
    options = {"jobs": 2, "html": False, "out": out / "report", "state": state} | options
    if notes:
        options["notes"] = out / "notes.md"
        options["notes"].write_text(notes)
    result: Result = {"budget": options.get("budget"), "findings": [], "edits": [], "metrics": {}}
    start = time.monotonic()
    try:
        report = playprobe.check(game, *versions, **options)
    except playprobe.PlayprobeError as error:
        print(f"  check could not do its job: {error}")
        return result | {"status": 2, "error": str(error)}
    result |= {"status": report.status, "wall": time.monotonic() - start, "metrics": report.metrics}
    findings = [{key: asdict(each)[key] for key in _FIELDS} for each in report.findings]
    promised = [f for f in findings if f["scenario"] and not (f["declared"] or f["needs_undo"])]
    if replay and promised:
        files = [out / "report" / finding["scenario"] for finding in promised]
        old, new = (playprobe.replay(files, at, state=state).results for at in versions)
        for finding, before, after in zip(promised, old, new, strict=True):
            finding["holds"] = before.passed and not after.passed
    shutil.rmtree(state, ignore_errors=True)
    return result | {"findings": findings, "edits": report.edits, "notes": report.notes}


def check_edits(
    workshop: Workshop, edits: Sequence[Edit], out: Path, notes: Sequence[str] = (), **options: Any
) -> Result:
    """Leaves both versions in `out`, so that the run can be repeated and its scenarios replayed."""
    versions = [workshop.write([], out / "old"), workshop.write(edits, out / "new")]
    with import_path(workshop.dependencies):
        text = "".join(f"- {note}\n" for note in notes)
        return check(workshop.subject.game, versions, out, text, **options)


def stored(folder: Path, *methods: str) -> dict[str, Result]:
    """The results of those methods that have run."""
    files = {method: folder / f"{method}.json" for method in methods}
    return {method: json.loads(file.read_text()) for method, file in files.items() if file.exists()}


@contextmanager
def import_path(folder: Path) -> Iterator[None]:
    """A version that is a folder brings no dependencies of its own."""
    before = os.environ.get("PYTHONPATH")
    os.environ["PYTHONPATH"] = str(folder)
    try:
        yield
    finally:
        del os.environ["PYTHONPATH"]
        if before is not None:
            os.environ["PYTHONPATH"] = before
