"""`check` and `explore`: search one or two versions, and keep what was learned."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.accepted import accepted_file, read_accepted
from playprobe.agents.choice import AgentChoice, choose_agent
from playprobe.errors import Interrupted, PlayprobeError
from playprobe.extracting import load_extractor
from playprobe.jobs.briefing import Briefing, brief
from playprobe.jobs.guiding import aim_models
from playprobe.jobs.publish import publish_search
from playprobe.jobs.reporting import report_of
from playprobe.jobs.running import Game, Version, job_options, open_versions, required, run_job
from playprobe.jobs.stored import StoredScenarios
from playprobe.knowledge.store import Store
from playprobe.report import Report
from playprobe.settings import Settings, resolve_settings
from playprobe.state import GameState
from playprobe.subjects import Subject


def check(
    game: Game | None = None,
    old: Version | None = None,
    new: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Finds what changed, and what broke, between two versions. Options are in docs/settings.md."""
    settings = resolve_settings("check", {"game": game, "old": old, "new": new, **options}, config)
    example = "playprobe check game.py --old git:v1.4 --new ."
    required(settings.game, "GAME", example)
    versions = {
        "old": required(settings.old, "--old", example),
        "new": required(settings.new, "--new", example),
    }
    return search("check", settings, versions)


def explore(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Report:
    """Plays one version for coverage, faults and episodes. Options are in docs/settings.md."""
    settings = resolve_settings("explore", {"game": game, "at": at, **options}, config)
    return search("explore", settings, {"at": settings.at})


def search(command: str, settings: Settings, versions: dict[str, Any]) -> Report:
    game = required(settings.game, "GAME", f"playprobe {command} game.py")
    check_folders(settings)
    with open_versions(game, list(versions.values()), settings) as subjects:
        return search_subjects(command, settings, dict(zip(versions, subjects, strict=True)))


def search_subjects(command: str, settings: Settings, roles: dict[str, Subject]) -> Report:
    subjects = list(roles.values())
    game = subjects[-1].game
    with choose_agent(settings, game, guided=len(subjects) == 2) as agent:
        options = job_options(settings)
        agent.apply(options, game)
        briefing = brief(settings, *subjects) if len(subjects) == 2 else Briefing()
        briefing.accepted = read_accepted(accepted_file(settings.accepted))
        stored = StoredScenarios(settings, *subjects) if len(subjects) == 2 else None
        memory = Memory(settings, subjects)
        if len(subjects) == 1:
            options.renames = {}
        elif settings.llm and not options.live_model:
            from playprobe.jobs.consulting import consult  # Its libraries are slow to import.

            consult(briefing, settings, memory.store, *subjects)
        if stored:
            changed = [*(note.text for note in briefing.notes), *briefing.diff.names]
            briefing.proposals += stored.scripts(changed)
            briefing.notices += stored.notices
        options.notes = briefing.core_notes()
        options.keep_episodes = bool(settings.extractor)
        options.aims = aims_of(briefing, memory.store, subjects, agent)
        if len(subjects) == 2:
            goals = briefing.changed_functions(memory.store, [each.version for each in subjects])
            briefing.notices += aim_models(options, agent, settings, game, goals)
        hauls = []
        if settings.cluster:
            from playprobe.cluster.scouting import scout

            scouted = scout(settings, subjects, agent, options.aims, memory.lore())
            hauls, briefing.cluster_seconds = scouted.hauls, scouted.seconds
            options.seconds, options.steps = scouted.rest.budget or 0, scouted.rest.steps
            briefing.notices += scouted.notices
        result = run_job(lambda control: _core.hunt(subjects, options, control, hauls))

    memory.keep(result, briefing, agent)
    if stored and not result.interrupted:
        try:
            briefing.stored = stored.judge(result.findings)
        except (PlayprobeError, KeyboardInterrupt) as error:  # What play found must not be lost.
            briefing.failures.append(f"Stored scenarios were not run: {str(error) or 'Ctrl-C'}.")
    report = report_of(command, settings, roles, result, briefing, memory.store)
    return conclude(report, settings, subjects)


def aims_of(
    briefing: Briefing, store: Store | None, subjects: Sequence[Subject], agent: AgentChoice
) -> _core.Aims | None:
    """Any agent but the default is chosen for its own play, which plans would dilute."""
    if store and agent.name == Settings.agent:
        return briefing.aims(store, [subject.version for subject in reversed(subjects)])
    if not briefing.proposals:
        return None
    aims = _core.Aims()
    aims.openings, aims.planning = briefing.proposals, False
    return aims


class Memory:
    """What a run leaves in `--state`. It is opened first, so that a fault in it costs no play."""

    def __init__(self, settings: Settings, subjects: Sequence[Subject]) -> None:
        if settings.extractor and not settings.graph:
            raise PlayprobeError("an extractor adds to the graph: leave out it or --no-graph")
        self._extractors = [load_extractor(path) for path in settings.extractor]
        self._seed, self._subjects = settings.seed, subjects
        self._state = GameState(settings.state, subjects[-1].game)
        self.store = Store(self._state) if settings.graph else None

    def lore(self) -> _core.Lore:
        versions = [subject.version for subject in reversed(self._subjects)]
        return self.store.nearest_lore(versions)[1] if self.store else _core.Lore([])

    def keep(self, result: _core.HuntResult, briefing: Briefing, agent: AgentChoice) -> None:
        version, episodes = self._subjects[-1].version, result.episodes
        self._state.add_shown_facts({fact for each in result.coverage for fact in each.facts})
        if episodes and len(self._subjects) == 1:
            self._state.save_episodes(version, agent.label, self._seed, episodes)
        try:
            if self.store:
                self._learn(self.store, result, briefing)
        except PlayprobeError as error:  # What play found must not be lost with it.
            briefing.failures.append(str(error))

    def _learn(self, store: Store, result: _core.HuntResult, briefing: Briefing) -> None:
        version, lores = self._subjects[-1].version, result.lore[-len(self._subjects) :]
        for subject, lore in zip(self._subjects, lores, strict=True):
            store.graph.learn(subject.version, subject.fingerprint(), lore)
        claims = _core.claimed_edges(lores[-1], briefing.core_notes())
        store.graph.add(version, [*claims, *briefing.edits])
        for extractor in self._extractors:
            store.extract(version, [extractor], result.episodes, lores[-1])


def conclude(report: Report, settings: Settings, subjects: Sequence[Subject]) -> Report:
    report.write()
    with suppress(KeyboardInterrupt):  # It only gives up on the page.
        publish_search(report, settings, subjects)
    if report.interrupted:
        raise Interrupted(report)
    return report


def check_folders(settings: Settings) -> None:
    """Before the search, so that a minute's work is not lost at its end."""
    for option, folder in (("--out", settings.out), ("--state", settings.state)):
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            raise PlayprobeError(
                f"{nearest} is not a folder that can be written to: give another {option}"
            )
