"""`accept` and `repair`: act on the last report, in the files that a team commits."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playprobe import accepted
from playprobe.errors import PlayprobeError
from playprobe.jobs.stored import digest
from playprobe.publishing.ledger import location
from playprobe.report import FILE_NAME, SCHEMA, reports_in
from playprobe.settings_file import resolve_settings
from playprobe.writing import write_whole


@dataclass(frozen=True)
class Edits:
    messages: list[str]
    files: list[Path]  # Those written.
    status: int = 0


def accept(
    ids: Sequence[str] | str,
    *,
    reason: str | None = None,
    config: Path | None = None,
    **options: Any,
) -> Edits:
    """Adds findings of the report in `out` to the accepted ones."""
    settings = resolve_settings("check", options, config)
    found = {each["id"]: _described(each) for each in _listed(settings.out, "findings")}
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


def repair(names: Sequence[str] | str = (), *, config: Path | None = None, **options: Any) -> Edits:
    """Applies the repairs that the report in `out` proposes: all, or those of these scenarios."""
    out = resolve_settings("check", options, config).out
    stored = _listed(out, "stored_scenarios")
    proposed = {(out / each["scenario"]).resolve(): each for each in stored if each["repair"]}
    chosen = {} if names else proposed
    for name in [names] if isinstance(names, str) and names else names:
        own = {
            file: each
            for file, each in proposed.items()
            if name in (each["name"], file.stem) or Path(name).resolve() == file
        }
        if not own:
            raise PlayprobeError(f"{out / FILE_NAME} proposes no repair for {name}")
        chosen |= own
    repairs = {file: (out / each["repair"]).read_bytes() for file, each in chosen.items()}
    for file, each in chosen.items():
        if digest(file) != each["sha256"] and file.read_bytes() != repairs[file]:
            raise PlayprobeError(f"{file} has been edited since the check: run that again")
    for file, content in repairs.items():
        write_whole(file, content)
    messages = [f"Repaired {each['name']}" for each in chosen.values()]
    return Edits(messages or ["The report proposes no repairs."], list(chosen))


def _listed(out: Path, key: str) -> list[dict[str, Any]]:
    last, of_check = reports_in(out)
    reports = [_report(of_check)] if of_check.exists() else []
    return [each for report in (*reports, _report(last)) for each in report.get(key, [])]


def _report(path: Path) -> dict[str, Any]:
    try:
        report = dict(json.loads(path.read_bytes()))
        if report["schema"] > SCHEMA:
            raise PlayprobeError(f"{path} is from a later release: upgrade playprobe")
    except (OSError, ValueError, KeyError, TypeError):
        raise PlayprobeError(
            f"{path.parent} holds no report: run `playprobe check` first, or give its --out"
        ) from None
    return report
