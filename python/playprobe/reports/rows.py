"""A report as a list of things that passed or failed, which every format shows."""

import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from playprobe.formats.report import Finding, Report
from playprobe.reports import ledger
from playprobe.reports.ledger import EditEntry, Remark

Outcome = Literal["failed", "passed", "skipped"]
_ORDER = ("failed", "passed", "skipped")
_NOT_TESTABLE = "not testable"
NOWHERE = "nowhere"  # The group of the row which says that play got there.
_FOLDED_WIDTH = 120
_NOTE_OUTCOMES: dict[str, Outcome] = {"confirmed": "passed", "contradicted": "failed"}


@dataclass(frozen=True)
class Row:
    group: str  # Such as "notes" or "findings".
    label: str
    text: str
    outcome: Outcome
    id: str = ""
    detail: str = ""
    scenarios: tuple[str, ...] = ()  # Relative to the report.
    steps: int | None = None
    file: str = ""  # Of the edit, in the new version.
    line: int = 0
    edits: tuple[str, ...] = ()  # Their ids.
    remarks: tuple[Remark, ...] = ()
    short_remarks: tuple[Remark, ...] = ()  # The first few of each sort.

    @property
    def location(self) -> str:
        return ledger.location(self.file, self.line)


def rows_of(report: Report, fail_on: Collection[str]) -> list[Row]:
    """Those that fail the run come first."""
    edits = {edit["id"]: edit for edit in report.edits}
    rows = [
        *(note_row(note, fail_on, edits) for note in report.notes),
        *(finding_row(finding, fail_on, edits=edits) for finding in report.findings),
        *(finding_row(fault, (), "in both versions") for fault in report.known_faults),
        *_stored_rows(report.stored_scenarios, fail_on),
        *_edit_rows(ledger.without_findings(report), fail_on),
    ]
    return sorted(rows, key=lambda row: _ORDER.index(row.outcome))


def folded(rows: Sequence[Row]) -> list[Row]:
    """With one last row for all the notes that are not about play."""
    aside = [row for row in rows if row.label == _NOT_TESTABLE]
    if len(aside) < 2:
        return list(rows)
    texts = [row.text for row in aside]
    summary = textwrap.shorten(f"{len(texts)} notes: {' | '.join(texts)}", _FOLDED_WIDTH)
    whole = Row("notes", _NOT_TESTABLE, summary, "skipped", detail="\n".join(texts))
    return [*(row for row in rows if row.label != _NOT_TESTABLE), whole]


def note_row(note: dict[str, Any], fail_on: Collection[str], edits: Mapping[str, EditEntry]) -> Row:
    verdict = note["verdict"]
    outcome = _NOTE_OUTCOMES.get(verdict, "skipped")
    return Row(
        "notes",
        verdict.replace("_", " "),
        note["text"],
        "skipped" if outcome == "failed" and verdict not in fail_on else outcome,
        detail=ledger.note_reason(note, edits),
        scenarios=tuple(note["scenarios"]),
        steps=note["steps"] if note["scenarios"] else None,
        edits=tuple(note.get("edits", ())),
    )


def finding_row(
    finding: Finding,
    fail_on: Collection[str],
    label: str = "",
    edits: Mapping[str, EditEntry] | None = None,
) -> Row:
    outcome: Outcome = "failed" if finding.kind in fail_on else "skipped"
    detail = finding.detail
    if finding.declared:
        label, outcome = "declared", "passed"
    elif finding.accepted is not None:
        label, outcome, detail = "accepted", "skipped", f"{finding.accepted}\n{detail}".strip()
    label = label or ("undeclared" if finding.kind == "change" else finding.kind)
    return Row(
        "findings",
        label,
        finding.summary,
        outcome,
        finding.id,
        detail,
        scenarios=(finding.scenario,),
        steps=None if finding.is_of_random_play else finding.steps,
        file=finding.file,
        line=finding.line,
        edits=tuple(finding.edits),
        remarks=tuple(ledger.remarks_on(finding, edits or {})),
        short_remarks=tuple(ledger.remarks_on(finding, edits or {}, ledger.FEW)),
    )


def _edit_rows(edits: Sequence[EditEntry], fail_on: Collection[str]) -> Iterator[Row]:
    for name, status in ledger.STATUSES.items():
        outcome: Outcome = "failed" if name in fail_on else "skipped"
        for edit in edits:
            if edit["status"] == name and name not in ledger.QUIET:
                yield Row(
                    "edits",
                    status.label,
                    ledger.with_commit(edit["text"], edit["commit"]),
                    outcome,
                    edit["id"],
                    edit["detail"],
                    file=edit["file"],
                    line=edit["line"],
                    edits=(edit["id"],),
                )


def _stored_rows(stored: list[dict[str, Any]], fail_on: Collection[str]) -> Iterator[Row]:
    for each in stored:
        outcome: Outcome = "passed" if each["result"] == "passed" else "skipped"
        if outcome != "passed" and "scenario" in fail_on:
            outcome = "failed"
        lines = [each["scenario"], *each["failures"]]
        lines += [f"A repair is in {each['repair']}."] * bool(each["repair"])
        label = f"scenario {each['result'].replace('_', ' ')}"
        yield Row("scenarios", label, each["name"], outcome, detail="\n".join(lines))


def title_of(report: Report) -> str:
    names = (version["name"] for version in report.versions.values())
    return f"{report.command} {report.game.rpartition('/')[2]}: {' to '.join(names)}"


def headline(status: int, rows: Sequence[Row], edits: Sequence[EditEntry] = ()) -> str:
    failed = sum(row.outcome == "failed" for row in rows)
    if status == 1:
        return f"{failed} thing{'s' * (failed != 1)} to fix" if failed else "Something to fix"
    if any(row.group == NOWHERE for row in rows):
        return "Play got nowhere"
    if status == 0 and (doubts := sum(row.group in ("symptoms", "unreached") for row in rows)):
        return f"No fault found, but {doubts} thing{'s' * (doubts != 1)} to look at"
    return ledger.with_gaps("Nothing to fix", edits) if status == 0 else "The job was not finished"
