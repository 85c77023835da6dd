"""`playtest`: an AI player in a text game, and a report on what the game said."""

import hashlib
import shlex
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from playprobe.errors import Interrupted, PlayprobeError
from playprobe.jobs.evidence import delete_replaced, portable
from playprobe.jobs.running import Game, Version, log, open_versions, required
from playprobe.jobs.search import check_folders
from playprobe.llm.call_log import CallLog
from playprobe.llm.client import Client
from playprobe.llm.opening import open_llm
from playprobe.llm.parsing import excerpt
from playprobe.playtesting import totals, transcript
from playprobe.playtesting.session import Session
from playprobe.playtesting.shrinking import shortest_way
from playprobe.playtesting.stage import Stage
from playprobe.playtesting.staging import PATIENCE, RECORDING, StoryStage, open_stage, story_of
from playprobe.playtesting.symptoms import Symptom, find_symptoms
from playprobe.playtesting.transcript import PlayedTurn, Transcript
from playprobe.report import FILE_NAME, Finding, write_json
from playprobe.scenario import Expect, Scenario, Turn, write_scenario
from playprobe.scene import FAULTS, CallCounts, Error
from playprobe.settings import Settings, resolve_settings
from playprobe.subjects import Subject

_MOST_SCENARIOS = 20
_MOST_TURNS_SHOWN = 50


@dataclass(frozen=True)
class Playtest:
    """docs/playtest.md gives the meaning of each field."""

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
    notices: list[str]
    metrics: dict[str, int | float]
    transcript: str
    replay_command: str
    path: Path


