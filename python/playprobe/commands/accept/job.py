"""`accept`: adds findings of the last report to the accepted ones."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.formats import accepted
from playprobe.formats.report import FILE_NAME
from playprobe.jobs.last_report import listed
from playprobe.jobs.written_files import Edits
from playprobe.options.groups import ReportOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.reports.ledger import location


def accept(
    ids: Sequence[str] | str,
    *,
    reason: str | None = None,
    config: Path | None = None,
    **options: Any,
) -> Edits:
    """Adds findings of the report in `out` to the accepted ones."""
    settings = resolve_settings(ReportOptions, "check", options, config)
    found = {each["id"]: _described(each) for each in listed(settings.out, "findings")}
    wanted = [each.lower() for each in ([ids] if isinstance(ids, str) else ids)]
    for each in wanted:
        if each not in found:
            raise PlayprobeError(
                f"{settings.out / FILE_NAME} has no finding {each}. "
                f"It has {', '.join(list(found)[:20]) or 'none'}. A finding's id is in its own "
                "row, above that of its edit"
            )
    file = settings.accepted or Path(accepted.FILE_NAME)
    reasons = {each: f"{reason} ({found[each]})" if reason else found[each] for each in wanted}
    accepted.add_accepted(file, reasons)
    return Edits([f"Accepted {each}: {found[each]}" for each in wanted], [file])


def _described(finding: dict[str, Any]) -> str:
    place = location(finding.get("file", ""), finding.get("line", 0))  # Older reports have none.
    return f"{place} {finding['summary']}".strip()
