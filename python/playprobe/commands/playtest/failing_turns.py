"""Writes the scenarios of a playtest."""

import hashlib
import math
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from playprobe.commands.playtest.shrinking import shortest_way
from playprobe.commands.playtest.turn_loop import errors_of
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import Finding
from playprobe.formats.scenario import Expect, Turn
from playprobe.formats.scene import FAULTS, Error, Scene
from playprobe.formats.story_assertions import CAN_GO_ON, TEXT_EXCLUDES, Wanted
from playprobe.jobs.concluding.scenario_writer import add_scenario, scenario_of
from playprobe.jobs.running import log
from playprobe.llm.parsing import excerpt
from playprobe.options.commands.playtest import PlaytestOptions
from playprobe.options.groups import WorkerOptions
from playprobe.playtesting.leaks import leaked_words
from playprobe.playtesting.stage import Stage
from playprobe.playtesting.transcript import Transcript
from playprobe.versions.workspace.subject import Subject

_MOST_SHRUNK = 20
LEADS = {
    "unknown": "Fails until the game knows that thing.",
    "unreached": "Plays to a passage that has a divert to it.",
}


class FailingTurns:
    """A turn fails by a fault, or by having no narration. The nearest of each cause is shrunk."""

    def __init__(
        self,
        subject: Subject,
        settings: PlaytestOptions,
        record: Transcript,
        accepted: dict[str, str],
        out: OutFolder,
    ) -> None:
        self._accepted, self._out = accepted, out
        self.files: dict[tuple[str, str], str] = {}  # By cause.
        self.findings: list[Finding] = []
        self.notices: list[str] = []
        self._subject, self._settings, self._record = subject, settings, record

    def write(self, stage: Stage | None) -> bool:
        """With no stage, scenarios are written as played. So too after Ctrl-C: then False."""
        given = stage
        places: dict[tuple[str, str], tuple[Error, int]] = {}
        shortest: dict[tuple[str, str], int] = {}
        since = 0
        for place, turn in enumerate(self._record.turns):
            since = 0 if turn.input is None else since + 1
            for error in turn.scene.errors:
                lost = not turn.scene.narration.strip() and error is turn.scene.errors[-1]
                if (error.kind in FAULTS or lost) and since < shortest.get(error.cause, math.inf):
                    places[error.cause], shortest[error.cause] = (error, place), since
        ranks = {kind: rank for rank, kind in enumerate(FAULTS)}
        chosen = sorted(places.values(), key=lambda each: ranks.get(each[0].kind, len(ranks)))
        for number, (error, place) in enumerate(chosen):
            if number >= _MOST_SHRUNK and error.kind not in FAULTS:
                break
            seed, inputs = self._record.turns[place].seed, self._record.way_to(place)
            try:
                if stage and number < _MOST_SHRUNK:
                    log.info("Shrinking the way to: %s", excerpt(error.message, 80))
                    seconds = self._settings.seconds_of_shrinking / min(len(chosen), _MOST_SHRUNK)
                    began = time.monotonic()
                    if way := shortest_way(stage, partial(_shows, error), seed, inputs, seconds):
                        seed, inputs = way.seed, way.actions
                        if time.monotonic() - began > seconds:
                            self.notices.append(f"Raise --budget to shorten: {error.message}.")
                    else:
                        self.notices.append(f"The same inputs did not bring back: {error.message}.")
                        if error.kind == "hang" or error.kind not in FAULTS:  # The rest are proof.
                            continue
            except KeyboardInterrupt:
                stage = None
            self.add(error, seed, inputs)
        return stage is given

    def add(self, error: Error, seed: int, inputs: list[str]) -> None:
        is_fault = error.kind in FAULTS
        # Any of these marks it as a text game's. After a crash's fix, the game may say nothing.
        wanted: dict[str, Wanted] = {"narrator_word_count_min": 0}
        if error.kind == "leak":
            wanted = {TEXT_EXCLUDES: [*leaked_words(error)]}
        elif error.kind == "softlock":
            wanted = {CAN_GO_ON: True}
        elif not is_fault:
            wanted = {"narrator_not_empty": True}
        self.files[error.cause] = file = self.scenario(error, seed, inputs, wanted)
        if is_fault:
            found = Finding(_id_of(error), error.kind, False, error.message, file, len(inputs))
            accepted = self._accepted.get(found.id)
            self.findings.append(replace(found, detail=error.traceback, accepted=accepted))

    def scenario(
        self, error: Error, seed: int, inputs: list[str], wanted: dict[str, Wanted]
    ) -> str:
        """Returns its file. Only those in `scenarios` are sure to be of something wrong."""
        settings = self._settings
        folder = "leads" if error.kind in LEADS else "scenarios"
        kind = error.kind if error.kind in (*FAULTS, *LEADS) else "error"
        last = Turn(inputs[-1] if inputs else None, Expect(story=wanted))
        passed = (e for t in self._record.turns for e in t.scene.errors if e.kind == "invariant")
        scenario = scenario_of(
            self._subject,
            settings,
            name=error.message,
            description=LEADS.get(error.kind, "Fails until that is fixed."),
            seed=seed,
            player_name=None
            if settings.player_name == WorkerOptions.player_name
            else settings.player_name,
            step_timeout=settings.step_timeout if error.kind == "hang" else None,
            ignore_invariants=tuple(sorted({e.invariant for e in passed if e != error})),
            turns=(*map(Turn, inputs[:-1]), last),
        )
        return add_scenario(self._out, f"{folder}/{kind}-{_id_of(error)}.yaml", scenario)


def _id_of(error: Error) -> str:
    return hashlib.sha256(repr(error.cause).encode()).hexdigest()[:6]


def _shows(error: Error, played: Sequence[str], scene: Scene) -> bool:
    errors = errors_of(played[-1] if played else None, scene, " ".join(played))
    return any(each.cause == error.cause for each in errors)
