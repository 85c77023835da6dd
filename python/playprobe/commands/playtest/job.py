"""`playtest`: an AI player in a text game, and a report on what the game said."""

import shlex
import time
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from playprobe.commands.playtest.failing_turns import FailingTurns
from playprobe.commands.playtest.progress import map_of, shares, why_nowhere
from playprobe.commands.playtest.publish import publish_playtest
from playprobe.commands.playtest.result import Playtest
from playprobe.commands.playtest.review import Review
from playprobe.commands.playtest.turn_loop import TurnLoop
from playprobe.errors import Interrupted, PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.accepted import accepted_file, read_accepted
from playprobe.formats.report import FILE_NAME, add_report
from playprobe.formats.scene import CallCounts
from playprobe.jobs.concluding.publish import publishing_errors
from playprobe.jobs.preparing.opening import Game, Version, check_folders, open_versions, required
from playprobe.jobs.running import log
from playprobe.llm.call_log import CallLog
from playprobe.llm.client import Client
from playprobe.llm.opening import open_llm
from playprobe.llm.parsing import excerpt
from playprobe.options.commands.playtest import PlaytestOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.playtesting import totals, transcript
from playprobe.playtesting.staging import (
    PATIENCE,
    RECORDING,
    StoryStage,
    open_stage,
    outline_of,
    story_of,
)
from playprobe.playtesting.symptoms import Symptom, find_symptoms
from playprobe.playtesting.transcript import PlayedTurn, Transcript
from playprobe.stories.engine import narrations
from playprobe.versions.workspace.subject import Subject

_MOST_TURNS_SHOWN = 50
_SELDOM = 2000  # Turns between those shown, when play is timed.
_DEFAULTS = PATIENCE | {"budget": None}


