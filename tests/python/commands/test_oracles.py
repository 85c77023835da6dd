"""Faults that nobody wrote an assertion for: broken bounds, exploits and soft-locks."""

import shutil
import textwrap
from pathlib import Path

import pytest

import playprobe

HERE = Path(__file__).parent
ORACLES = ("invariant", "exploit", "softlock")

PURSE = """\
CAP = 10


class Game:
    actions = ["deposit", "withdraw", "heal", "hurt"]

    def reset(self, seed):
        self.purse, self.bank, self.health = 12, 0, CAP

    def step(self, action):
        if action == "deposit" and self.purse >= 2:
            self.purse, self.bank = self.purse - 2, self.bank + 2
        elif action == "withdraw" and self.bank >= 2:
            self.purse, self.bank = self.purse + 2, self.bank - 2
        elif action == "heal":
            self.health = min(CAP, self.health + 3)
        elif action == "hurt" and self.health > 2:
            self.health -= 2

    def facts(self):
        return {"purse": self.purse, "bank": self.bank, "health": self.health}
"""
WELL = """\
class Game:
    actions = ["left", "right", "take", "drop", "unlock"]

    def reset(self, seed):
        self.at, self.key, self.open, self.turns = 3, 0, False, 0

    def step(self, action):
        self.turns += 1
        self.at = max(0, min(6, self.at + {"left": -1, "right": 1}.get(action, 0)))
        if action == "take" and self.key == self.at:
            self.key = "held"
        elif action == "drop" and self.key == "held":
            self.key = self.at
        elif action == "unlock" and self.key == "held" and self.at == 6:
            self.open = True

    def facts(self):
        return {"at": self.at, "key": str(self.key), "open": self.open, "done": self.open}

    def tasks(self):
        return ["open"]
"""
SMITHY = """\
class Game:
    actions = ["work", "buy ore", "smelt", "sell bar", "buy key", "drop key", "unlock"]
    free_text = True

    def reset(self, seed):
        self.gold, self.ore, self.bar, self.sold = 6, 0, 0, 0
        self.key, self.door = "shop", False

    def step(self, action):
        if action == "work":
            self.gold = min(self.gold + 2, 30)
        elif action == "buy ore" and self.gold >= 3 and self.ore < 4:
            self.gold, self.ore = self.gold - 3, self.ore + 1
        elif action == "smelt" and self.ore >= 2 and self.bar < 2:
            self.ore, self.bar = self.ore - 2, self.bar + 1
        elif action == "sell bar" and self.bar:
            price = 5
            self.gold, self.bar, self.sold = min(self.gold + price, 30), self.bar - 1, self.sold + 1
        elif action == "buy key" and self.gold >= 10 and self.key == "shop":
            self.gold, self.key = self.gold - 10, "held"
        elif action == "drop key" and self.key == "held":
            self.key = "shop"
        elif action == "unlock" and self.key == "held":
            self.door = True

    def facts(self):
        return {name: value for name, value in vars(self).items() if name != "sold"}

    def tasks(self):
        return ["door"]
"""
LOST_KEY = WELL.replace("self.key = self.at", 'self.key = "lost" if self.at == 2 else self.at')


def of_oracles(findings):
    return [each for each in findings if each.kind in ORACLES]


def check(project, old, new, notes="", **options):
    for version, source in (("old", old), ("new", new)):
        Path(version).mkdir(exist_ok=True)
        Path(version, "game.py").write_text(source)
    if notes:
        options["notes"] = Path("notes.md")
        options["notes"].write_text(f"- {notes}\n")
    report = playprobe.check("game.py", "old", "new", steps=12_000, **options)
    for finding in report.findings:
        assert project.statuses(report, finding) == (0, 1), finding
    for fault in report.known_faults:
        assert project.statuses(report, fault) == (1, 1), fault
    return report


def explore(source, **options):
    Path("game.py").write_text(source)
    return playprobe.explore("game.py", steps=12_000, **options)


def case(name):
    return [
        (HERE / "updates" / name / version / "game.py").read_text() for version in ("old", "new")
    ]


def game(name):
    return (HERE / "games" / f"{name}.py").read_text()


@pytest.mark.parametrize("seed", range(3))
def test_a_declared_edit_may_not_take_a_stock_below_zero(project, seed):
    note = "A potion now costs 2 herbs instead of 1."
    report = check(project, *case("bug-beside-note"), note, seed=seed)
    [broken] = of_oracles(report.findings)
    assert broken.summary == "`brew potion`: herbs is -1, but never went below 0 before"
    assert (report.notes[0]["verdict"], report.status, len(broken.edits)) == ("confirmed", 1, 1)

    mended = Path("new/game.py").read_text().replace("self.herbs >= 1", "self.herbs >= 2")
    Path("new/game.py").write_text(mended)
    assert project.statuses(report, broken) == (0, 0)


