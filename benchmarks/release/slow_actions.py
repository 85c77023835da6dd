"""For each kind of game, an update that makes the work of one action ten times as much."""

import shutil
import sys
from pathlib import Path
from typing import NamedTuple

_ROOT = Path(__file__).parents[2]
_STALLS = _ROOT / "tests/python/engines/projects/games"


class SlowAction(NamedTuple):
    source: Path
    file: str
    after: str
    work: str  # With {} for its rounds, which are set to take a few milliseconds.
    rounds: int
    game: str | None = None
    build: str | None = None

    def version(self, folder: Path, times: int) -> Path:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.source, folder)
        text = (folder / self.file).read_text()
        assert text.count(self.after) == 1, self.after
        work = self.work.format(times * self.rounds)
        (folder / self.file).write_text(text.replace(self.after, self.after + work))
        return folder


_OWN = Path(__file__).with_name("adapters")
_SUM = "\n        sum(range({} * (action == {})))"
_GODOT = ("main.gd", "func buy():", "\n\tfor _round in range({}): pass", 200_000)
KINDS = {
    "Python": SlowAction(
        *(_ROOT / "examples/shop/v1", "game.py", "verb, kind = action.split()"),
        *(_SUM.format("{}", "'buy plum'"), 100_000, "game.py"),
    ),
    "Gymnasium": SlowAction(
        *(_OWN, "lake.py", "def step(self, action: int) -> tuple:"),
        *(_SUM.format("{}", 2), 100_000, "lake.py"),
    ),
    "process": SlowAction(
        *(_OWN, "counter.py", 'action = request.get("actions", [""])[0]'),
        *("\n    sum(range({} * (action == 'dig')))", 100_000, f"exec:{sys.executable} counter.py"),
    ),
    "C": SlowAction(
        *(_ROOT / "examples/c_game/v1", "farm.c", "const char* action) {"),
        "\n  for (volatile int round = 0; index == 1 && round < {}; ++round) continue;",
        *(200_000, "libfarm.so", "cc {flags} farm.c -o libfarm.so"),
    ),
    "Godot 4": SlowAction(_STALLS / "godot4", *_GODOT),
    "Godot 3": SlowAction(_STALLS / "godot3", *_GODOT),
    "LÖVE": SlowAction(
        *(_STALLS / "love", "main.lua", "function buy()"),
        *("\n  local sum = 0 for round = 1, {} do sum = sum + math.sin(round) end", 100_000),
    ),
    "browser": SlowAction(
        *(_STALLS / "browser", "main.js", "function buy() {"),
        *("\n    new Array({}).fill('a').join();", 200_000),
    ),
    "pygame": SlowAction(
        _STALLS / "pygame", "main.py", "global apples", "\n    sum(range({}))", 100_000
    ),
}
