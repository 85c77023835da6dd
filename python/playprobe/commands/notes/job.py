"""`notes`: drafts an update's patch notes from what its edits do to play."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from playprobe.commands.check.job import check_subjects, old_and_new
from playprobe.formats.report import Report
from playprobe.jobs.preparing.opening import Game, Version
from playprobe.jobs.searching.search import opened
from playprobe.notes.matching.drafting import Heading
from playprobe.options.commands.check import CheckOptions
from playprobe.options.settings_file import resolve_settings


@dataclass(frozen=True)
class DraftNotes:
    text: str  # A changelog's entry, in Markdown.
    report: Report

    @property
    def status(self) -> int:
        return self.report.status


def draft_notes(
    game: Game | None = None,
    old: Version | None = None,
    new: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> DraftNotes:
    """Takes the options of `check`, and reads no notes. Faults are left to the report."""
    given = {"game": game, "old": old, "new": new, **options, "fail_on": "none"}
    settings = resolve_settings(CheckOptions, "check", given, config)
    with opened("check", settings, old_and_new(settings, "notes"), owner="notes") as (both, out):
        report = check_subjects(settings, both, None, out)
    return DraftNotes(_entry(report), report)


def _entry(report: Report) -> str:
    """Changes that come to one sentence share it, and a hidden marker ties it to their edits."""
    edits: dict[tuple[str, str], list[str]] = {}
    for finding in report.findings:
        if proposed := finding.proposed_note:
            edits.setdefault((proposed["heading"], proposed["text"]), []).extend(finding.edits)
    lines = ["## Unreleased"]
    for heading in get_args(Heading):
        notes = [
            f"- {text}" + f" <!-- edit {', '.join(dict.fromkeys(ids))} -->" * bool(ids)
            for (own, text), ids in edits.items()
            if own == heading
        ]
        lines += ["", f"### {heading}", "", *notes] * bool(notes)
    is_settled = all(edit["status"] not in ("not_reached", "undecided") for edit in report.edits)
    if not report.findings and not report.status and is_settled:
        lines += ["", "- No gameplay changes."]
    return "\n".join(lines) + "\n"
