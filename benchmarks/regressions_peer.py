"""The baselines of regressions.py: plays two versions alike until they differ, and says when.

python regressions_peer.py start|random|atheris GAME OLD NEW SECONDS WORLDS

Each version has a core. An input is two bytes of seed, and then a legal action in each byte or two.
Both versions are given it, and their facts, text and faults are compared after every step.
"""

import contextlib
import importlib
import itertools
import json
import multiprocessing
import os
import pickle
import random
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

STEPS = 2000  # In an episode, as for `check`.
HANG_SECONDS = 15
CORPUS = 8  # Random episodes that the fuzzer starts from.


class Player:
    def __init__(self, game: str, version: str, worlds: int) -> None:
        sys.path.insert(0, version)
        if game.startswith("gym:"):
            import gymnasium

            from playprobe.adapters.gym_game import GymGame

            self.game = GymGame(gymnasium.make(game[4:], disable_env_checker=True))
        else:
            sys.path.append(str(Path(game).parent))
            self.game = importlib.import_module(Path(game).stem).Game()
        self.actions = list(self.game.actions)
        self.width = 1 if len(self.actions) <= 256 else 2
        self.legal = getattr(self.game, "legal_actions", list)
        self.worlds, self.starts = worlds, []
        for seed in range(worlds):
            self.game.reset(seed)
            self.starts.append(pickle.dumps(vars(self.game)))

    def reset(self, seed: int) -> object:
        if not self.worlds:
            return self.game.reset(seed)
        self.game.__dict__ = pickle.loads(self.starts[seed % self.worlds])
        return None

    def shown(self, data: bytes) -> Iterator[int]:
        """A checksum for the start, and one for each step."""
        try:
            text = self.reset(int.from_bytes(data[:2]))
            for at in range(2, len(data) + 1, self.width):
                facts = self.game.facts()
                seen = json.dumps([text, facts], sort_keys=True, default=lambda x: x.tolist())
                yield zlib.crc32(seen.encode())
                if facts.get("done") or facts.get("truncated") or at + self.width > len(data):
                    return
                legal = self.legal() or self.actions
                choice = int.from_bytes(data[at : at + self.width]) % len(legal)
                text = self.game.step(legal[choice])
        except Exception as fault:
            yield zlib.crc32(type(fault).__name__.encode())


def drive(method: str, game: str, version: str, worlds: int, judge: Connection) -> None:
    """Makes the inputs, and plays the new version."""
    watching: Any = contextlib.nullcontext()
    if method == "atheris":
        import atheris

        packages = [each.parent.name for each in Path(version).glob("*/__init__.py")]
        watching = atheris.instrument_imports(include=packages)
    with watching:
        player = Player(game, version, worlds)

    def play(data: bytes) -> None:
        judge.send(data)
        judge.send([*player.shown(data)])

    size, chance = 2 + STEPS * player.width, random.Random(0)
    judge.send("ready")
    while method == "random":
        play(chance.randbytes(size))
    for number in range(CORPUS):
        Path(str(number)).write_bytes(chance.randbytes(size))
    flags = [f"-max_len={size}", "-len_control=0", "-use_value_profile=1", "-seed=1"]
    atheris.Setup([sys.argv[0], *flags, "."], play)
    atheris.Fuzz()


def judged(player: Player, driver: Connection, seconds: float) -> dict[str, float]:
    """The clock starts once both versions are loaded, and their kept worlds made."""
    driver.recv()
    start, played = time.monotonic(), 0
    while time.monotonic() - start < seconds:
        old, new = [*player.shown(driver.recv())], []
        played += len(old)
        with contextlib.suppress(EOFError):  # The new version has died.
            new = driver.recv() if driver.poll(HANG_SECONDS) else []
        if new != old:
            step = next(i for i, (a, b) in enumerate(itertools.zip_longest(old, new)) if a != b)
            return {"seconds": time.monotonic() - start, "steps": [step], "played": played}
    return {"played": played}


def main() -> None:
    method, game, old, new, seconds, worlds = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if method == "start":
            Player(game, new, 0).reset(0)
            return
        near, far = multiprocessing.Pipe()
        driver = multiprocessing.Process(target=drive, args=(method, game, new, int(worlds), far))
        driver.start()
        far.close()
        try:
            print(json.dumps(judged(Player(game, old, int(worlds)), near, float(seconds))))
        finally:
            driver.kill()


if __name__ == "__main__":
    main()
