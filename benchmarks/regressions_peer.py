"""The baselines of regressions.py: plays two versions alike until they differ, and says when.

python regressions_peer.py start|random|atheris GAME OLD NEW SECONDS WORLDS

Each version has a core. An input is two bytes of seed, and then a legal action in each byte or two.
Both versions are given it, and their facts, text and faults are compared after every step.
A version is an import path. SECONDS are of CPU, in the process that makes the inputs and plays the
new version, which is the busier one.
"""

import argparse
import contextlib
import functools
import hashlib
import importlib
import itertools
import json
import multiprocessing
import os
import pickle
import random
import signal
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

STEPS = 2000  # In an episode, as for `check`.
HANG_SECONDS = 5  # Of CPU, in one step.
CORPUS = 8  # Random episodes that the fuzzer starts from.


class Hang(BaseException):
    """Not an Exception, which the game might catch."""


def _hang(*_: object) -> None:
    raise Hang


class Player:
    def __init__(self, game: str, version: str, worlds: int) -> None:
        sys.path[:0] = version.split(os.pathsep)
        if game.startswith("gym:"):
            from playprobe.engines.python.gym_registry import gymnasium_maker

            self.game: Any = gymnasium_maker(game[4:])()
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

    def play(self, data: bytes) -> Iterator[int]:
        """A checksum for the start, and one for each step."""
        signal.signal(signal.SIGVTALRM, _hang)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
            text = self.reset(int.from_bytes(data[:2]))
            for at in range(2, len(data) + 1, self.width):
                facts = self.game.facts()
                seen = json.dumps([text, facts], sort_keys=True, default=lambda x: x.tolist())
                yield zlib.crc32(seen.encode())
                if facts.get("done") or facts.get("truncated") or at + self.width > len(data):
                    return
                signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
                legal = self.legal() or self.actions
                choice = int.from_bytes(data[at : at + self.width]) % len(legal)
                text = self.game.step(legal[choice])
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def shown(self, data: bytes) -> Iterator[int]:
        """As `play`, with a last checksum for a fault."""
        try:
            yield from self.play(data)
        except (Exception, Hang) as fault:
            yield zlib.crc32(type(fault).__name__.encode())


def drive(options: argparse.Namespace, judge: Connection) -> None:
    """Makes the inputs, and plays the new version."""
    method, version = options.method, options.new
    watching: Any = contextlib.nullcontext()
    if method == "atheris":
        import atheris

        folder = Path(version.split(os.pathsep)[0])
        packages = [each.parent.name for each in folder.glob("*/__init__.py")]
        watching = atheris.instrument_imports(include=options.watch or packages)
    with watching:
        player = Player(options.game, version, options.worlds)

    def play(data: bytes) -> None:
        judge.send(data)
        judge.send(([*player.shown(data)], time.process_time() - start))

    size, chance = 2 + STEPS * player.width, random.Random(0)
    judge.send("ready")
    start = time.process_time()
    while method == "random":
        play(chance.randbytes(size))
    for number in range(CORPUS):
        Path(str(number)).write_bytes(chance.randbytes(size))
    flags = [f"-max_len={size}", "-len_control=0", "-use_value_profile=1", "-seed=1"]
    atheris.Setup([sys.argv[0], *flags, "."], play)
    atheris.Fuzz()


def judged(
    player: Callable[[], Player], driver: Connection, seconds: float, memory: dict[bytes, list[int]]
) -> dict[str, Any]:
    """The clock starts once the new version is loaded, and its kept worlds made."""
    driver.recv()
    spent, played = 0.0, 0
    while spent < seconds:
        key = hashlib.sha1(data := driver.recv()).digest()
        if key not in memory:
            memory[key] = [*player().shown(data)]
        old, new = memory[key], []
        played += len(old)
        with contextlib.suppress(EOFError):  # The new version has died.
            new, spent = driver.recv()
        if new != old:
            step = next(i for i, (a, b) in enumerate(itertools.zip_longest(old, new)) if a != b)
            return {"seconds": spent, "steps": [step], "played": played}
    return {"played": played}


def remember(file: Path, memory: dict[bytes, list[int]]) -> None:
    partial = file.with_suffix(f".{os.getpid()}")
    partial.write_bytes(pickle.dumps(memory))
    partial.replace(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("method", "game", "old", "new"):
        parser.add_argument(name)
    parser.add_argument("seconds", type=float)
    parser.add_argument("worlds", type=int)
    parser.add_argument("--memory", type=Path, help="keeps what OLD showed, for later runs")
    parser.add_argument("--watch", nargs="+", help="the modules to instrument, if not all of NEW")
    options = parser.parse_args()
    game, file = options.game, options.memory and options.memory.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if options.method == "start":
            Player(game, options.new, 0).reset(0)
            return
        near, far = multiprocessing.Pipe()
        driver = multiprocessing.Process(target=drive, args=(options, far))
        driver.start()
        far.close()
        memory = pickle.loads(file.read_bytes()) if file and file.exists() else {}
        player = functools.cache(lambda: Player(game, options.old, options.worlds))
        try:
            print(json.dumps(judged(player, near, options.seconds, memory)))
        finally:
            driver.kill()
        if file:
            remember(file, memory)


if __name__ == "__main__":
    main()
