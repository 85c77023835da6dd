"""All that a game shows is compared: every type of value, its text and its legal actions."""

import json
import random
import sys

import pytest

import playprobe

GAME = """\
import collections, dataclasses, decimal, enum, fractions
import numpy as np

Mood = enum.Enum("Mood", "CALM CROSS")
Rank = enum.IntEnum("Rank", "LOW HIGH")
Point = collections.namedtuple("Point", "x y")


@dataclasses.dataclass
class Sword:
    damage: object


class Game:
    actions = ["up", "down", "wait", "pray"]

    def reset(self, seed):
        self.floor = 0
        return {opening}

    def step(self, action):
        self.floor = max(0, min(4, self.floor + (action == "up") - (action == "down")))
        if self.floor == {floor}:
            {printing}
            return {text}
        return "Nothing here."

    def legal_actions(self):
        return {legal} if self.floor == {floor} else self.actions

    def facts(self):
        shown = {{{others}}}
        if self.floor == {floor}:
            shown[{name!r}] = {value}
        return shown | {{"floor": self.floor}}
"""

# Each gives two values that differ as little as their type allows.
PAIRS = {
    "bool": lambda n: ("True", "False"),
    "int": lambda n: (n, n + 1),
    "large int": lambda n: (2**60 + n, 2**60 + n + 1),
    "huge int": lambda n: (10**30 + n, 10**30 + n + 1),
    "float": lambda n: (n + 0.1, n + 0.101),
    "large float": lambda n: (5e7 + n + 0.3, 5e7 + n + 0.35),
    "whole large float": lambda n: (5e9 + n, 5e9 + n + 1),
    "small float": lambda n: (n * 1e-8, (n + 1) * 1e-8),
    "nan": lambda n: ("float('nan')", "float('inf')"),
    "str": lambda n: (repr(f"room {n}"), repr(f"room {n} ")),
    "empty str": lambda n: ("''", 0),
    "str and number": lambda n: (repr(str(n)), n),
    "none": lambda n: (None, 0),
    "none in a list": lambda n: ([n, None], [n, 0]),
    "zeros": lambda n: ([0] * n, []),
    "trailing zero": lambda n: ((n, 0), (n,)),
    "nested list": lambda n: ([[0], [0, 0]], [[0, 0], [0]]),
    "deque": lambda n: ("collections.deque([0])", "collections.deque([0, 0])"),
    "mapping": lambda n: ({"a": {"b": n}}, {"a": {"b": -n}}),
    "set": lambda n: ({n, "key"}, {n}),
    "bytes": lambda n: (b"\0" * n, b"\0" * (n + 1)),
    "long bytes": lambda n: (b"a" * 40, b"a" * 39 + b"b"),
    "enum": lambda n: ("Mood.CALM", "Mood.CROSS"),
    "int enum": lambda n: ("Rank.LOW", "Rank.HIGH"),
    "named tuple": lambda n: (f"Point({n}, 0)", f"Point(0, {n})"),
    "dataclass": lambda n: ("Sword(None)", "Sword(False)"),
    "decimal": lambda n: (f"decimal.Decimal('{n}.01')", f"decimal.Decimal('{n}.02')"),
    "fraction": lambda n: (f"fractions.Fraction(1, {n})", f"fractions.Fraction(1, {n + 1})"),
    "numpy scalar": lambda n: (f"np.float32({n}.5)", f"np.float32({n}.51)"),
    "array": lambda n: ("np.zeros((2, 3))", "np.zeros((3, 2))"),
    "large array": lambda n: ("np.zeros(2000)", f"np.arange(2000) == {n}"),
    "large array's shape": lambda n: ("np.zeros((40, 50))", "np.zeros((50, 40))"),
}
OTHER_PARTS = {
    "opening": ("'Hello.\\nThe gate is shut.'", "'Hello.\\nThe gate is open.'", "gate is"),
    "text": ("['A door.', 'It creaks.']", "['A door.', 'It squeaks.']", "eaks"),
    "printing": ("print('A bat.')", "print('A rat.')", "A rat."),
    "legal": ("['up', 'down', 'pray']", "['up', 'down']", "`pray`"),
}


def generated(kind):
    """Two versions of a game that differ in one thing, and what a finding has to name."""
    dice = random.Random(kind)
    others = {f"other{i}": PAIRS[k](3)[0] for i, k in enumerate(dice.sample(sorted(PAIRS), 3))}
    parts = {part: old for part, (old, _, _) in OTHER_PARTS.items()}
    parts |= {"floor": dice.randrange(5), "name": f"thing{dice.randrange(99)}", "value": 1}
    parts["others"] = ", ".join(f"{name!r}: {value}" for name, value in others.items())
    if kind in OTHER_PARTS:
        part, (*pair, named) = kind, OTHER_PARTS[kind]
    else:
        part, pair, named = "value", [*PAIRS[kind](dice.randrange(2, 9))], parts["name"]
    dice.shuffle(pair)
    return [GAME.format(**parts | {part: each}) for each in pair], named