def playtest(
    game: Game | None = None,
    at: Version | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Playtest:
    """Plays `turns` turns of a story or any other text game. See docs/how-to/playtest.md."""
    given = {"game": game, "at": at, **options}
    settings = resolve_settings(PlaytestOptions, "playtest", given, config, _DEFAULTS)
    game = required(settings.game, "--game", "playprobe playtest --game night-ferry")
    check_folders(settings)
    start, accepted = time.monotonic(), read_accepted(accepted_file(settings.accepted))
    out = OutFolder(settings.out, "playtest")
    with publishing_errors(out, "playtest"), ExitStack() as stack:
        [subject] = stack.enter_context(open_versions(game, [settings.at], settings, staged=True))
        story, outline = story_of(subject), outline_of(subject)
        settings = replace(settings, llm=settings.llm or ("local" if story else None))
        if settings.player == "llm" and not settings.llm:
            raise PlayprobeError("--player llm needs a model: add --llm local, or --llm URL")
        record = Transcript(stack.enter_context(out.growing(transcript.FILE_NAME)))
        call_log = stack.enter_context(out.growing("llm.jsonl"))
        client = _open_client(stack, settings, out, call_log)
        told = narrations(settings.narration, slow=settings.llm == "local")
        stage = (
            StoryStage(story, client, settings.player_name, told)
            if story and client
            else stack.enter_context(open_stage(subject, settings))
        )
        calls = client.log if client else CallLog(call_log, str)
        asking = None if settings.player == "seeded" else client
        session = TurnLoop(
            stage, settings, record, calls, asking, lambda turn: _show(turn, settings), outline
        )
        failures = FailingTurns(subject, settings, record, accepted, out)
        obstacle: BaseException | None = None
        try:
            stopped = session.play()
        except (KeyboardInterrupt, PlayprobeError) as error:
            if not record.turns:
                raise
            obstacle, stopped = error, "interrupted"
            failures.notices += [f"Play could not go on: {error}."] * isinstance(error, Exception)
        if not failures.write(None if obstacle else stage):
            obstacle, stopped = KeyboardInterrupt(), "interrupted"
        review = Review(session.explorer, outline, None if obstacle else stage, settings, failures)
        unknown: list[Symptom] = []
        try:
            review.find_dead_ends()
            unknown += review.unknown_things()
        except (KeyboardInterrupt, PlayprobeError) as error:
            obstacle, stopped = error, "interrupted"
            failures.notices += [f"Play could not go on: {error}."] * isinstance(error, Exception)

    explorer, turns = session.explorer, record.turns
    result = _result(subject, settings, record, failures, session.player_calls, stopped)
    chapters = [chapter.id for chapter in story.chapters] if story else []
    result = replace(
        result,
        symptoms=[*result.symptoms, *unknown],
        unreached=review.unreached(turns),
        map=map_of(explorer, outline, turns, chapters),
        got_nowhere=why_nowhere(explorer, turns) if session.was_watched else None,
    )
    result.metrics.update(shares(explorer, outline))
    result.metrics["places_reached"] = sum(each["reached"] for each in result.map["places"])
    if result.got_nowhere and not explorer.is_prose and result.status == 0:
        result = replace(result, status=2)  # It has tested nothing.
    result.metrics["seconds"] = round(time.monotonic() - start, 2)
    result = replace(result, model=client.model if client else None)
    fields = {
        n: value for n, value in asdict(result).items() if n not in ("path", "replay_command")
    }
    add_report(out, {"command": "playtest"} | fields)
    publish_playtest(result, record.turns, settings, out)
    if obstacle:
        raise obstacle if isinstance(obstacle, PlayprobeError) else Interrupted(result)
    if result.status == 2 and not result.metrics["turns_completed"]:
        cause = "the game ended as it began"
        for first in result.errors[:1]:
            cause = ": ".join([first["message"], *first["traceback"].strip().splitlines()[-1:]])
        raise PlayprobeError(f"no turn gave any narration ({cause}): see {result.path}")
    return result


def _open_client(
    stack: ExitStack, settings: PlaytestOptions, out: OutFolder, calls: Path
) -> Client | None:
    if not settings.llm:
        return None
    if not settings.recording and settings.llm != "replay":
        stack.enter_context(out.growing(RECORDING, "anything"))  # Scenarios find it by its name.
    return stack.enter_context(
        open_llm(
            settings.llm,
            model=settings.llm_model,
            timeout=settings.llm_timeout,
            log=calls,
            cache=settings.recording or settings.out / RECORDING,
            say=log.info,
            steady=True,
            afresh=not settings.recording,
        )
    )


def _show(turn: PlayedTurn, settings: PlaytestOptions) -> None:
    every = _SELDOM if settings.seconds_of_play else settings.most_turns // _MOST_TURNS_SHOWN
    if turn.number % max(every, 1) == 0 and (turn.input is not None or turn.game == 1):
        said = "" if turn.input is None else f"> {excerpt(turn.input, 50)}  "
        log.info("%4d  %s%s", turn.number, said, excerpt(turn.scene.text, 100 - len(said)))


def _result(
    subject: Subject,
    settings: PlaytestOptions,
    record: Transcript,
    failures: FailingTurns,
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
    beats, chapters = totals.beats_hit(turns), totals.chapters_entered(turns)
    scores = totals.scores(turns)
    asked = record.played if stopped == "budget" else settings.most_turns
    metrics: dict[str, int | float] = {"steps": record.played, "turns": asked}
    completed = [t for t in turns if t.input is not None and not t.scene.fatal]
    metrics["turns_completed"] = sum(
        bool(t.scene.narration.strip() or t.scene.done) for t in completed
    )
    metrics["errors"] = len(errors)
    if any(turn.scene.beats is not None for turn in turns):
        metrics["beats_hit"] = len(beats)
    if chapters:
        metrics["chapters_advanced"] = len(chapters) - 1
    if scores:
        metrics["score"] = scores["composite"]
    failed = any(each.needs_fixing and each.kind in settings.fail_on for each in failures.findings)
    if turns[0].scene.fatal and not completed:  # As with a mistyped command.
        status = 2
    elif failed or (settings.stop_on_error and stopped == "error"):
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
        unreached=[],
        map={},
        got_nowhere=None,
        notices=failures.notices,
        metrics=metrics,
        transcript=record.path.name,
        replay_command=shlex.join(command + ["--at", settings.at or ""] * bool(settings.at)),
        path=settings.out / FILE_NAME,
    )
