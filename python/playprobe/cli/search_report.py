"""The report of `check` or `explore` in the terminal: failures first, and other edits last."""

import shlex
import sys
import textwrap
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playprobe.cli.terminal import count, plain, say
from playprobe.errors import some_of
from playprobe.formats.report import Finding, Report, page_of
from playprobe.reports import ledger
from playprobe.reports.balance import summary_of
from playprobe.reports.ledger import EditEntry

if TYPE_CHECKING:
    from playprobe.commands.notes.job import DraftNotes

_NOTE_ORDER = ("contradicted", "exercised", "not_reached", "confirmed", "not_testable")
_SUMMARY_WIDTH = 72
_UNDER_TEXT = " " * 23  # Past a row's label and id.
_MASKS_SHOWN = 20  # For each reason.
_MOST_EDIT_ROWS = 20  # For each status.
_MOST_LOCATIONS = 24  # For each status that gets no rows.


def show_report(report: Report, build: str | None = None, *, written: bool = True) -> None:
    """`build` is one from the command line, which a replay has to be given too."""
    edits = {edit["id"]: edit for edit in report.edits}
    notes: dict[str, list[dict[str, Any]]] = {verdict: [] for verdict in _NOTE_ORDER}
    for note in report.notes:
        notes[note["verdict"]].append(note)
    for note in notes.pop("contradicted"):
        _note_row(note, edits)
    findings = [finding for finding in report.findings if not finding.declared]
    for finding in findings:
        label = "UNDECLARED" if finding.kind == "change" else finding.kind.upper()
        finding_row(label, finding, edits)
    untestable = notes.pop("not_testable")
    for note in chain(*notes.values()):
        _note_row(note, edits)
    if untestable:
        texts = textwrap.shorten(" | ".join(x["text"] for x in untestable), _SUMMARY_WIDTH)
        say(f"  {'not testable':<12} {count(len(untestable), 'note')}: {texts}")
    for finding in report.findings:
        if finding.declared:
            finding_row("declared", finding, edits)
    _show_other_edits(report)
    if not findings and all(note["verdict"] != "contradicted" for note in report.notes):
        declares = report.notes or report.findings
        change = "undeclared change" if declares else "change"
        change = change.replace("change", "shift") if report.command == "balance" else change
        sought = "fault" if report.command == "explore" else f"{change} or new fault"
        all_clear = f"No {sought} was found{' so far' if report.interrupted else ''}"
        say(f"  {ledger.with_gaps(all_clear, report.edits)}.")
    if report.edits and report.command != "balance":
        say(ledger.tally(report.edits))
    for line in summary_of(report.balance):
        say(line)
    _show_stored(report)
    if report.known_faults:
        say("In both versions, so not counted:")
    for finding in report.known_faults:
        finding_row(finding.kind, finding)
    _show_limits(report)
    _show_totals(report, written)
    if findings and written:
        _offer_replay(report, min(findings, key=lambda each: each.accepted is not None), build)


def show_draft(draft: "DraftNotes") -> None:
    """Only the entry goes to standard output, so that it can be added to a file."""
    report = draft.report
    for line in draft.text.splitlines() if not draft.status else ():
        print(plain(line))
    faults = [each for each in report.findings if each.kind != "change"]
    remarks = [ledger.tally(report.edits)] if report.edits else []
    remarks += [f"New {each.kind}, which gets no note: {each.summary}" for each in faults]
    for remark in (*remarks, *report.notices, f"Report: {shown_file(report.path)}"):
        print(plain(remark), file=sys.stderr)


def shown_file(report: Path) -> Path:
    """The page beside a report, if there is one."""
    return page_of(report) or report


def finding_row(label: str, finding: Finding, edits: Mapping[str, EditEntry] | None = None) -> None:
    label = label if finding.accepted is None or finding.declared else "accepted"
    what = _located(ledger.location(finding.file, finding.line), finding.summary)
    steps = "" if finding.is_of_random_play else count(finding.steps, "step")
    after = ", after another change" if finding.after_other_change else ""
    say(f"  {label:<12} {finding.id}  {what:<{_SUMMARY_WIDTH}}  {steps}{after}".rstrip())
    for remark in ledger.remarks_on(finding, edits or {}, ledger.FEW):
        say(f"{_UNDER_TEXT}{remark}")


def _located(location: str, text: str) -> str:
    return f"{location}  {text}" if location else text