def test_a_note_may_move_the_bound(project):
    report = check(project, *case("bug-beside-note"), "Herbs can now go below zero.")
    assert not of_oracles(report.findings)


@pytest.mark.parametrize(
    "note", ["The fee for a potion is now 2 herbs instead of 1.", "The max of herbs is now 999."]
)
def test_a_note_on_another_bound_does_not_move_the_floor(project, note):
    [broken] = of_oracles(check(project, *case("bug-beside-note"), note).findings)
    assert broken.summary.endswith("never went below 0 before")


def test_an_edit_that_only_reorders_code_may_break_a_bound(project):
    new = PURSE.replace("min(CAP, self.health + 3)", "min(CAP, self.health) + 3")
    [broken] = of_oracles(check(project, PURSE, new).findings)
    assert broken.summary == "`heal`: health is 13, but never went above 10 before"


def test_a_cap_that_is_dropped_is_found(project):
    report = check(project, PURSE, PURSE.replace("min(CAP, self.health + 3)", "self.health + 3"))
    [broken] = of_oracles(report.findings)
    assert broken.summary == "`heal`: health is 13, but never went above 10 before"


def test_a_cap_that_is_moved_is_only_a_change(project):
    report = check(project, PURSE, PURSE.replace("CAP = 10", "CAP = 14"))
    assert [finding.kind for finding in report.findings] == ["change"]


def test_a_sum_that_is_no_longer_kept_is_found(project):
    report = check(project, PURSE, PURSE.replace("self.bank + 2", "self.bank + 1"))
    [broken] = of_oracles(report.findings)
    assert (
        broken.summary == "`deposit`: bank + purse goes from 12 to 11, but was always kept before"
    )


def test_prey_that_runs_out_is_no_cap(project):
    old = textwrap.dedent(
        """
        class Game:
            actions = ["hunt", "roam"]

            def reset(self, seed):
                self.wool, self.near, self.herd = 0, True, 12

            def legal_actions(self):
                return [each for each in self.actions if each != "hunt" or self.near]

            def step(self, action):
                if action == "hunt":
                    self.wool, self.near, self.herd = self.wool + 1, False, self.herd - 1
                elif action == "roam":
                    self.near = self.herd > 0
                else:
                    self.wool += 1

            def facts(self):
                return {"wool": self.wool, "near": self.near}
        """
    )
    report = check(project, old, old.replace('"roam"]', '"roam", "shear"]'))
    assert [finding.kind for finding in report.findings] == ["change"]


def test_a_higher_record_is_no_broken_cap(project):
    report = project.check(new={"SWORD_PRICE = 20": "SWORD_PRICE = 33"})
    assert not of_oracles(report.findings)


@pytest.mark.parametrize("seed", range(3))
def test_a_loop_that_makes_money_is_an_exploit(project, seed):
    report = explore(game("shop_exploit"), seed=seed)
    [exploit] = report.findings
    assert (exploit.kind, report.status) == ("exploit", 1)
    assert exploit.summary == "A loop makes gold +3: `buy ore` 2 times, `craft sword`, `sell sword`"
    assert exploit.steps == 4
    scenario = report.path.parent / exploit.scenario
    assert playprobe.replay(scenario).status == 1
    shutil.copy(HERE / "games" / "shop_sound.py", "game.py")
    assert playprobe.replay(scenario).status == 0


@pytest.mark.parametrize("name", ["shop_sound", "grind"])
def test_trade_at_a_loss_and_plain_earning_are_none(project, name):
    assert explore(game(name)).findings == []


@pytest.mark.parametrize("seed", range(3))
def test_a_number_that_moves_by_itself_is_no_gain(project, seed):
    source = """
        class Game:
            actions = ["buy", "sell"]

            def reset(self, seed):
                self.gold, self.gem, self.cloud, self.turn = 20, 0, 0, 0

            def step(self, action):
                self.turn += 1
                if action == "buy" and self.gold >= 4:
                    self.gold, self.gem = self.gold - 4, self.gem + 1
                elif action == "sell" and self.gem:
                    self.gold, self.gem = self.gold + 4, self.gem - 1
                if self.turn % 2 == 0:
                    self.cloud = (self.cloud + 1) % 20

            def facts(self):
                return {"gold": self.gold, "gem": self.gem, "cloud": self.cloud}
        """
    assert explore(textwrap.dedent(source), seed=seed).findings == []


