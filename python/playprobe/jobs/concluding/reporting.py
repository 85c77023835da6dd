"""Turns what a search returned into a report, with its scenarios and its exit status."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from playprobe import _core
from playprobe.files.out_folder import OutFolder
from playprobe.formats.accepted import stale_entries
from playprobe.formats.report import FILE_NAME, Report
from playprobe.jobs.concluding.explaining import Explanation, ledger
from playprobe.jobs.concluding.measured import balance_entries
from playprobe.jobs.concluding.note_entries import note_entries
from playprobe.jobs.concluding.scenario_writer import ScenarioWriter
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.knowledge.store import Store
from playprobe.options.groups import SearchOptions
from playprobe.options.masks import NAME, TEXT, is_masked
from playprobe.reports import lcov
from playprobe.versions.workspace.subject import Subject

_SHAPE = re.compile(r"len\(.*\)|.* is None")


def report_of(
    command: str,
    settings: SearchOptions,
    subjects: dict[str, Subject],
    result: _core.JobResult,
    explanation: Explanation,
    briefing: Briefing,
    store: Store | None,
    out: OutFolder,
) -> Report:
    played = next(reversed(subjects.values()))
    writer = ScenarioWriter(settings, subjects, out, [*settings.mask, *result.masked])
    findings = [
        replace(writer.write(each, briefing.notes), accepted=briefing.accepted.get(each.id))
        for each in explanation.findings
        if not each.shown.in_both
    ]
    known_faults = [writer.write(each, ()) for each in explanation.findings if each.shown.in_both]
    edits = ledger(briefing.edits, result, explanation.findings, briefing.targets)
    notes = note_entries(briefing, result, explanation, findings, writer, store, played.version)
    if notes:
        writer.list_tests()
    shortfall = _shortfall(settings, result, comparing=len(subjects) == 2)
    problems = {finding.kind for finding in findings if finding.needs_fixing}
    if any(each["result"] != "passed" for each in briefing.stored):
        problems.add("scenario")
    problems |= {"contradicted"} & {note["verdict"] for note in notes}
    problems |= {"not_reached"} & {edit["status"] for edit in edits}
    failed = settings.fail_on & problems
    origins = result.origins[-len(subjects) :]
    shown = {TEXT, *(mask for mask in settings.mask if mask.startswith(TEXT))}.union(
        *(coverage.facts for coverage in result.coverage)
    )
    masked = {
        mask: "masked in the settings" + ", but matches no fact" * (not _matches(shown, [mask]))
        for mask in settings.mask
        if mask not in briefing.survey_masks
    }
    masked |= {mask: why for mask, why in briefing.survey_masks.items() if _hides(mask, shown)}
    masked |= {fact: f"it varies between two plays: {how}" for fact, how in result.masked.items()}
    coverage = result.coverage[-1]
    lines = coverage.lines
    metrics = _metrics(result, briefing.cluster_seconds, comparing=len(subjects) == 2)
    if result.last_cause_seconds and not settings.steps:
        metrics["seconds_to_last_cause"] = round(result.last_cause_seconds, 2)
    playable = lcov.playable_code(played, coverage) if lines else {}
    if lines:
        out.add(lcov.FILE_NAME, lcov.as_lcov(playable, coverage))
    if lines and played.library_lines:
        metrics["lines"] = sum(
            len({*playable.get(f, ()), *lines.get(f, ())}) for f in {*playable, *lines}
        )
    changed = {file: own for file, own in briefing.diff.playable.items() if file in playable}
    # A step that ends its process leaves no trace, but its stack.
    stacks = "".join(f"{each.detail}\n" for each in (*findings, *known_faults))
    left = {
        file: {
            n for n in own - lines.get(file, set()) if f", {Path(file).name}:{n}\n" not in stacks
        }
        for file, own in changed.items()
    }
    missed = {file: sorted(own) for file, own in left.items() if own}
    if total := sum(map(len, changed.values())):
        metrics["changed_lines"] = total
        metrics["changed_lines_reached"] = total - sum(map(len, missed.values()))
    return Report(
        command=command,
        game=played.game,
        versions={
            role: {"name": subject.version, "loaded_from": origin}
            for (role, subject), origin in zip(subjects.items(), origins, strict=True)
        },
        status=1 if failed else 2 if result.interrupted or shortfall or briefing.failures else 0,
        interrupted=result.interrupted,
        findings=findings,
        known_faults=known_faults,
        notes=notes,
        notes_from=briefing.source,
        llm=briefing.llm,
        masked=[{"fact": fact, "reason": reason} for fact, reason in masked.items()],
        unconfirmed=[
            {
                "summary": u.summary,
                "reason": u.reason,
                "seed": u.script.seed,
                "actions": u.script.actions,
            }
            for u in result.unconfirmed
        ],
        notices=[
            *briefing.failures,
            *filter(None, [shortfall]),
            *briefing.notices,
            *result.notices,
            *explanation.notices,
            *stale_entries(briefing.accepted, findings, [each.id for each in known_faults]),
        ],
        metrics=metrics,
        coverage={
            "functions": {file: sorted(names) for file, names in coverage.functions.items()},
            "lines": {file: sorted(numbers) for file, numbers in coverage.lines.items()},
            "tasks": coverage.tasks,
            "changed_lines": {file: sorted(own) for file, own in changed.items() if own},
            "changed_lines_missed": missed,
            "timeline": [
                {"steps": each.steps, "functions": each.functions, "lines": each.lines}
                for each in result.timeline
            ],
        },
        edits=edits,
        balance=balance_entries(result, briefing.edits),
        stored_scenarios=briefing.stored,
        path=settings.out / FILE_NAME,
    )


def _matches(names: set[str], masks: Sequence[str]) -> set[str]:
    return {n for n in names if is_masked(n, masks)}


def _hides(mask: str, facts: set[str]) -> bool:
    """Most of the names that only one version has are of locals and functions."""
    word = mask.removeprefix(NAME)
    return word == mask or any(word in fact and is_masked(fact, [mask]) for fact in facts)


def _shortfall(settings: SearchOptions, result: _core.JobResult, *, comparing: bool) -> str | None:
    """Why this run cannot say that there is nothing to fix."""
    if result.interrupted:
        return None
    if not result.sound_steps and not result.timeline:
        return "Nothing was played, since the new version does not start."
    if not result.sound_steps:
        return "Nothing was tested: after every reset the game is over, or fails, or is stuck."
    if result.failures:
        return " ".join(result.failures)
    if result.balance and not result.coverage[-1].facts:  # Only matches were played.
        if not any(map(_could_see_a_shift, result.balance)):
            return "Too few matches were played to compare anything. Raise --budget."
        return _unexplained(result)
    values = {fact for fact in result.coverage[-1].facts if not _SHAPE.fullmatch(fact)}
    shown = values - {"done", "truncated"} | {TEXT}
    masks = [*settings.mask]
    if comparing and TEXT in result.masked:
        masks += [*result.masked, "reward"]  # Every game has that fact, if only as zero.
    if _matches(shown, masks) == shown:
        return "Nothing was compared: the masks cover every fact and the text."
    if result.steadied:
        return (
            f"The update changed `{result.steadied[0]}`, which varies from play to play in the old "
            "version alone, so its values could not be compared. If that is meant, --mask it."
        )
    return _unexplained(result)


def _unexplained(result: _core.JobResult) -> str | None:
    if not result.unjudged:
        return None
    return f"{result.unjudged} difference(s) were seen and left unexplained. Raise --budget."


def _could_see_a_shift(standings: _core.Standings) -> bool:
    """From even odds, no win rate can move by more than half."""
    wins = [each.could_see for each in standings.shifts if each.statistic.kind.name == "wins"]
    if wins:
        return min(wins) < 1 / 2
    lengths = (each for each in standings.shifts if each.statistic.kind.name == "length")
    return any(each.could_see < max(each.value) for each in lengths)


def _metrics(
    result: _core.JobResult, seconds_elsewhere: float, *, comparing: bool
) -> dict[str, int | float]:
    coverage = result.coverage[-1]
    of_comparison = {
        "steps_new": result.new_steps,
        "steps_compared": result.compared_steps,
        "hybrids": result.hybrids,
    }
    return {
        "steps": result.steps,
        **(of_comparison if comparing else {}),
        "functions_reached": sum(map(len, coverage.functions.values())),
        "lines_reached": sum(map(len, coverage.lines.values())),
        "tasks": len(coverage.tasks),
        "tasks_done": sum(coverage.tasks.values()),
        "worker_deaths": result.worker_deaths,
        "seconds": round(result.seconds + seconds_elsewhere, 2),
    }
