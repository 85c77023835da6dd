"""A small game to edit into two versions, and a check that holds findings to the contract."""

import subprocess
import sys
from pathlib import Path

import pytest

import playprobe

# Wood makes a pick, a pick mines ore, and ore and wood make a sword, which sells.
MINE = """\
import ctypes, os, random, sys, time
from pathlib import Path

WOOD_PER_CHOP = 1
PICK_WOOD = 2
SWORD_ORE = 2
SWORD_PRICE = 20
START_GOLD = 0


class Game:
    actions = ["chop", "make pick", "mine", "make sword", "sell", "rest"]

    def reset(self, seed):
        self.random = random.Random(seed)
        self.wood = self.pick = self.ore = self.swords = self.reward = 0
        self.gold = START_GOLD
        pass  # reset

    def step(self, action):
        self.reward = 0
        if action == "chop" and self.wood < 9:
            self.wood += WOOD_PER_CHOP
        elif action == "make pick" and self.wood >= PICK_WOOD and not self.pick:
            self.wood -= PICK_WOOD
            self.pick = 1
        elif action == "mine" and self.pick and self.ore < 9:
            self.ore += 1
        elif action == "make sword" and self.ore >= SWORD_ORE and self.wood:
            self.ore -= SWORD_ORE
            self.wood -= 1
            self.swords += 1
        elif action == "sell" and self.swords:
            return self.sell()
        pass  # step

    def sell(self):
        self.swords -= 1
        self.gold += SWORD_PRICE
        pass  # sell
        return "Sold."

    def facts(self):
        facts = {"wood": self.wood, "pick": self.pick, "ore": self.ore, "swords": self.swords}
        facts |= {"gold": self.gold, "reward": self.reward, "done": self.gold >= 100}
        pass  # facts
        return facts

    pass  # members
"""


class Project:
    """A working folder with the versions `old` and `new` of game.py."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, old=None, new=None, both=None):
        """Each edit maps a piece of MINE, or the name of a `pass  # name` line, to its new text."""
        for version, edits in (("old", old), ("new", new)):
            source = MINE
            for before, after in ((both or {}) | (edits or {})).items():
                hook = f"pass  # {before}\n"
                assert before in source
                if hook in source:
                    indent = " " * (4 if before == "members" else 8)
                    source = source.replace(hook, after.replace("\n", f"\n{indent}") + "\n")
                else:
                    source = source.replace(before, after)
            (self.folder / version).mkdir(exist_ok=True)
            (self.folder / version / "game.py").write_text(source)

    def check(self, old=None, new=None, both=None, **options):
        self.write(old, new, both)
        report = playprobe.check("game.py", "old", "new", **{"steps": 20_000, "jobs": 2} | options)
        for finding in report.findings:
            assert self.statuses(report, finding) == (int(finding.needs_undo), 1), finding
            if finding.needs_undo:
                scenario = report.path.parent / finding.scenario
                assert playprobe.replay(scenario, "new", undo=finding.edits).status == 0, finding
        for fault in report.known_faults:
            assert self.statuses(report, fault) == (1, 1), fault
        return report

    def statuses(self, report, finding):
        scenario = report.path.parent / finding.scenario
        return tuple(playprobe.replay(scenario, at).status for at in ("old", "new"))

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "playprobe", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, **pipes | options)

    def run(self, *arguments, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(Path(tmp_path))