def _note_row(note: dict[str, Any], edits: Mapping[str, EditEntry]) -> None:
    verdict, text = note["verdict"].replace("_", " "), note["text"]
    if verdict != "confirmed":
        text = f"{text} ({ledger.note_reason(note, edits)})"
    if verdict == "contradicted":
        verdict = verdict.upper()
    steps = count(note["steps"], "step") if note["scenarios"] else ""
    say(f"  {verdict:<12} {text:<{_SUMMARY_WIDTH + 8}}  {steps}".rstrip())


def _show_other_edits(report: Report) -> None:
    """Those that no finding has told of."""
    others = ledger.without_findings(report)
    rest = f"more in {shown_file(report.path)}"
    for name, status in ledger.STATUSES.items():
        label = status.label.upper() if name == "not_reached" else status.label
        if name in ledger.QUIET:
            _list_locations(label, ledger.locations(others, name), rest)
            continue
        own = [edit for edit in others if edit["status"] == name]
        for edit in own[:_MOST_EDIT_ROWS]:
            what = _located(ledger.location_of(edit), edit["text"])
            say(f"  {label:<12} {edit['id']}  {what}")
            if edit["detail"]:
                say(f"{_UNDER_TEXT}{edit['detail']}")
        if len(own) > _MOST_EDIT_ROWS:
            say(f"  {label:<12} and {len(own) - _MOST_EDIT_ROWS:,} {rest}")


def _list_locations(label: str, places: list[str], rest: str) -> None:
    more = len(places) - _MOST_LOCATIONS
    listed = ", ".join(places[:_MOST_LOCATIONS]) + f" and {more:,} {rest}" * (more > 0)
    lines = textwrap.wrap(
        listed, _SUMMARY_WIDTH + 12, break_long_words=False, break_on_hyphens=False
    )
    for number, line in enumerate(lines):
        say(f"  {'' if number else label:<12} {line}")


def _show_stored(report: Report) -> None:
    stored = report.stored_scenarios
    labels = {"failed": "FAILED", "outdated": "OUTDATED", "failed_before": "FAILS ON BOTH"}
    for each in stored:
        if each["result"] in labels:
            say(f"  {labels[each['result']]:<12} {each['name']} ({each['failures'][0]})")
    if stored:
        passed = sum(each["result"] == "passed" for each in stored)
        say(f"{passed} of {count(len(stored), 'stored scenario')} passed.")
    if repairs := sum(bool(each["repair"]) for each in stored):
        folder = report.path.with_name("repairs")
        say(f"{count(repairs, 'repair')} proposed in {folder}. To apply: playprobe repair")


def _show_limits(report: Report) -> None:
    by_reason: dict[str, list[str]] = {}
    for mask in report.masked:
        by_reason.setdefault(mask["reason"], []).append(mask["fact"])
    for reason, facts in by_reason.items():
        say(f"Masked: {some_of(facts, most=_MASKS_SHOWN)} ({reason})")
    if report.unconfirmed:
        suspects = count(len(report.unconfirmed), "suspect")
        say(f"Not confirmed, so not counted: {suspects}; see the report.")
    for notice in report.notices:
        say(f"Note: {notice}")


def _show_totals(report: Report, written: bool) -> None:
    metrics = report.metrics
    reached = [count(metrics["functions_reached"], "function")]
    if metrics["lines_reached"]:
        of_all = f"{metrics['lines_reached']:,} of " * ("lines" in metrics)
        reached.append(of_all + count(metrics.get("lines", metrics["lines_reached"]), "line"))
    if changed := metrics.get("changed_lines"):
        reached.append(
            f"{metrics['changed_lines_reached']} of {count(changed, 'changed line')} in functions"
        )
    if metrics["tasks"]:
        reached.append(f"{metrics['tasks_done']} of {count(metrics['tasks'], 'task')}")
    say(
        f"{'Interrupted. ' if report.interrupted else ''}{count(metrics['steps'], 'step')} in "
        f"{metrics['seconds']:.0f} s"
        + ("." if report.command == "balance" else f" reached {', '.join(reached)}.")
        + f" Report: {shown_file(report.path)}" * written
    )


def _offer_replay(report: Report, finding: Finding, build: str | None) -> None:
    version = list(report.versions.values())[-1]["name"]
    command = ["playprobe", "replay", str(report.path.parent / finding.scenario)]
    command += ["--at", version] * bool(version) + (["--build", build] if build else [])
    say(f"To see one again: {shlex.join(command)}")
    if finding.needs_undo:
        say(f"To see it pass: {shlex.join([*command, *ledger.undo_option(finding)])}")
