"""Writes the files that show a job's result to people and to CI."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from playprobe.errors import Interrupted, PlayprobeError, Unfinished
from playprobe.files.manifest import read_manifest
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import JUNIT_FILE, PAGE_FILE, SUMMARY_FILE, Report
from playprobe.formats.scenario import Scenario, load_scenario
from playprobe.options.groups import SearchOptions
from playprobe.reports.annotated_diff import annotated_diff
from playprobe.reports.balance import balance_charts, summary_of
from playprobe.reports.junit import as_junit
from playprobe.reports.ledger import EditEntry, tally
from playprobe.reports.markdown import as_markdown
from playprobe.reports.page import as_page
from playprobe.reports.rows import Row, folded, rows_of, title_of
from playprobe.reports.walkthrough import Terms, walk
from playprobe.versions.workspace.subject import Subject

_MOST_WALKS = 60
_LEAST_SECONDS, _SHARE_OF_BUDGET = 4.0, 1 / 15  # For playing them.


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


def _search_page(report: Report, settings: SearchOptions, subjects: Sequence[Subject]) -> str:
    out, title, rows = settings.out, title_of(report), folded(rows_of(report, settings.fail_on))
    scenarios = scenarios_of(out, rows)
    faults = (*report.findings, *report.known_faults)
    terms = Terms(
        max(_LEAST_SECONDS, _SHARE_OF_BUDGET * (settings.budget or 0)),
        settings.renames,
        _masks_of(report),
        {each.scenario for each in faults if _wears_out(each.kind, each.summary)},
    )
    playable = {file: each for file, each in scenarios.items() if each.is_only_play}
    playable = {} if report.interrupted or subjects[-1].story else playable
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
        inputs=inputs_of(scenarios),
        walks=walk(playable, subjects, terms),
        tally=tally(report.edits),
        balance=balance_charts(report.balance),
        balance_lines=summary_of(report.balance),
        diff=annotated_diff(report.edits),
    )


def _masks_of(report: Report) -> list[str]:
    return [each["fact"] for each in report.masked]


def _wears_out(kind: str, summary: str) -> bool:
    """Whether a fault's last step would take all the time or memory that it is given."""
    return kind == "hang" or (kind == "crash" and "MB of memory" in summary)


def scenarios_of(out: Path, rows: Sequence[Row]) -> dict[str, Scenario]:
    files = list(dict.fromkeys(file for row in rows for file in row.scenarios))
    return {file: load_scenario(out / file) for file in files[:_MOST_WALKS]}


def inputs_of(scenarios: dict[str, Scenario]) -> dict[str, list[str]]:
    return {file: scenario.inputs for file, scenario in scenarios.items()}


def conclude(
    report: Report, settings: SearchOptions, subjects: Sequence[Subject], out: OutFolder
) -> Report:
    report.add_to(out)
    rows = rows_of(report, settings.fail_on)
    add_rows(
        out,
        title_of(report),
        rows,
        report.status,
        [*summary_of(report.balance), *report.notices],
        report.edits,
        _masks_of(report),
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
