"""Plays one version at random, in a process of its own.

python -m benchmarks.updates.probe starts|lines|speed GAME VERSION AMOUNT

`starts` fails unless AMOUNT resets and a few steps after each go well. `lines` prints the lines
that AMOUNT steps run. `speed` prints the steps, with facts, in AMOUNT seconds of CPU.
"""

import json
import random
import sys
import time
from types import FrameType
from typing import Any

from regressions_peer import STEPS, Player

FIRST_STEPS = 10


def starts(player: Player, resets: int) -> None:
    chance = random.Random(0)
    for _ in range(resets):
        [*player.play(chance.randbytes(2 + FIRST_STEPS * player.width))]


def lines(player: Player, version: str, steps: int) -> list[tuple[str, int]]:
    run: set[tuple[str, int]] = set()

    def trace(frame: FrameType, *_: object) -> Any:
        if not (file := frame.f_code.co_filename).startswith(version):
            return None
        run.add((file.removeprefix(f"{version}/"), frame.f_lineno))
        return trace

    chance = random.Random(0)
    sys.settrace(trace)
    while steps > 0:
        steps -= len([*player.shown(chance.randbytes(2 + STEPS * player.width))])
    sys.settrace(None)
    return sorted(run)


def speed(player: Player, seconds: int) -> int:
    """Each episode starts from a copy of one world, and making the copy is not counted."""
    chance, game, steps, spent = random.Random(0), player.game, 0, 0.0
    while spent < seconds:
        player.reset(0)
        start, done = time.process_time(), False
        while not done:
            game.step(chance.choice(player.actions))
            steps, done = steps + 1, game.facts()["done"]
        spent += time.process_time() - start
    return round(steps * seconds / spent)


def main() -> None:
    job, game, version, amount = sys.argv[1:]
    player = Player(game, version, worlds=int(job == "speed"))
    if job == "starts":
        starts(player, int(amount))
    elif job == "lines":
        print(json.dumps(lines(player, version, int(amount))))
    else:
        print(speed(player, int(amount)))


if __name__ == "__main__":
    main()
