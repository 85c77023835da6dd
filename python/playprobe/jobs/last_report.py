"""Reads the report that an earlier run left in `--out`."""

import json
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.formats.report import SCHEMA, reports_in


def listed(out: Path, key: str) -> list[dict[str, Any]]:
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
