"""What `check` and `explore` found: the result in Python, and `report.json`."""

import json
import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from playprobe.writing import write_whole

SCHEMA = 1
FILE_NAME = "report.json"
TESTS_FILE = "tests.json"
PAGE_FILE = "report.html"
JUNIT_FILE = "junit.xml"
SUMMARY_FILE = "summary.md"

_OUR_FILE = re.compile(
    r'"((?:scenarios|known-faults|tests|contradicted|repairs)/[a-z]+-[0-9a-f]+\.yaml)"'
)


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
    edits: list[str] = field(default_factory=list)
    file: str = ""
    line: int = 0
    commit: str = ""
    text: str = ""
    effects: list[dict[str, Any]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    likeliest_note: str | None = None
    needs_undo: bool = False
    rates: dict[str, Any] | None = None

    @property
    def needs_fixing(self) -> bool:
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
    edits: list[dict[str, Any]] = field(default_factory=list, kw_only=True)

    def write(self) -> None:
        fields = asdict(self)
        del fields["path"]
        write_report(self.path.parent, fields)


def write_report(out: Path, fields: Mapping[str, Any], *, keep_scenarios: bool = False) -> None:
    """The earlier report's files go last, so that a kill leaves no report without its scenarios."""
    path = out / FILE_NAME
    earlier = set() if keep_scenarios else _files_of(path)
    write_json(path, {"findings": [], "notes": [], **fields})
    for file in (*earlier - _files_of(path), JUNIT_FILE, PAGE_FILE, SUMMARY_FILE):
        (out / file).unlink(missing_ok=True)


def _files_of(report: Path) -> set[str]:
    """Those written with it. The scenarios that a job was given are the user's."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        fields = json.loads(text := report.read_text())
        if fields["command"] != "replay":
            given = {each["scenario"] for each in fields.get("stored_scenarios", ())}
            return {*_OUR_FILE.findall(text), *[TESTS_FILE] * bool(fields["notes"])} - given
    return set()


def write_json(path: Path, fields: Mapping[str, Any]) -> None:
    write_whole(path, json.dumps({"schema": SCHEMA, **_finite(fields)}, indent=1) + "\n")


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, but a game's facts may."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