def check(project, sources, game="game.py", file="game.py", **options):
    for version, source in zip(("old", "new"), sources, strict=True):
        (project.folder / version).mkdir()
        (project.folder / version / file).write_text(source)
    return playprobe.check(game, "old", "new", steps=400, jobs=1, html=False, **options)


@pytest.mark.parametrize("kind", [*PAIRS, *OTHER_PARTS])
def test_any_one_change_fails_the_check_and_is_named(project, kind):
    sources, named = generated(kind)
    report = check(project, sources)
    assert (report.status, report.masked) == (1, [])
    assert all(named in each.summary and each.line > 0 for each in report.findings)
    assert project.statuses(report, report.findings[0]) == (0, 1)


def test_none_is_printed_as_none(project):
    report = project.check(
        old={"facts": 'facts["held"] = None'}, new={"facts": 'facts["held"] = 7'}, steps=300
    )
    [finding] = report.findings
    assert finding.summary == "At the start: held 7, was None"
    assert finding.differences == [{"fact": "held", "old": None, "new": 7}]
    assert "held None" in (report.path.parent / "report.html").read_text()


def test_a_small_fee_on_a_large_balance_is_a_change(project):
    bank = {"reset": "self.bank = 50_000_000.5", "facts": 'facts["bank"] = self.bank'}
    report = project.check(
        {"step": "self.bank -= 5"}, {"step": "self.bank -= 10"}, both=bank, steps=300
    )
    assert "bank 49999990.5, was 49999995.5" in report.findings[0].summary


def test_also_where_the_balance_would_fit_a_32_bit_float(project):
    bank = {"reset": "self.bank = 5_000_000.0", "facts": 'facts["bank"] = self.bank'}
    old, new = ({"step": f"self.bank = 5_000_000.0 - {fee}"} for fee in (50, 51.5))
    assert project.check(old, new, bank, steps=300).status == 1


def test_a_game_that_shows_only_text_in_an_order_of_chance_does_not_pass(project):
    source = """import random
class Game:
    actions = ["look"]
    def reset(self, seed): pass
    def step(self, action): return [*random.sample("abcdef", 6), {!r}]
    def facts(self): return {{"done": False}}
"""
    report = check(project, [source.format(word) for word in ("A bat.", "A rat.")])
    assert (report.status, report.notices[0][:20]) == (2, "Nothing was compared")


@pytest.mark.parametrize("number", ["float", "__import__('numpy').float32"])
def test_rounding_is_no_change(project, number):
    both = {"reset": f"self.x = {number}(0.3)", "facts": 'facts["x"] = self.x'}
    old = {"step": f"self.x = (self.x + {number}(0.1)) + {number}(0.7)"}
    new = {"step": f"self.x = self.x + ({number}(0.1) + {number}(0.7))"}
    report = project.check(old, new, both, steps=600, max_episode_steps=8)
    assert (report.status, report.findings) == (0, [])


def test_a_list_is_renamed_and_masked_with_its_elements(project):
    old = {"facts": 'facts |= {"pos": [self.wood, 0], "log": [0]}'}
    new = {"facts": 'facts |= {"at": [self.wood, 0], "log": [0, 0]}'}
    renames = {"pos.0": "at.0", "pos.1": "at.1"}
    assert project.check(old, new, renames=renames, mask=["log.*"], steps=300).status == 0


PROCESS = """\
import json, sys
print(json.dumps({"playprobe": 1, "actions": ["go"]}), flush=True)
for line in sys.stdin:
    print(json.dumps({"facts": json.loads(%r)}), flush=True)
"""


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [([0, 0], [], "len(bag) 0, was 2"), ({"lid": 0}, {"lid": None}, "bag.lid None, was 0")],
)
def test_a_process_shows_lengths_and_nulls(project, old, new, summary):
    sources = [PROCESS % json.dumps({"bag": bag}) for bag in (old, new)]
    report = check(project, sources, f"exec:{sys.executable} main.py", "main.py")
    assert [finding.summary for finding in report.findings] == [f"At the start: {summary}"]


def test_a_scenario_written_before_any_of_this_was_compared_keeps_its_meaning(project):
    shown = 'facts |= {"held": None, "bank": 50_000_000.5}'
    project.write(both={"facts": shown, "step": 'print("debug")\nreturn "Done."'})
    (project.folder / "a.yaml").write_text(
        "game: game.py\nturns:\n- input: chop\n"
        "  expect: {text: Done., facts: {held: 0, bank: 50000005}}\n"
    )
    assert playprobe.replay("a.yaml", "new").status == 0
