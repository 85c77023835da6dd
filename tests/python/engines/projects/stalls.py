"""One small game, a fruit stall, as written for each engine. A new engine is one more line here."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

import playprobe


class Stall(NamedTuple):
    folder: str
    program: str
    script: str
    actions: tuple[str, str, str]  # To buy, to roll and to sell.
    crash: str
    hang: str
    busy_wait: str
    own_facts: tuple[str, str]  # What to replace in the adapter that `init` writes, and by what.

    def copy(self, version, *edits):
        """Each edit replaces a text throughout the script."""
        shutil.copytree(Path(__file__).with_name("games") / self.folder, version)
        source = Path(version, self.script).read_text()
        for before, after in edits:
            assert before in source
            source = source.replace(before, after)
        Path(version, self.script).write_text(source)
        return version

    def line(self, version, text):
        lines = Path(version, self.script).read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)


def _godot(clock):
    return (
        ("buy", "key r", "click Sell"),
        "var nothing = null; nothing.free()",
        "while true: pass",
        f"while {clock}.get_ticks_msec() < 500: pass",
        ("var frames", 'func facts(_scene):\n\treturn {"coins": Purse.gold}\nvar frames'),
    )


STALLS = [
    Stall("godot4", "godot4", "main.gd", *_godot("Time")),
    Stall("godot3", "godot3-server", "main.gd", *_godot("OS")),
    Stall(
        *(
            "love",
            "love",
            "main.lua",
            ("b", "r", "click Sell"),
            "nothing.free()",
            "repeat until false",
            "repeat until love.timer.getTime() > 0.5",
        ),
        ("frames =", 'facts = function() return {coins = require("purse").gold} end,\nframes ='),
    ),
    Stall(
        *(
            "browser",
            "chromium-headless-shell",
            "main.js",
            ("KeyB", "KeyR", "click Sell"),
            "null.free()",
            "for (;;);",
            "while (performance.now() < 500);",
        ),
        ("frames:", "facts: () => ({ coins: purse.gold }),\nframes:"),
    ),
    Stall(
        *(
            "pygame",
            "sh",
            "main.py",
            ("b", "r", "click 12%,12%"),
            "None.free()",
            "while True: pass",
            "while pygame.time.get_ticks() < 500: pass",
        ),
        (
            "    keys =",
            '    def facts(self): return {"coins": self.globals.purse.gold}\n    keys =',
        ),
    ),
]


def of_engines(*folders):
    """Runs a test on the stall of each of these engines, or of all."""
    chosen = [stall for stall in STALLS if stall.folder in folders or not folders]
    missing = (
        pytest.mark.skipif(not shutil.which(s.program), reason=f"needs {s.program}") for s in chosen
    )
    cases = [
        pytest.param(s, id=s.folder, marks=mark) for s, mark in zip(chosen, missing, strict=True)
    ]
    return pytest.mark.parametrize("stall", cases)


def failures(at, *turns):
    """Replays turns, each an action and what to expect of it."""
    turns = [{"input": action, "expect": expect} for action, expect in turns]
    Path("scenario.yaml").write_text(json.dumps({"game": at, "turns": turns}))
    [result] = playprobe.replay("scenario.yaml", at).results
    return list(result.failures)
