"""One method's try at one game, in a process of its own, on one core.

python -m benchmarks.obstacles.methods METHOD GAME_FILE FOLDER SECONDS SEED CORE

It writes FOLDER/result.json, which has `seconds` if the method got to the goal. These are on the
wall clock. They leave out loading the game, and for `reach` also shrinking the scenario.
"""

import argparse
import json
import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

from .bare import STEPS, Bare

RESULT = "result.json"
SEED_BYTES = 4
CORPUS_STEPS = (8, 16, 32, 64, 128, 256, 512, STEPS)  # Of the episodes that the fuzzer starts from.
TEXT_OR_BYTE = re.compile(rb"([ -~]+)|(.)", re.DOTALL)
Result = dict[str, Any]


def finish(result: Result) -> NoReturn:
    """Ends the process, since libFuzzer never returns."""
    partial = Path("result.partial")
    partial.write_text(json.dumps(result, indent=1))
    partial.replace(RESULT)
    os._exit(0)


def without_solution(file: Path) -> Path:
    """A copy in a folder of its own, so that a method that reads source sees only the game."""
    copy = Path("game", file.name).resolve()
    copy.parent.mkdir()
    copy.write_text(file.read_text().partition("\ndef solution(")[0])
    return copy


def reach(file: Path, seconds: float, seed: int) -> Result:
    import playprobe
    from playprobe.formats.scenario import load_scenario

    copy, out = without_solution(file), Path("out").resolve()
    options = {"budget": seconds, "seed": seed, "jobs": 1, "out": out, "state": out / "state"}
    report = playprobe.reach(copy, f"{copy.name}:goal", copy.parent, **options)
    result: Result = {"metrics": report.metrics}
    if not report.scenarios:
        return result
    scenario, bare = load_scenario(out / report.scenarios[0].scenario), Bare(file)
    if not bare.replays(scenario.seed, scenario.inputs):
        return result | {"fault": "no replay"}
    return result | {
        "seconds": report.metrics["search_seconds"],
        "steps": len(scenario.inputs),
        "solution": bare.solution_steps(scenario.seed),
    }


def random_play(file: Path, seconds: float, seed: int) -> Result:
    bare, chance = Bare(without_solution(file)), random.Random(seed)
    start, episodes = time.monotonic(), 0
    while time.monotonic() - start < seconds:
        episodes += 1
        moves = (chance.getrandbits(30) for _ in range(STEPS))
        if bare.play(chance.getrandbits(8 * SEED_BYTES), moves):
            return {"seconds": time.monotonic() - start, "episodes": episodes}
    return {"episodes": episodes}


def spelt(data: bytes) -> Iterator[int | str]:
    """A run of printable bytes is a typed line. Any other byte picks a listed action."""
    for match in islice(TEXT_OR_BYTE.finditer(data), STEPS):
        yield match[1].decode() if match[1] else match[2][0]


def fuzz(file: Path, seconds: float, seed: int) -> NoReturn:
    """An input is a seed and then a byte for each action, or text where the game takes it."""
    import atheris

    with atheris.instrument_imports(include=[file.stem]):
        bare = Bare(without_solution(file))
    chance, corpus = random.Random(seed), Path("corpus")
    corpus.mkdir()
    for steps in CORPUS_STEPS:
        (corpus / str(steps)).write_bytes(chance.randbytes(SEED_BYTES + steps))
    flags = [f"-max_len={SEED_BYTES + STEPS}", "-len_control=0", "-use_value_profile=1"]
    flags.append(f"-seed={seed + 1}")  # libFuzzer takes 0 to mean any seed.
    if bare.free_text:
        typed = chance.sample(bare.actions * 4, 4 * len(bare.actions))
        (corpus / "typed").write_bytes(bytes(SEED_BYTES) + "\n".join(typed).encode())
        words = {*bare.actions, *(f"{action.split()[0]} " for action in bare.actions)}
        Path("words").write_text("".join(f'"{word}"\n' for word in sorted(words)))
        flags.append("-dict=words")
    start, episodes = 0.0, 0

    def play(data: bytes) -> None:
        nonlocal start, episodes
        start, episodes = start or time.monotonic(), episodes + 1
        if time.monotonic() - start >= seconds:
            finish({"episodes": episodes})
        moves = spelt(data[SEED_BYTES:]) if bare.free_text else iter(data[SEED_BYTES:])
        if bare.play(int.from_bytes(data[:SEED_BYTES]), moves):
            finish({"seconds": time.monotonic() - start, "episodes": episodes})

    atheris.Setup([sys.argv[0], *flags, str(corpus)], play)
    atheris.Fuzz()
    raise RuntimeError("Atheris stopped early")


METHODS: dict[str, Callable[[Path, float, int], Result]] = {
    "reach": reach,
    "random": random_play,
    "atheris": fuzz,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("method", choices=METHODS)
    parser.add_argument("file", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("seed", type=int)
    parser.add_argument("core", type=int)
    options = parser.parse_args()
    file = options.file.resolve()
    os.sched_setaffinity(0, {options.core})
    os.chdir(options.folder)
    finish(METHODS[options.method](file, options.seconds, options.seed))


if __name__ == "__main__":
    main()
