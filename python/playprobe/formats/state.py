"""The `--state` folder: what playprobe remembers of a game from one run to the next."""

import hashlib
import json
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from playprobe import _core
from playprobe.files.writing import write_whole
from playprobe.formats.report import as_json
from playprobe.options.game_kinds import is_game_file, is_project

_MAX_FACTS = 100_000
# Each run plays these again first, and a seed's reset may be slow.
_DEEPEST_SCRIPTS = 64
_DEEPEST_STEPS = 10_000
_DEEPEST_SEEDS = 6


def game_name(game: str) -> str:
    """By name alone, so that every version's own copy of a GAME file counts as one game."""
    if is_project(game):  # Its folder is named by its version, as often as not.
        return "project"
    return Path(game).name if is_game_file(game) else game


class GameState:
    def __init__(self, state: Path, game: str) -> None:
        self._game = game
        self.folder = state / _file_name(game_name(game))

    def shown_facts(self) -> set[str]:
        """The names of the facts that any version of the game has shown."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            return set(json.loads((self.folder / "facts.json").read_bytes())["facts"])
        return set()

    def add_shown_facts(self, names: Collection[str]) -> None:
        known = self.shown_facts()
        if not known.issuperset(names) and len(known) < _MAX_FACTS:
            write_whole(self.folder / "facts.json", as_json({"facts": sorted(known.union(names))}))

    def deepest_play(self) -> list[_core.Script]:
        """The ways to what earlier runs got to last, on whatever version."""
        scripts = []
        with suppress(OSError, ValueError, KeyError, TypeError):
            for each in json.loads((self.folder / "deepest.json").read_bytes())["scripts"]:
                with suppress(KeyError, TypeError):
                    scripts.append(_core.Script(each["seed"], each["actions"]))
        return scripts

    def add_deepest_play(self, scripts: list[_core.Script]) -> None:
        """New and stored ones take turns, so that a short run does not push out a long one's."""
        kept: list[tuple[int, list[str]]] = []
        in_turn = (each for pair in zip_longest(scripts, self.deepest_play()) for each in pair)
        for seed, actions in ((s.seed, s.actions) for s in in_turn if s is not None):
            is_passed = any(seed == other and own[: len(actions)] == actions for other, own in kept)
            fits = (
                len(kept) < _DEEPEST_SCRIPTS
                and len({seed, *(other for other, _ in kept)}) <= _DEEPEST_SEEDS
                and sum(len(own) for _, own in kept) < _DEEPEST_STEPS
            )
            if fits and not is_passed:
                kept.append((seed, actions))
        stored = [{"seed": seed, "actions": actions} for seed, actions in kept]
        write_whole(self.folder / "deepest.json", as_json({"scripts": stored}))

    def episode_files(self) -> list[Path]:
        return sorted(self.folder.glob("episodes/*.episodes"))

    def save_episodes(
        self, version: str, agent: str, seed: int, episodes: list[_core.Episode]
    ) -> Path:
        """Replaces those of an earlier run with the same version, agent and seed."""
        path = self.folder / "episodes" / f"{_file_name(f'{version} {agent} {seed}')}.episodes"
        path.parent.mkdir(parents=True, exist_ok=True)
        _core.save_episodes(_core.EpisodeFile(self._game, version, agent, episodes), path)
        return path


def _file_name(text: str) -> str:
    """Readable, safe, and different for different texts."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", text)[-48:].strip("-")
    return f"{readable}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:6]}"
