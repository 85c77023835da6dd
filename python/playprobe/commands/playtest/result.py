"""What a playtest found: the result in Python, and its `report.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playprobe.formats.report import Finding
from playprobe.playtesting.symptoms import Symptom


@dataclass(frozen=True)
class Playtest:
    """docs/how-to/playtest.md gives the meaning of each field."""

    game: str
    version: str
    model: str | None
    status: int
    stopped: str
    beats: list[dict[str, Any]]
    chapters: list[dict[str, Any]]
    errors: list[dict[str, Any]]
    findings: list[Finding]
    agents: dict[str, dict[str, int | float | None]]
    scores: dict[str, float]
    symptoms: list[Symptom]
    unreached: list[dict[str, Any]]
    map: dict[str, list[dict[str, Any]]]
    got_nowhere: str | None
    notices: list[str]
    metrics: dict[str, int | float]
    transcript: str
    replay_command: str
    path: Path
