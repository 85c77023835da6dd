"""What a job takes from `--state`, and leaves there."""

from collections.abc import Sequence

from playprobe import _core
from playprobe.agents.choice import AgentChoice
from playprobe.errors import PlayprobeError
from playprobe.formats.state import GameState
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.jobs.preparing.recorded_play import recorded_play
from playprobe.knowledge.extracting import load_extractor
from playprobe.knowledge.store import Store
from playprobe.options.groups import DEFAULT_AGENT, SearchOptions
from playprobe.versions.workspace.subject import Subject


class StoredState:
    """What a run leaves in `--state`. It is opened first, so that a fault in it costs no play."""

    def __init__(self, settings: SearchOptions, subjects: Sequence[Subject]) -> None:
        if settings.extractor and not settings.graph:
            raise PlayprobeError("an extractor adds to the graph: leave out it or --no-graph")
        self._extractors = [load_extractor(path) for path in settings.extractor]
        self._seed, self._subjects = settings.seed, subjects
        self._state = GameState(settings.state, subjects[-1].game)
        self._recorded = recorded_play(settings, subjects[-1].game)
        self.store = Store(self._state) if settings.graph else None

    def aims(self, briefing: Briefing, agent: AgentChoice) -> _core.Aims | None:
        """Any agent but the default is chosen for its own play, which plans would dilute."""
        openings = [*briefing.proposals, *self._recorded]
        if self.store and agent.name == DEFAULT_AGENT:
            aims = briefing.aims(self.store, [each.version for each in reversed(self._subjects)])
            aims.openings, aims.deepest = openings, self._state.deepest_play()
            return aims
        if not openings:
            return None
        aims = _core.Aims()
        aims.openings, aims.planning = openings, False
        return aims

    def keep_deepest(self, scripts: list[_core.Script]) -> None:
        if self.store:
            self._state.add_deepest_play(scripts)

    def mined(self) -> _core.MinedRules:
        versions = [subject.version for subject in reversed(self._subjects)]
        return self.store.nearest_rules(versions)[1] if self.store else _core.MinedRules([])

    def keep(self, result: _core.JobResult, briefing: Briefing, agent: AgentChoice) -> None:
        version, episodes = self._subjects[-1].version, result.episodes
        try:
            self._state.add_shown_facts({fact for each in result.coverage for fact in each.facts})
            if episodes and len(self._subjects) == 1:
                self._state.save_episodes(version, agent.label, self._seed, episodes)
            self.keep_deepest(result.deepest)
            if self.store:
                self._learn(self.store, result, briefing)
        except (PlayprobeError, OSError) as error:  # What play found must not be lost with it.
            briefing.failures.append(str(error))

    def _learn(self, store: Store, result: _core.JobResult, briefing: Briefing) -> None:
        version, rules = self._subjects[-1].version, result.mined[-len(self._subjects) :]
        for subject, mined in zip(self._subjects, rules, strict=True):
            store.graph.learn(subject.version, subject.fingerprint(), mined)
        claims = _core.claimed_edges(rules[-1], briefing.core_notes())
        store.graph.add(version, [*claims, *briefing.edges])
        for extractor in self._extractors:
            store.extract(version, [extractor], result.episodes, rules[-1])
