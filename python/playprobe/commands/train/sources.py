"""Turns `--data` into the stored play that CA2 learns from, and refuses what it cannot use."""

from pathlib import Path

from playprobe import _core
from playprobe.agents.demonstrations import data_folder, read_index
from playprobe.errors import PlayprobeError
from playprobe.formats.scenario import EPISODES_SUFFIX, SUFFIXES
from playprobe.formats.state import GameState, game_name
from playprobe.options.commands.train import TrainOptions


def find_sources(settings: TrainOptions, game: str) -> list[Path]:
    """Without `data`, a new run takes the episodes that are stored for the game."""
    if settings.data:
        return [source for path in settings.data for source in _given(path.absolute(), game)]
    stored = [] if settings.resume else GameState(settings.state, game).episode_files()
    return [file.absolute() for file in stored if _is_usable(file)]


def _given(path: Path, game: str) -> list[Path]:
    if folder := data_folder(path):
        _check_game(path, read_index(folder)["game"], game)
        return [folder]
    if not path.exists():
        raise PlayprobeError(f"there is nothing at {path}: check the path given to --data")
    if path.suffix.lower() in SUFFIXES:
        raise PlayprobeError(
            f"{path} is a scenario, which has no traces: record play as a {EPISODES_SUFFIX} file"
        )
    files = sorted(path.rglob(f"*{EPISODES_SUFFIX}")) if path.is_dir() else [path]
    if not files:
        raise PlayprobeError(
            f"{path} holds no play: give --data a run of `train`, or {EPISODES_SUFFIX} files"
        )
    for file in files:
        stored = _core.load_episodes(file)
        _check_game(file, stored.game, game)
        if not _has_traces(stored):
            raise PlayprobeError(
                f"the episodes in {file} have no traces, so they lead to no function. Play them "
                "again on a version whose code is traced: see `playprobe doctor`"
            )
    return files


def _check_game(path: Path, played: str, game: str) -> None:
    if game_name(played) != game_name(game):
        raise PlayprobeError(
            f"{path} is play of {game_name(played)}, not of {game_name(game)}: give --data play "
            "of this game"
        )


def _has_traces(stored: _core.EpisodeFile) -> bool:
    return any(
        episode.calls(step) for episode in stored.episodes for step in range(1, episode.length + 1)
    )


def _is_usable(file: Path) -> bool:
    try:
        return _has_traces(_core.load_episodes(file))
    except PlayprobeError:
        return False
