"""What `check` finds when a model answers every role rightly, and when one role says nothing.

Each update changes what one crafted item earns at one site. Its note names that item, or calls it
by a word that the game does not use, or names only one of its ingredients. The rules are
packed, since `check` needs no model to aim at an edit that it can read.
"""

import json
import re
import shutil
import zlib
from pathlib import Path
from random import Random

import playprobe

from .runs import run_all, scripted

NOTES = ("named", "oblique", "ingredient")
ROLES = ("note_reader", "test_writer", "impact")
_RAW, _CRAFTED, _SITES = 8, 24, 20
_EXPLORING_STEPS, _CHECKING_STEPS = 30_000, 3_000


class Update:
    def __init__(self, seed: int, kind: str) -> None:
        random = Random(seed)
        syllables = [first + second for first in "bdfgklmnprtvz" for second in "aiou"]
        words = random.sample([f"{a}{b}n" for a in syllables for b in syllables], 60)
        items, sites = words[: _RAW + _CRAFTED], words[-_SITES:]
        self.recipes = {
            item: random.sample(items[:at], 2) if at >= _RAW else []
            for at, item in enumerate(items)
        }
        self.site_of = {item: random.choice(sites) for item in items}
        self.item = random.choice(items[-_CRAFTED // 2 :])
        self.meant = self.recipes[self.item][0] if kind == "ingredient" else self.item
        self.note = f"Reworked the {'old keepsake' if kind == 'oblique' else self.meant}."
        self.rules = {
            "recipes": self.recipes,
            "sites": sites,
            "signs": [f"The {item} opens the {site}." for item, site in self.site_of.items()],
            "pay": {f"{item} {site}": 2 for item, site in self.site_of.items()},
        }

    def write(self, folder: Path) -> None:
        changed = {**self.rules["pay"], f"{self.item} {self.site_of[self.item]}": 3}
        for name, rules in (("old", self.rules), ("new", self.rules | {"pay": changed})):
            (folder / name).mkdir(exist_ok=True)
            shutil.copy(Path(__file__).with_name("workshop.py"), folder / name)
            (folder / name / "rules.bin").write_bytes(zlib.compress(json.dumps(rules).encode()))
        (folder / "notes.md").write_text(f"- {self.note}\n")

    def answer(self, silent: str, task: str, question: str) -> object:
        """The writer knows every way, but tests only the items that it is told of."""
        told = [word for word in re.findall(r"\w+", question) if word in self.recipes]
        if "in step with a patch note" in task:
            return {"elements": [self.meant] * (silent != "note_reader")}
        if "may be affected" in task:
            made = [item for item, needs in self.recipes.items() if told[0] in needs]
            return {"affected": made * (silent != "impact")}
        about = " ".join(re.findall(r"(?m)^(?:Related|Note): (.*)", question))
        items = [item for item in self.recipes if item in about and silent != "test_writer"]
        tests = ([*self._way(item), f"use {item} on {self.site_of[item]}"] for item in items)
        steps = [step for test in tests for step in test] or ["read sign 0"]
        return {"Test_Objective": "Use each item", "Action_Steps": steps}

    def _way(self, item: str) -> list[str]:
        needs = self.recipes[item]
        before = [step for each in needs for step in self._way(each)]
        return [*before, f"{'craft' if needs else 'gather'} {item}"]


def measure(out: Path, seeds: range) -> None:
    cases = [(kind, seed) for kind in NOTES for seed in seeds]
    runs = dict(zip(cases, run_all(_check_each_way, cases, out), strict=True))
    for way in runs[cases[0]]:
        counts = (sum(runs[kind, seed][way] for seed in seeds) for kind in NOTES)
        print(f"{way}: found, of {len(seeds)}: {dict(zip(NOTES, counts, strict=True))}")


def _check_each_way(folder: Path, kind: str, seed: int) -> dict[str, bool]:
    update = Update(seed, kind)
    update.write(folder)
    old, new, explored = folder / "old", folder / "new", folder / "explored"
    common = {"seed": seed, "jobs": 1, "html": False, "out": folder / "out"}
    playprobe.explore("workshop.py", old, steps=_EXPLORING_STEPS, state=explored, **common)
    results = {}
    for silent in ("all", "none", *ROLES):
        state = shutil.copytree(explored, folder / f"without-{silent}", dirs_exist_ok=True)
        options = common | {"state": state, "notes": folder / "notes.md"}
        with scripted(lambda *asked, own=silent: update.answer(own, *asked)) as model:
            options |= {} if silent == "all" else model
            report = playprobe.check("workshop.py", old, new, steps=_CHECKING_STEPS, **options)
        name = {"all": "no model", "none": "every role"}.get(silent, f"without {silent}")
        results[name] = any(each.kind == "change" for each in report.findings)
    return results
