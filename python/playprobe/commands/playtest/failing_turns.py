"""Writes the scenarios of a playtest."""

import hashlib
import time
from dataclasses import replace

from playprobe.commands.playtest.shrinking import shortest_way
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import Finding
from playprobe.formats.scenario import Expect, Turn
from playprobe.formats.scene import FAULTS, Error
from playprobe.jobs.concluding.scenario_writer import add_scenario, scenario_of
from playprobe.jobs.running import log
from playprobe.llm.parsing import excerpt
from playprobe.options.groups import RunOptions, WorkerOptions
from playprobe.playtesting.stage import Stage
from playprobe.playtesting.transcript import Transcript
from playprobe.versions.workspace.subject import Subject

_MOST_SCENARIOS = 20


class FailingTurns:
    """A turn fails by a fault, or by having no narration. The first of each cause is shrunk."""

    def __init__(
        self,
        subject: Subject,
        settings: RunOptions,
        record: Transcript,
        accepted: dict[str, str],
        out: OutFolder,
    ) -> None:
        self._accepted, self._out = accepted, out
        self.files: dict[tuple[str, str], str] = {}  # By cause.
        self.findings: list[Finding] = []
        self.notices: list[str] = []
        self._subject, self._settings, self._record = subject, settings, record

    def write(self, stage: Stage | None) -> None:
        """With no stage, or after Ctrl-C, scenarios are written as they were played."""
        places: dict[tuple[str, str], tuple[Error, int]] = {}
        for place, turn in enumerate(self._record.turns):
            for error in turn.scene.errors:
                lost = not turn.scene.narration.strip() and error is turn.scene.errors[-1]
                if error.kind in FAULTS or lost:
                    places.setdefault(error.cause, (error, place))
        chosen = sorted(places.values(), key=lambda each: each[0].kind not in FAULTS)
        chosen = chosen[:_MOST_SCENARIOS]
        for error, place in chosen:
            seed, inputs = self._record.turns[place].seed, self._record.way_to(place)
            try:
                if stage:
                    log.info("Shrinking the way to: %s", excerpt(error.message, 80))
                    seconds = (self._settings.budget or 0) / len(chosen)
                    began = time.monotonic()
                    if way := shortest_way(stage, error, seed, inputs, seconds):
                        seed, inputs = way.seed, way.actions
                        if time.monotonic() - began > seconds:
                            self.notices.append(f"Raise --budget to shorten: {error.message}.")
                    else:
                        self.notices.append(f"The same inputs did not bring back: {error.message}.")
                        if error.kind not in ("crash", "invariant"):  # Those are proof enough.
                            continue
            except KeyboardInterrupt:
                stage = None
            self._write(error, seed, inputs)

    def _write(self, error: Error, seed: int, inputs: list[str]) -> None:
        settings, is_fault = self._settings, error.kind in FAULTS
        key = hashlib.sha256(repr(error.cause).encode()).hexdigest()[:6]
        file = f"scenarios/{error.kind if is_fault else 'error'}-{key}.yaml"
        # Either assertion marks it as a text game's. After a fault's fix, the game may say nothing.
        wanted = {"narrator_word_count_min": 0} if is_fault else {"narrator_not_empty": True}
        last = Turn(inputs[-1] if inputs else None, Expect(story=dict(wanted)))
        passed = (e for t in self._record.turns for e in t.scene.errors if e.kind == "invariant")
        scenario = scenario_of(
            self._subject,
            settings,
            name=error.message,
            description="Fails until that is fixed.",
            seed=seed,
            player_name=None
            if settings.player_name == WorkerOptions.player_name
            else settings.player_name,
            step_timeout=settings.step_timeout if error.kind == "hang" else None,
            ignore_invariants=tuple(sorted({e.invariant for e in passed if e != error})),
            turns=(*map(Turn, inputs[:-1]), last),
        )
        file = add_scenario(self._out, file, scenario)
        self.files[error.cause] = file
        if is_fault:
            found = Finding(key, error.kind, False, error.message, file, len(inputs))
            accepted = self._accepted.get(key)
            self.findings.append(replace(found, detail=error.traceback, accepted=accepted))
