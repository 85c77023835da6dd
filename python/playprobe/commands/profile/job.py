"""`profile`: where a game spends its time under each action, and the lines that play reaches."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.agents.choice import choose_agent
from playprobe.commands.profile.flame_graph import flame_graph
from playprobe.commands.profile.stacks import Stacks, folded, speedscope
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import add_report
from playprobe.jobs.preparing.opening import (
    Game,
    Version,
    check_folders,
    game_of,
    job_options,
    open_versions,
)
from playprobe.jobs.running import run_job
from playprobe.options.commands.profile import ProfileOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.reports import lcov
from playprobe.versions.workspace.subject import Subject

_BUDGET_SECONDS = 10
_FEW_SAMPLES = 500
_RESET = "(reset)"


@dataclass(frozen=True)
class Profile:
    game: str
    unit: str  # "samples", or "calls" for a game that cannot be sampled.
    stacks: Stacks
    metrics: dict[str, int | float]
    notices: list[str]
    files: list[Path]
    status: int = 0

    def by_action(self) -> Counter[str]:
        return self._by(0)

    def by_function(self) -> Counter[str]:
        """Without what the game's other functions did for each."""
        return self._by(-1)

    def _by(self, place: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        for stack, count in self.stacks.items():
            counts[stack[place]] += count
        return counts


def profile(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Profile:
    """Writes a flame graph, stacks and line coverage into `out`."""
    given = {"game": game, "at": at, **options}
    settings = resolve_settings(
        ProfileOptions, "profile", given, config, {"budget": _BUDGET_SECONDS}
    )
    target = game_of(settings, "playprobe profile libgame.so")
    check_folders(settings)
    with open_versions(target, [settings.at], settings) as [subject]:
        sampled = subject.can_be_sampled and settings.trace != "exact"
        # Hooks would distort the samples, so lines come from a search of their own.
        twice = sampled and bool(subject.library_lines) and settings.trace is None
        raw = subject.profiled(settings.sample_rate) if sampled else subject
        timed = _play(raw, settings, share=0.5 if twice else 1)
        covered = _play(subject, settings, share=0.5) if twice else timed
        playable = lcov.playable_code(subject, covered.coverage[-1])

    unit = "samples" if sampled else "calls"
    stacks = {(action or _RESET, *calls): n for (action, *calls), n in timed.coverage[-1].stacks}
    if not stacks:
        raise PlayprobeError(
            f"play gave no {unit} in the game's own code: raise --budget, or see what "
            "`playprobe doctor` says of its tracing"
        )
    title = f"{Path(subject.game).name} {subject.version}"
    texts = {
        "profile.svg": flame_graph(stacks, title, unit),
        "profile.folded": folded(stacks),
        "profile.speedscope.json": json.dumps(speedscope(stacks, title)),
    }
    metrics: dict[str, int | float] = {"steps": timed.steps, unit: sum(stacks.values())}
    if lines := covered.coverage[-1].lines:
        texts[lcov.FILE_NAME] = lcov.as_lcov(playable, covered.coverage[-1])
        metrics["lines_reached"] = sum(map(len, lines.values()))
    notices = list(dict.fromkeys([*timed.notices, *covered.notices]))
    if sampled and metrics[unit] < _FEW_SAMPLES:
        notices.append(
            "So few samples fell in the game's own code that the shares are mostly chance: raise "
            "--budget or --sample-rate."
        )
    fields = {"command": "profile", "status": 0, "notices": notices}
    out = OutFolder(settings.out, "profile")
    names = [out.add(name, text) for name, text in texts.items()]
    add_report(out, fields | {"metrics": metrics, "files": names})
    result = Profile(subject.game, unit, stacks, metrics, notices, [out.path / n for n in names])
    out.commit(result)
    return result


def _play(subject: Subject, settings: ProfileOptions, share: float) -> _core.JobResult:
    with choose_agent(settings, subject.game) as agent:
        job = job_options(settings, subject)
        agent.apply(job, subject.game)
        job.measuring = job.profiling = True
        job.seconds *= share
        job.steps = job.steps and max(int(job.steps * share), 1)
        return run_job(lambda control: _core.explore(subject, job, control, []))
