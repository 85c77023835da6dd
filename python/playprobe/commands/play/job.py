"""`play`: plays a built-in game by hand or from a scenario, and records it."""

import os
import sys
import termios
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.commands.play.saving import check_destinations, write_gif
from playprobe.commands.play.session import PlayedEpisode
from playprobe.commands.play.terminal import open_terminal
from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError
from playprobe.formats.scenario import (
    EPISODES_SUFFIX,
    SUFFIXES,
    Expect,
    Scenario,
    Turn,
    load_scenario,
    not_a_scenario,
    write_scenario,
)
from playprobe.jobs.preparing.opening import Version, job_options, required
from playprobe.options.builtin import latest_clean
from playprobe.options.commands.play import PlayOptions
from playprobe.options.groups import RunOptions
from playprobe.options.settings_file import resolve_settings


@dataclass(frozen=True)
class Played:
    session: PlayedEpisode
    refusal: str | None  # Why an action could not be played, which ended the play.
    written: list[Path]
    on_screen: bool

    @property
    def status(self) -> int:
        return 1 if self.refusal else 0


def play(
    game: str | os.PathLike[str] | None = None,
    at: Version | None = None,
    *,
    actions: Iterable[str] | None = None,
    config: Path | None = None,
    **options: Any,
) -> Played:
    """Plays a built-in game, or watches the scenario in the file `game`.

    Without `actions`, it reads the keyboard, or off a terminal one action from each line of
    standard input. The options are `seed`, `record` and `gif`.
    """
    settings = resolve_settings(PlayOptions, "play", {"game": game, "at": at, **options}, config)
    name, seed = str(required(settings.game, "GAME", "playprobe play kitchen:keys")), settings.seed
    on_screen = actions is None and sys.stdin.isatty() and sys.stdout.isatty()
    if name.lower().endswith(SUFFIXES):
        if actions is not None or options.get("seed") is not None:
            raise PlayprobeError("a scenario has its own seed and actions: give neither")
        scenario = load_scenario(name)
        name, seed = scenario.game, scenario.seed
        actions = [turn.input for turn in scenario.turns if turn.input is not None]
        on_screen &= not (settings.gif or settings.record)
    if name.endswith(EPISODES_SUFFIX):
        raise not_a_scenario(name)
    if name not in _core.builtin_names():
        raise PlayprobeError(
            f"`play` draws the built-in games ({', '.join(_core.builtin_names())}) and their "
            f"scenarios, and {name!r} is not one. `replay` runs the scenarios of any game"
        )
    session = PlayedEpisode(name, settings.at or latest_clean(name), seed)
    check_destinations(settings.record, settings.gif)

    refusal = None
    # Whatever ends the play, what was played is kept.
    try:
        with suppress(KeyboardInterrupt, OSError, termios.error), ExitStack() as stack:
            if on_screen:
                stage = stack.enter_context(open_terminal(session))
                actions = stage.player() if actions is None else stage.watch(actions)
            for action in _typed_lines() if actions is None else actions:
                if reason := session.why_not(action):
                    refusal = f"step {len(session.moves) + 1} (`{action}`) was not played: {reason}"
                    break
                session.play(action)
        written = _keep(session, settings)
    except KeyboardInterrupt:  # A closed terminal ends the input, and then sends a signal.
        written = _keep(session, settings)
    return Played(session, refusal, written, on_screen)


def _keep(session: PlayedEpisode, settings: PlayOptions) -> list[Path]:
    written = []
    as_gif = partial(write_gif, state=settings.state)
    for write, path in ((write_recording, settings.record), (as_gif, settings.gif)):
        if path and session.moves:
            write(session, path)
            written.append(path)
    return written


def _typed_lines() -> Iterable[str]:
    lines = (line.decode("utf-8-sig", "replace") for line in sys.stdin.buffer)
    return filter(None, (" ".join(line.split()) for line in lines))


def write_recording(session: PlayedEpisode, path: Path) -> None:
    if path.suffix.lower() != EPISODES_SUFFIX:
        turns = tuple(Turn(move.action, Expect(facts=move.changed)) for move in session.moves)
        description = f"Recorded on version {session.version}."
        write_scenario(Scenario(path.stem, session.game, session.seed, turns, description), path)
        return
    script = _core.Script(session.seed, [move.action for move in session.moves])
    with open_subjects(session.game, [session.version]) as [subject]:
        options = job_options(RunOptions(), subject)
        episode, _ = _core.play_fresh(subject, script, options, _core.Control())
    _core.save_episodes(_core.EpisodeFile(session.game, session.version, "player", [episode]), path)
