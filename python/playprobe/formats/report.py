"""What `check` and `explore` found: the result in Python, and `report.json`."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.files.manifest import read_manifest
from playprobe.files.out_folder import OutFolder, tagged

SCHEMA = 1
FILE_NAME = "report.json"
TESTS_FILE = "tests.json"
PAGE_FILE = "report.html"
JUNIT_FILE = "junit.xml"
SUMMARY_FILE = "summary.md"


@dataclass(frozen=True)
class Finding:
    """docs/reference/reports.md gives the meaning of each field, here and in Report."""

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
    proposed_note: dict[str, str] | None = None
    cost: dict[str, Any] | None = None

    @property
    def is_of_random_play(self) -> bool:
        """Its scenario then has no steps to count."""
        return self.kind == "balance" or bool(self.cost and self.cost["unit"] == "megabytes")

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
    balance: list[dict[str, Any]] = field(default_factory=list, kw_only=True)

    def add_to(self, out: OutFolder) -> None:
        fields = asdict(self)
        del fields["path"]
        add_report(out, fields)


def add_report(out: OutFolder, fields: Mapping[str, Any]) -> None:
    out.add(FILE_NAME, as_json({"findings": [], "notes": [], **fields}), "anything")


def reports_in(folder: Path) -> list[Path]:
    """The last report, and then that of the last `check`, if another command has run since."""
    return [folder / FILE_NAME, folder / tagged(FILE_NAME, "check")]


def page_of(report: Path) -> Path | None:
    """Not one that another job has left in the folder, nor the user's own."""
    files = read_manifest(report.parent)
    jobs = [each.job for name, each in files.items() if name == report.name]
    pages = (name for name, each in files.items() if name.endswith(".html") and each.job in jobs)
    return next(
        (report.parent / n for n in pages if files[n].is_unchanged(report.parent / n)), None
    )


def as_json(fields: Mapping[str, Any]) -> str:
    return json.dumps({"schema": SCHEMA, **_finite(fields)}, indent=1) + "\n"


@contextmanager
def reading_result(path: Path, otherwise: str) -> Iterator[dict[str, Any]]:
    """Undoes `as_json`. `otherwise` is the error if the file lacks what the block looks up."""
    try:
        stored = dict(json.loads(path.read_bytes()))
        if stored["schema"] > SCHEMA:
            raise PlayprobeError(f"{path} is from a later release: upgrade playprobe")
        yield stored
    except (OSError, ValueError, KeyError, TypeError):
        raise PlayprobeError(otherwise) from None


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, but a game's facts may."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
