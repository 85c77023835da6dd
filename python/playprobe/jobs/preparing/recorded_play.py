"""Reads the play that `--start-from` names: scenarios, and episodes that people recorded."""

from pathlib import Path

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.formats.scenario import EPISODES_SUFFIX, SUFFIXES, find_scenarios
from playprobe.formats.state import game_name
from playprobe.jobs.preparing.same_game import is_of
from playprobe.options.groups import SearchOptions


def recorded_play(settings: SearchOptions, game: str) -> list[_core.Script]:
    """What they expect is not checked. Play of other games is left out."""
    scripts = []
    for path in settings.start_from:
        own = _plays_in(path, game)
        if not own:
            raise PlayprobeError(
                f"--start-from {path} holds no play of {game_name(game)}: give scenarios or "
                "episodes of this game, such as `playprobe play --record` writes"
            )
        scripts += own
    rename = settings.renames.get
    return [_core.Script(s.seed, [rename(each, each) for each in s.actions]) for s in scripts]


def _plays_in(path: Path, game: str) -> list[_core.Script]:
    if not path.exists():
        raise PlayprobeError(f"--start-from {path} does not exist: check the path")
    files = sorted(path.rglob("*")) if path.is_dir() else [path]
    recordings = [file for file in files if file.suffix.lower() == EPISODES_SUFFIX]
    plays = [
        _core.Script(e.seed, [e.action(i + 1) for i in range(e.length)])
        for stored in map(_core.load_episodes, recordings)
        if game_name(stored.game) == game_name(game)
        for e in stored.episodes
    ]
    if not recordings or any(file.suffix.lower() in SUFFIXES for file in files):
        plays += [_core.Script(s.seed, s.inputs) for s in find_scenarios([path]) if is_of(s, game)]
    return plays
