"""`demo`: the whole product on a built-in game."""

from dataclasses import dataclass
from typing import Any

from playprobe.jobs.briefing import builtin_notes
from playprobe.jobs.replay import ScenarioResult, replay
from playprobe.jobs.search import search
from playprobe.report import Report
from playprobe.settings import Settings

GAME, OLD, NEW = "kitchen", "1", "2"
_STEPS = 400_000


@dataclass(frozen=True)
class Demo:
    report: Report
    replays: dict[str, ScenarioResult]  # The first finding's scenario, by version.


def demo(**options: Any) -> Demo:
    """Checks an update, then replays a finding on both versions. It reads no settings file."""
    given = {name: value for name, value in options.items() if value is not None}
    if "budget" not in given:
        given.setdefault("steps", _STEPS)
    settings = Settings(game=GAME, notes=builtin_notes(GAME), **given)
    report = search("check", settings, {"old": OLD, "new": NEW})
    replays = {
        version: replay(settings.out / finding.scenario, version, state=settings.state).results[0]
        for finding in [each for each in report.findings if not each.declared][:1]
        for version in (OLD, NEW)
    }
    return Demo(report, replays)
