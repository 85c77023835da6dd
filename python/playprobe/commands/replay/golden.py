"""Runs the scenarios of text games, which are played on a stage."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.scenario import Scenario
from playprobe.formats.story_assertions import CAN_GO_ON
from playprobe.jobs.running import log
from playprobe.jobs.scenarios.expectations import Expectations, never_shown
from playprobe.llm.client import Client
from playprobe.llm.opening import open_llm
from playprobe.options.commands.replay import ReplayOptions
from playprobe.options.limits import MAX_SEED
from playprobe.playtesting.dead_ends import is_an_ending, is_trapped
from playprobe.playtesting.played_scenes import PlayedScenes
from playprobe.playtesting.stage import Stage, perform
from playprobe.playtesting.staging import RECORDING, StoryStage, open_stage, outline_of, story_of
from playprobe.stories.engine import narrations
from playprobe.versions.workspace.subject import Subject


def is_staged(scenario: Scenario, subject: Subject) -> bool:
    return bool(subject.story) or any(turn.expect.story for turn in scenario.turns)


class GoldenRunner:
    """Scenarios share a model, since a local one is slow to start."""

    def __init__(self, stack: ExitStack, settings: ReplayOptions, out: OutFolder | None) -> None:
        self._stack, self._settings = stack, settings
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="playprobe-")))
        self._out = out or OutFolder(self._scratch, "replay")
        self._clients: dict[tuple[str, Path], Client] = {}

    @cached_property
    def _log(self) -> Path:
        return self._stack.enter_context(self._out.growing("llm.jsonl"))

    def run(self, scenario: Scenario, subject: Subject) -> Iterator[list[str]]:
        """The failures of each repeat."""
        for number in range(self._settings.repeat):
            own = replace(scenario, seed=(scenario.seed + number) % (MAX_SEED + 1))
            expectations = Expectations(own, {**self._settings.renames, **own.renames})
            try:
                with self._stage(own, subject) as stage:
                    played = PlayedScenes(
                        [*perform(stage, own.seed, expectations.script().actions)]
                    )
                    trapped = [
                        *_dead_ends(own, expectations.script().actions, played, stage, subject)
                    ]
            except PlayprobeError as error:
                raise PlayprobeError(f"{scenario.path}: {error}") from None
            _check_names(own, played, expectations.doubtful_facts())
            for bad in (e for each in played.scenes for e in each.errors if e.kind == "bad_reply"):
                log.warning("%s: %s", scenario.name, bad.message)
            yield expectations.failures(played, stage) or trapped

    @contextmanager
    def _stage(self, scenario: Scenario, subject: Subject) -> Iterator[Stage]:
        settings = self._settings
        settings = replace(
            settings,
            player_name=scenario.player_name or settings.player_name,
            step_timeout=scenario.step_timeout or settings.step_timeout,
            memory_limit=scenario.memory_limit or settings.memory_limit,
        )
        if story := story_of(subject):
            told = narrations(settings.narration, slow=False)  # It may assert a length.
            yield StoryStage(story, self._client(scenario), settings.player_name, told)
        else:
            with open_stage(subject, settings) as stage:
                yield stage

    def _client(self, scenario: Scenario) -> Client:
        settings = self._settings
        near = (folder / RECORDING for folder in (scenario.path or Path()).absolute().parents[:2])
        recorded = settings.recording or next(filter(Path.is_dir, near), None)
        if recorded and settings.repeat > 1 and not (settings.llm or settings.recording):
            raise PlayprobeError("--repeat needs a live model: add --llm local, or --llm URL")
        spec = settings.llm or ("replay" if recorded else "local")
        if spec == "replay" and not recorded:
            raise PlayprobeError(f"there is no folder `{RECORDING}` beside it: give --recording")
        folder = (recorded if spec == "replay" else settings.recording) or self._scratch / RECORDING
        if (spec, folder) not in self._clients:
            if spec == "replay" and not settings.llm:
                log.info("Playing from %s. For a live model, add --llm.", folder)
            self._clients[spec, folder] = self._stack.enter_context(
                open_llm(
                    spec,
                    model=settings.llm_model,
                    timeout=settings.llm_timeout,
                    log=self._log,
                    cache=folder,
                    say=log.info,
                    steady=True,
                )
            )
        return self._clients[spec, folder]


def _dead_ends(
    scenario: Scenario, inputs: list[str], played: PlayedScenes, stage: Stage, subject: Subject
) -> Iterator[str]:
    first = int(scenario.turns[0].input is not None)
    for step, turn in enumerate(scenario.turns[: played.length + 1 - first], first):
        if (wanted := turn.expect.story.get(CAN_GO_ON)) is not None:
            if any(scene.calls for scene in played.scenes):
                raise PlayprobeError(
                    f"`{CAN_GO_ON}` cannot be tested where a model writes the text: remove it"
                )
            way = scenario.seed, inputs[:step]
            trapped = not is_an_ending(stage, *way) and is_trapped(stage, *way, outline_of(subject))
            if trapped == wanted:
                yield f"step {step} (`{turn.input}`): {'no' if trapped else 'some'} input leads on"


def _check_names(scenario: Scenario, played: PlayedScenes, facts: set[str]) -> None:
    """A misspelt name must not make a scenario pass, or fail for the wrong reason."""
    if played.crash:
        return
    shown = {"done", "truncated", "reward"}.union(*(scene.facts for scene in played.scenes))
    if unknown := facts - shown:
        raise never_shown(scenario, min(unknown), shown)