def playtest(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Playtest:
    """Plays `turns` turns of a story or any other text game. docs/playtest.md has the options."""
    settings = resolve_settings("playtest", {"game": game, "at": at, **options}, config, PATIENCE)
    game = required(settings.game, "--game", "playprobe playtest --game night-ferry")
    check_folders(settings)
    start = time.monotonic()
    with ExitStack() as stack:
        [subject] = stack.enter_context(open_versions(game, [settings.at], settings, staged=True))
        story = story_of(subject)
        settings = replace(settings, llm=settings.llm or ("local" if story else None))
        if settings.player == "llm" and not settings.llm:
            raise PlayprobeError("--player llm needs a model: add --llm local, or --llm URL")
        record = Transcript(settings.out / transcript.FILE_NAME)
        client = _open_client(stack, settings)
        stage = (
            StoryStage(story, client, settings.player_name)
            if story and client
            else stack.enter_context(open_stage(subject, settings))
        )
        calls = client.log if client else CallLog(settings.out / "llm.jsonl", str)
        asking = None if settings.player == "seeded" else client
        session = Session(
            stage, settings, record, calls, asking, lambda turn: _show(turn, settings)
        )
        failures = _Failures(subject, settings, record)
        stopped = "interrupted"
        with suppress(KeyboardInterrupt):
            stopped = session.play()
        if not record.turns:
            raise KeyboardInterrupt
        failures.write(None if stopped == "interrupted" else stage)

    result = _result(subject, settings, record, failures, session.player_calls, stopped)
    result.metrics["seconds"] = round(time.monotonic() - start, 2)
    result = replace(result, model=client and client.model)
    delete_replaced(settings.out, failures.files.values())
    fields = {
        n: value for n, value in asdict(result).items() if n not in ("path", "replay_command")
    }
    write_json(result.path, {"command": "playtest", "notes": []} | fields)
    if stopped == "interrupted":
        raise Interrupted(result)
    if result.status == 2:
        cause = result.errors[0]["message"] if result.errors else "the game ended as it began"
        raise PlayprobeError(f"no turn gave any narration ({cause}): see {result.path}")
    return result


def _open_client(stack: ExitStack, settings: Settings) -> Client | None:
    settings.out.mkdir(parents=True, exist_ok=True)
    if not settings.llm:
        return None
    return stack.enter_context(
        open_llm(
            settings.llm,
            model=settings.llm_model,
            timeout=settings.llm_timeout,
            log=settings.out / "llm.jsonl",
            cache=settings.recording or settings.out / RECORDING,
            say=log.info,
            steady=True,
            afresh=not settings.recording,
        )
    )


def _show(turn: PlayedTurn, settings: Settings) -> None:
    if turn.number % max(settings.turns // _MOST_TURNS_SHOWN, 1) == 0:
        said = "" if turn.input is None else f"> {excerpt(turn.input, 50)}  "
        log.info("%4d  %s%s", turn.number, said, excerpt(turn.scene.text, 100 - len(said)))


class _Failures:
    """A turn fails by a fault, or by having no narration. The first of each cause is shrunk."""

    def __init__(self, subject: Subject, settings: Settings, record: Transcript) -> None:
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
                    if way := shortest_way(stage, error, seed, inputs, seconds):
                        seed, inputs = way.seed, way.actions
                    else:
                        self.notices.append(f"The same inputs did not bring back: {error.message}.")
                        if error.kind != "crash":  # A traceback is proof enough.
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
        *before, last = [None, *inputs]
        passed = (e for t in self._record.turns for e in t.scene.errors if e.kind == "invariant")
        scenario = Scenario(
            name=error.message,
            description="Fails until that is fixed.",
            game=portable(self._subject.game, settings.out),
            build=self._subject.build,
            seed=seed,
            player_name=None
            if settings.player_name == Settings.player_name
            else settings.player_name,
            step_timeout=settings.step_timeout if error.kind == "hang" else None,
            ignore_invariants=tuple(sorted({e.invariant for e in passed if e != error})),
            turns=(*map(Turn, before[1:]), Turn(last, Expect(story=dict(wanted)))),
        )
        write_scenario(scenario, settings.out / file)
        self.files[error.cause] = file
        if is_fault:
            self.findings.append(
                Finding(key, error.kind, False, error.message, file, len(inputs), error.traceback)
            )


def _result(
    subject: Subject,
    settings: Settings,
    record: Transcript,
    failures: _Failures,
    player_calls: list[CallCounts],
    stopped: str,
) -> Playtest:
    turns = record.turns
    errors = [
        {"turn": turn.number, "input": turn.input, "kind": error.kind, "message": error.message}
        | {"traceback": error.traceback, "scenario": failures.files.get(error.cause)}
        for turn in turns
        for error in turn.scene.errors
    ]
    beats, chapters, scores = (
        total(turns) for total in (totals.beats_hit, totals.chapters_entered, totals.scores)
    )
    metrics: dict[str, int | float] = {"steps": record.played, "turns": settings.turns}
    completed = [t for t in turns if t.input is not None and not t.scene.fatal]
    metrics["turns_completed"] = sum(bool(t.scene.narration or t.scene.done) for t in completed)
    metrics["errors"] = len(errors)
    if any(turn.scene.beats is not None for turn in turns):
        metrics["beats_hit"] = len(beats)
    if chapters:
        metrics["chapters_advanced"] = len(chapters) - 1
    if scores:
        metrics["score"] = scores["composite"]
    failed = any(finding.kind in settings.fail_on for finding in failures.findings)
    if failed or (settings.stop_on_error and stopped == "error"):
        status = 1
    else:
        status = 0 if metrics["turns_completed"] and stopped != "interrupted" else 2
    command = [
        "playprobe",
        "replay",
        *(str(settings.out / f.scenario) for f in failures.findings[:1]),
    ]
    return Playtest(
        game=subject.game,
        version=subject.version,
        model=None,
        status=status,
        stopped=stopped,
        beats=beats,
        chapters=chapters,
        errors=errors,
        findings=failures.findings,
        agents=totals.by_agent([*player_calls, *(c for turn in turns for c in turn.scene.calls)]),
        scores=scores,
        symptoms=find_symptoms(turns),
        notices=failures.notices,
        metrics=metrics,
        transcript=transcript.FILE_NAME,
        replay_command=shlex.join(command + ["--at", settings.at or ""] * bool(settings.at)),
        path=settings.out / FILE_NAME,
    )
