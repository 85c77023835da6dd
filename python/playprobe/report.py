"""What `check` and `explore` found: the result in Python, and `report.json`."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from playprobe.writing import write_whole

SCHEMA = 1
FILE_NAME = "report.json"


@dataclass(frozen=True)
class Finding:
    """docs/reports.md gives the meaning of each field, here and in Report."""

    id: str
    kind: str
    declared: bool
    summary: str
    scenario: str
    steps: int
    detail: str = ""
    differences: list[dict[str, Any]] = field(default_factory=list)
    after_other_change: bool = False
    accepted: str | None = None

    @property
    def counts(self) -> bool:
        """Whether it is something to fix."""
        return not self.declared and self.accepted is None


@dataclass(frozen=True)
class Report:
    command: str
    game: str
    versions: dict[str, dict[str, str]]
    status: int
    interrupted: bool
    findings: list[Finding]
    known_faults: list[Finding]
    notes: list[dict[str, Any]]
    notes_from: str
    llm: dict[str, Any]
    masked: list[dict[str, str]]
    unconfirmed: list[dict[str, Any]]
    notices: list[str]
    metrics: dict[str, int | float]
    coverage: dict[str, Any]
    stored_scenarios: list[dict[str, Any]]
    path: Path  # Of report.json. The paths in it are relative to its folder.

    def write(self) -> None:
        fields = asdict(self)
        del fields["path"]
        write_json(self.path, fields)


def write_json(path: Path, fields: Mapping[str, Any]) -> None:
    write_whole(path, json.dumps({"schema": SCHEMA, **_finite(fields)}, indent=1) + "\n")


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, but a game's facts may."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
