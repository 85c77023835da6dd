"""Reads the report that an earlier run left in `--out`."""

from pathlib import Path
from typing import Any

from playprobe.formats.report import reading_result, reports_in


def listed(out: Path, key: str) -> list[dict[str, Any]]:
    last, of_check = reports_in(out)
    missing = f"{out} holds no report: run `playprobe check` first, or give its --out"
    found: list[dict[str, Any]] = []
    for path in [of_check] * of_check.exists() + [last]:
        with reading_result(path, missing) as report:
            found += report.get(key, [])
    return found