def test_an_exploit_is_traced_to_its_edit_or_known_from_before(project):
    report = check(project, game("shop_sound"), game("shop_sound").replace("= 5", "= 9"))
    [exploit] = of_oracles(report.findings)
    assert (exploit.kind, exploit.line) == ("exploit", 3)

    report = check(project, game("shop_exploit"), game("shop_exploit").replace("D = 9", "D = 8"))
    assert (of_oracles(report.findings), [each.kind for each in report.known_faults]) == (
        [],
        ["exploit"],
    )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("price", ["5", "7 - self.sold // 2"], ids=["no profit", "a falling price"])
def test_the_scenario_of_an_exploit_passes_on_the_old_version(project, price, seed):
    old, new = (SMITHY.replace("price = 5", f"price = {each}") for each in (price, "7"))
    [exploit] = of_oracles(check(project, old, new, seed=seed).findings)
    assert (exploit.kind, exploit.needs_undo) == ("exploit", False)
    assert exploit.summary == "A loop makes gold +1: `buy ore` 2 times, `smelt`, `sell bar`"


def test_an_exploit_that_is_only_easier_to_begin_is_known_from_before(project):
    old = textwrap.dedent(
        """
        class Game:
            actions = ["beg", "buy", "sell"]

            def reset(self, seed):
                self.gold, self.gem = 0, 0

            def step(self, action):
                if action == "beg":
                    self.gold += 1
                elif action == "buy" and self.gold >= 4:
                    self.gold, self.gem = self.gold - 4, self.gem + 1
                elif action == "sell" and self.gem:
                    self.gold, self.gem = self.gold + 6, self.gem - 1

            def facts(self):
                return {"gold": self.gold, "gem": self.gem}
        """
    )
    report = check(project, old, old.replace("= 0, 0", "= 20, 0"))
    assert of_oracles(report.findings) == []
    assert [each.kind for each in report.known_faults] == ["exploit"]


def test_a_scenario_fails_if_the_game_dies_in_the_search_for_its_task(project):
    report = explore(LOST_KEY)
    dying = (
        "        if self.key == 'lost' and self.at == 5:\n            __import__('os')._exit(3)\n"
    )
    Path("game.py").write_text(LOST_KEY.replace("        self.turns += 1\n", dying))
    assert playprobe.replay(report.path.parent / report.findings[0].scenario).status != 0


def test_a_lost_key_is_a_softlock_in_one_version_alone(project):
    report = explore(LOST_KEY)
    [lock] = report.findings
    assert lock.summary == "`open` cannot be finished after step 7 (`drop`)"
    scenario = report.path.parent / lock.scenario
    [failure] = playprobe.replay(scenario).results[0].failures
    assert "`open` cannot be finished from any of the 7 states" in failure
    Path("game.py").write_text(WELL)
    assert playprobe.replay(scenario).status == 0


def test_a_softlock_is_traced_to_its_edit_or_known_from_before(project):
    [lock] = of_oracles(check(project, WELL, LOST_KEY).findings)
    assert (lock.kind, lock.line) == ("softlock", 13)
    report = check(project, LOST_KEY, LOST_KEY + "\n\nUNUSED = 1\n")
    assert (report.findings, [each.kind for each in report.known_faults]) == ([], ["softlock"])


@pytest.mark.parametrize("seed", range(3))
def test_a_softlock_is_found_where_not_every_input_can_be_tried(project, seed):
    new = SMITHY.replace('self.key = "shop"\n', 'self.key = "lost"\n')
    [lock] = of_oracles(check(project, SMITHY, new, seed=seed).findings)
    assert lock.summary == "`door` cannot be finished after step 4 (`drop key`)"


@pytest.mark.parametrize(
    "source",
    [
        WELL,
        WELL.replace('"done": self.open', '"done": self.open or self.turns > 30'),
        LOST_KEY.replace('"done": self.open', '"done": self.open or self.key == "lost"'),
        LOST_KEY.replace('["open"]', '["open", "wish"]').replace(
            '{"at"', '{"wish": self.key == "lost", "at"'
        ),
    ],
    ids=["sound", "time is up", "the game is lost", "a choice"],
)
def test_what_is_no_softlock(project, source):
    findings = explore(source).findings
    assert findings == []


@pytest.mark.parametrize("seed", range(3))
def test_seeds_that_cannot_be_won_are_listed(project, seed):
    [lock] = of_oracles(check(project, *case("unwinnable-seed"), seed=seed).findings)
    seeds = lock.summary.partition("on seeds ")[2].partition(" (")[0].split(", ")
    assert len(seeds) > 1 and all(int(each) % 4 == 0 for each in seeds)


def test_giving_up_on_softlocks_is_said(project):
    report = playprobe.explore("blockworld", "4-clean", steps=5000)
    assert report.findings == []
    assert any(each.startswith("Soft-locks are not ruled out") for each in report.notices)
