"""Writes the files that show a job's result to people and to CI."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playprobe.errors import Interrupted, PlayprobeError, Unfinished
from playprobe.manifest import read_manifest
from playprobe.out_folder import OutFolder
from playprobe.publishing.annotated_diff import annotated_diff
from playprobe.publishing.junit import as_junit
from playprobe.publishing.ledger import EditEntry, tally
from playprobe.publishing.markdown import as_markdown
from playprobe.publishing.page import as_page
from playprobe.publishing.rows import Row, finding_row, folded, rows_of, title_of
from playprobe.publishing.walkthrough import Terms, walk
from playprobe.report import JUNIT_FILE, PAGE_FILE, SUMMARY_FILE, Report
from playprobe.scenario import Scenario, load_scenario
from playprobe.scene import FAULTS
from playprobe.settings import Settings
from playprobe.subjects import Subject

if TYPE_CHECKING:
    from playprobe.jobs.playtest import Playtest
    from playprobe.playtesting.transcript import PlayedTurn

_MOST_WALKS = 60
_LEAST_SECONDS, _SHARE_OF_BUDGET = 4.0, 1 / 15  # For playing them.
_MOST_TURNS = 2000


def add_rows(
    out: OutFolder,
    title: str,
    rows: Sequence[Row],
    status: int,
    notices: Sequence[str] = (),
    edits: Sequence[EditEntry] = (),
    masks: Sequence[str] = (),
) -> None:
    out.add(JUNIT_FILE, as_junit(title, rows, status, notices, edits))
    out.add(SUMMARY_FILE, as_markdown(title, rows, status, notices, edits, masks))


@contextmanager
def publishing_errors(out: OutFolder, title: str) -> Iterator[None]:
    """Or a pipeline that keeps its folders would show the last run's result for this one."""
    try:
        yield
    except Unfinished:
        raise
    except (PlayprobeError, OSError) as error:
        if any(name.endswith(".xml") for name in read_manifest(out.path)):
            fresh = OutFolder(out.path, out.job)  # Without what the run had added so far.
            add_rows(fresh, title, [], 2, [str(error)])
            with suppress(PlayprobeError):
                fresh.commit(final=False)
        raise


def _search_page(report: Report, settings: Settings, subjects: Sequence[Subject]) -> str:
    out, title, rows = settings.out, title_of(report), folded(rows_of(report, settings.fail_on))
    scenarios = _scenarios(out, rows)
    faults = (*report.findings, *report.known_faults)
    terms = Terms(
        max(_LEAST_SECONDS, _SHARE_OF_BUDGET * (settings.budget or 0)),
        settings.renames,
        _masks_of(report),
        {each.scenario for each in faults if _wears_out(each.kind, each.summary)},
    )
    playable = {} if report.interrupted or subjects[-1].story else scenarios
    return as_page(
        "search.html",
        title,
        rows,
        report.status,
        report.edits,
        report=report,
        versions=[
            own["name"] if role == "at" else f"{role.capitalize()}: {own['name']}"
            for role, own in report.versions.items()
        ],
        inputs=_inputs(scenarios),
        walks=walk(playable, subjects, terms),
        tally=tally(report.edits),
        diff=annotated_diff(report.edits),
    )


def publish_playtest(
    result: "Playtest", turns: Sequence["PlayedTurn"], settings: Settings, out: OutFolder
) -> None:
    title = f"playtest {result.game.rpartition('/')[2]}"
    rows = [finding_row(finding, settings.fail_on) for finding in result.findings]
    rows += [
        Row(
            "symptoms",
            "symptom",
            f"{each.name.replace('_', ' ').capitalize()}: {each.evidence}",
            "skipped",
            detail=f"Likely cause: {each.likely_cause}. {each.fix}.",
        )
        for each in result.symptoms
    ]
    logged = Counter(each["message"] for each in result.errors if each["kind"] not in FAULTS)
    errors = [Row("errors", "error", f"{text} (x{n})", "skipped") for text, n in logged.items()]
    figures = ", ".join(
        f"{name.replace('_', ' ')} {result.metrics[name]:g}"
        for name in ("turns_completed", "beats_hit", "chapters_advanced", "score")
        if name in result.metrics
    )
    notices = [*result.notices, f"{figures.capitalize()}."]
    add_rows(out, title, rows + errors, result.status, notices)
    out.commit(result)
    if settings.html:
        shown, inputs = turns[:_MOST_TURNS], _inputs(_scenarios(settings.out, rows))
        parts: dict[str, Any] = {
            "result": result,
            "inputs": inputs,
            "turns": shown,
            "more": len(turns) - len(shown),
        }
        out.add(PAGE_FILE, as_page("playtest.html", title, rows, result.status, **parts))
        out.commit(result)


def _masks_of(report: Report) -> list[str]:
    return [each["fact"] for each in report.masked]


def _wears_out(kind: str, summary: str) -> bool:
    """Whether a fault's last step would take all the time or memory that it is given."""
    return kind == "hang" or (kind == "crash" and "MB of memory" in summary)


def _scenarios(out: Path, rows: Sequence[Row]) -> dict[str, Scenario]:
    files = list(dict.fromkeys(file for row in rows for file in row.scenarios))
    return {file: load_scenario(out / file) for file in files[:_MOST_WALKS]}


def _inputs(scenarios: dict[str, Scenario]) -> dict[str, list[str]]:
    return {file: scenario.inputs for file, scenario in scenarios.items()}


def conclude(
    report: Report, settings: Settings, subjects: Sequence[Subject], out: OutFolder
) -> Report:
    report.add_to(out)
    rows = rows_of(report, settings.fail_on)
    add_rows(
        out, title_of(report), rows, report.status, report.notices, report.edits, _masks_of(report)
    )
    out.commit(report)
    if settings.html:
        with suppress(KeyboardInterrupt):  # It only gives up on the page.
            try:
                out.add(PAGE_FILE, _search_page(report, settings, subjects))
            except (PlayprobeError, OSError) as error:
                raise Unfinished(f"cannot make {PAGE_FILE}: {error}", report) from None
            out.commit(report)
    if report.interrupted:
        raise Interrupted(report)
    return report
