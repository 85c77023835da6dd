"""Writes the files that show a playtest to people and to CI."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from playprobe.commands.playtest.result import Playtest
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import PAGE_FILE
from playprobe.formats.scene import FAULTS
from playprobe.jobs.concluding.publish import add_rows, inputs_of, scenarios_of
from playprobe.options.groups import ReportOptions
from playprobe.playtesting.transcript import PlayedTurn
from playprobe.reports.page import as_page
from playprobe.reports.rows import NOWHERE, Row, finding_row

_MOST_TURNS = 2000
_FIGURES = (
    *("turns_completed", "beats_hit", "chapters_advanced", "score"),
    *("places_reached", "endings_reached", "refused"),
)


def publish_playtest(
    result: Playtest, turns: Sequence[PlayedTurn], settings: ReportOptions, out: OutFolder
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
            scenarios=(each.scenario,) if each.scenario else (),
        )
        for each in result.symptoms
    ]
    rows += [
        Row(
            "unreached",
            "not reached",
            f"The {each['kind']} {each['name']}",
            "skipped",
            scenarios=(each["scenario"],) if each["scenario"] else (),
        )
        for each in result.unreached
    ]
    if result.got_nowhere:
        rows.append(Row(NOWHERE, "got nowhere", result.got_nowhere.capitalize(), "skipped"))
    logged = Counter(each["message"] for each in result.errors if each["kind"] not in FAULTS)
    errors = [Row("errors", "error", f"{text} (x{n})", "skipped") for text, n in logged.items()]
    figures = ", ".join(
        f"{name.replace('_', ' ')} {result.metrics[name]:g}"
        for name in _FIGURES
        if name in result.metrics
    )
    notices = [*result.notices, f"{figures.capitalize()}."]
    add_rows(out, title, rows + errors, result.status, notices)
    out.commit(result)
    if settings.html:
        shown, inputs = turns[:_MOST_TURNS], inputs_of(scenarios_of(settings.out, rows))
        parts: dict[str, Any] = {
            "result": result,
            "inputs": inputs,
            "turns": shown,
            "more": len(turns) - len(shown),
        }
        out.add(PAGE_FILE, as_page("playtest.html", title, rows, result.status, **parts))
        out.commit(result)
