"""Which notes declare which edits' effects, on a small game and an update with many edits."""

import subprocess
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from playprobe.edits.splitting import Split
from playprobe.notes import notes_from_git, read_notes
from playprobe.notes.changelogs.reading import as_notes
from playprobe.notes.changelogs.releases import Entry
from playprobe.notes.matching.declaring import Change, Effect, declare, says_play_changed

GAME = """\
import random

WOOD_PER_CHOP = 1
SWORD_ORE = 2
SWORD_PRICE = 20
POTION_COST = 8
START_GOLD = 0
GEM_CHANCE = 0.1
DRAGON_DAMAGE = 9
GEAR = {"iron_axe": {"damage": 5}, "stone_axe": {"damage": 3}}


class Game:
    actions = ["chop", "mine", "make sword", "sell", "fight", "rest", "buy potion", "hit"]

    def reset(self, seed):
        self.random = random.Random(seed)
        self.gold = START_GOLD

    def step(self, action):
        if action == "chop":
            self.wood += WOOD_PER_CHOP
        elif action == "mine" and self.pick and self.ore < 9:
            self.ore += 1
            self.gems += self.random.random() < GEM_CHANCE
        elif action == "make sword" and self.ore >= SWORD_ORE and self.wood:
            self.ore -= SWORD_ORE
            self.wood -= 1
            self.swords += 1
        elif action == "sell" and self.swords:
            return self.sell()
        elif action == "fight":
            self.fight()
        self.turn += 1

    def sell(self):
        assert self.ore == 0
        self.swords -= 1
        self.gold += SWORD_PRICE
        return "Sould."

    def fight(self):
        self.hp -= 3
        self.turn = self.turn + 0

    def hit(self):
        self.wolf -= 3

    def rest(self):
        self.hp = min(10, self.hp + 2)

    def least(self):
        least = min(2 * max(self.offers), self.purse[self.seat], sorted(self.purse)[-2])
        return least

    def blackjack(self):
        if self.is_natural():
            self.reward = 1.0

    def facts(self):
        facts = {"wood": self.wood, "ore": self.ore}
        return facts
"""
ACTIONS = ["chop", "mine", "make sword", "make shield", "make pick", "sell", "fight", "rest"]
ACTIONS += ["buy potion", "buy elixir", "hit", "stick", "offer 4", "make iron axe"]
ACTIONS += ["make stone axe"]
FACTS = ["wood", "ore", "swords", "shield", "pick", "gold", "hp", "gems", "wolf.health", "reward"]
FACTS += ["potions", "elixirs", "iron_axe", "stone_axe", "least_offer", "purse.0", "done"]

DEARER = Effect("make sword", (("ore", 3, 1, 0),), ("wood", "swords"))
REFUSED = Effect("make sword", (("ore", 2, 0, 2), ("swords", 0, 1, 0), ("wood", 1, 0, 1)))
POTION = Effect("buy potion", (("gold", 20, 12, 8),), ("potions",))
SHIELD = Effect("make shield", (("shield", 0, 0, 1), ("wood", 4, 4, 0)))
# Each edit's old text, its new text, and its effects. One without effects was not reached.
EDITS = {
    "chop": ("PER_CHOP = 1", "PER_CHOP = 2", Effect("chop", (("wood", 0, 1, 2),))),
    "cost": ("SWORD_ORE = 2", "SWORD_ORE = 3", DEARER, REFUSED),
    "yield": (
        "swords += 1",
        "swords += 2",
        Effect("make sword", (("swords", 0, 1, 2),), ("ore", "wood")),
    ),
    "price": (
        "PRICE = 20",
        "PRICE = 25",
        Effect("sell", (("gold", 80, 100, 105),), ("swords",), "Sould.", "Sould."),
    ),
    "potion": ("COST = 8", "COST = 12", POTION),
    "start": ("START_GOLD = 0", "START_GOLD = 5", Effect("", (("gold", 0, 0, 5),))),
    "gems": (
        "CHANCE = 0.1",
        "CHANCE = 0.15",
        Effect("mine", (("gems", 0, 0, 1),), ("ore",), rates=(0.1, 0.15)),
    ),
    "dragon": ("DAMAGE = 9", "DAMAGE = 7"),
    "iron": ('"damage": 5', '"damage": 6'),
    "stone": ('"damage": 3', '"damage": 4', Effect("hit", (("wolf.health", 9, 6, 5),))),
    "pick": (" and self.pick and", " and", Effect("mine", (("ore", 0, 0, 1),))),
    "crash": (
        "        assert self.ore == 0\n",
        "",
        Effect("sell", fixed_fault="AssertionError in sell"),
    ),
    "typo": ("Sould.", "Sold.", Effect("sell", (), ("gold", "swords"), "Sould.", "Sold.")),
    "fight": (
        "hp -= 3",
        "hp -= 4",
        Effect("fight", (("hp", 10, 7, 6),)),
        Effect("fight", (("hp", 4, 1, 0), ("done", False, False, True))),
    ),
    "rewrite": ("self.turn = self.turn + 0", "self.turn += 0"),
    "wolf": ("wolf -= 3", "wolf -= 5", Effect("hit", (("wolf.health", 50, 47, 45),))),
    "rest": ("self.hp + 2", "self.hp + 3", Effect("rest", (("hp", 4, 6, 7),))),
    "offer": (
        ", sorted(self.purse)[-2])",
        ")",
        Effect("offer 4", (("least_offer", 2, 6, 8),), ("seat",), any_action=True),
        Effect("match", removed=("offer 6", "offer 7"), any_action=True),
    ),
    "natural": ("reward = 1.0", "reward = 1.5", Effect("stick", (("reward", 0, 1.0, 1.5),))),
    "shield action": ('"hit"]', '"hit", "make shield"]', Effect("", added=("make shield",))),
    "shield rule": (
        "        self.turn += 1\n",
        '        self.turn += 1\n        if action == "make shield" and self.wood >= 4:\n'
        "            self.wood -= 4\n            self.shield += 1\n",
        SHIELD,
    ),
}
EVERY = [name for name in EDITS if name not in ("stone", "wolf")]


def edits_between(old, new):
    with tempfile.TemporaryDirectory() as folder:
        versions = [Path(folder, "old"), Path(folder, "new")]
        for version, source in zip(versions, (old, new), strict=True):
            version.mkdir()
            (version / "game.py").write_text(source)
        return Split(*versions).edits


@cache
def edit_named(name):
    before, after, *_ = EDITS[name]
    assert GAME.count(before) == 1
    [edit] = edits_between(GAME, GAME.replace(before, after))
    return edit


class Outcome:
    """What the notes make of an update of the named edits."""

    def __init__(self, notes, names, effects=None, commits=None, extra=()):
        self.names, self.edits, self.changes = [], [], []
        for name in names:
            if measured := (effects or {}).get(name, EDITS[name][2:]):
                self.changes.append(Change((len(self.edits),), tuple(measured)))
            self.names.append(name)
            self.edits.append(replace(edit_named(name), commit=(commits or {}).get(name, "")))
        entries = [each if isinstance(each, Entry) else Entry(each, "") for each in notes]
        self.notes = as_notes(entries, "").entries
        self.result = declare(self.notes, [*self.edits, *extra], self.changes, ACTIONS, FACTS)
        self.by_name = {
            self.names[change.edits[0]]: declaration
            for change, declaration in zip(self.changes, self.result.changes, strict=True)
        }
        self.declared = {name for name, each in self.by_name.items() if all(each.notes)}
        self.touched = {name for name, each in self.by_name.items() if any(each.notes)}
        self.contradicted = {
            note: self.names[self.changes[change].edits[0]]
            for note, change in self.result.contradicted.items()
        }


TRUE_NOTES = [
    ("A sword now takes 3 ore instead of 2.", "cost"),
    ("Swords now cost 3 ore.", "cost"),
    ("Sword cost: 2 → 3 ore", "cost"),
    ("Swords need more ore.", "cost"),
    ("balance: swords now take 3 ore", "cost"),
    ("Increased the ore needed to forge a sword by 1.", "cost"),
    ("A sword now takes 4 ore instead of 2.", "cost"),
    ("Making a sword now gives 2 swords.", "yield"),
    ("Selling now gives 25 gold (was 20).", "price"),
    ("Swords sell for 25% more.", "price"),
    ("Sword price 20 -> 25", "price"),
    ("Chopping now yields twice as much wood.", "chop"),
    ("Doubled the wood from chopping.", "chop"),
    ("Mining wood now gives 2 wood.", "chop"),
    ("Potions are now more expensive.", "potion"),
    ("Raised the price of potions by 50%.", "potion"),
    ("Make potions dearer", "potion"),
    ("Potion price halved.", "potion"),
    ("You now start with 5 gold.", "start"),
    ("Starting gold increased to 5.", "start"),
    ("Gem drop rate increased from 10% to 15%.", "gems"),
    ("Gems now turn up more often when mining.", "gems"),
    ("Mining no longer needs a pick.", "pick"),
    ("You can now mine without a pick.", "pick"),
    ("Removed the pick requirement for mining.", "pick"),
    ("Fixed a crash when selling a sword.", "crash"),
    ("Fix crash when selling with ore in the bag", "crash"),
    ("Fixed a typo in the message for selling.", "typo"),
    ("Fights now deal 4 damage instead of 3.", "fight"),
    ("You now lose more health in a fight.", "fight"),
    ("Rebalanced fights.", "fight"),
    ("Resting now restores 3 HP (up from 2).", "rest"),
    ("Resting heals more.", "rest"),
    ("The least offer no longer depends on the rivals' purses.", "offer"),
    ("Blackjack: naturals now pay 1.5", "natural"),
    ("A natural blackjack now pays 3:2.", "natural"),
    ("Fixed the reward of a natural in Blackjack", "natural"),
    ("Added the shield, made from 4 wood.", "shield action, shield rule"),
    ("New forge goods: Shield, which blocks blows.", "shield action, shield rule"),
    ("feat: add shields", "shield action, shield rule"),
    ("Added the shield. The sword has a new icon.", "shield action, shield rule"),
    ("Added the shield. Ore now glitters in the dark.", "shield action, shield rule"),
    ("Added the shield. A pick now takes 2 wood.", "shield action, shield rule"),
    ("Added the shield. Minor fixes and balance changes.", "shield action, shield rule"),
    ("Swords now cost 3 ore and potions now cost 12 gold.", "cost, potion"),
    ("A sword now takes 3 ore. Its icon is new.", "cost"),
]
MISLEADING_NOTES = [
    "The HP bar is now red.",
    "Improved performance during fights.",
    "docs: explain fight in README",
    "The sword has a new icon.",
    "Minor fixes and balance changes.",
    "Various balance tweaks.",
    "Chopping is now faster.",
    "Swords are better.",
    "Ore now glitters in the dark.",
    "Swords now hum when they are near ore.",
    "Gold coins now clink when you sell.",
    "New sound effect for chopping wood.",
    "The shop now shows the price of potions.",
    "The potion tooltip now lists its cost of 12 gold.",
    "Damage numbers in fights are now 4 pixels taller.",
    "Fights now use 3 MB less memory.",
    "Fights now load faster.",
    "Add tests for the sword price",
    "Clarified how much ore a sword takes.",
    "Translated the potion shop into French.",
    "Renamed SWORD_PRICE for clarity",
    "Added an achievement for selling 25 swords.",
    "Added the pick.",
    "Added the dragon.",
    "Added sword enchantments.",
    "Removed the gem shop.",
    "A pick now takes 3 ore instead of 2.",
    "Dragons now deal 7 damage instead of 9.",
    "Dragons now deal 4 damage instead of 3.",
    "The iron axe now deals 6 damage.",
    "Elixirs now cost 12 gold instead of 8.",
    "You can now sell ore.",
    "Fixed a crash when chopping wood.",
    "Next update: swords will need 3 ore instead of 2.",
    "Swords still cost 3 ore.",
    "No changes to fights in this patch.",
    "refactor: tidy fight (no behaviour change)",
    "Update game.py",
    "Bump version to 2.3",
    "Thanks to everyone who reported the sword price!",
]


@pytest.mark.parametrize(("note", "names"), TRUE_NOTES)
def test_a_note_declares_its_own_edits_and_no_neighbour(note, names):
    own = names.split(", ")
    assert Outcome([note], own).declared == set(own)
    outcome = Outcome([note], EVERY)
    assert outcome.declared == outcome.touched == set(own)
    assert not outcome.contradicted


@pytest.mark.parametrize(("note", "names"), TRUE_NOTES)
def test_a_note_whose_edit_is_missing_takes_no_other(note, names):
    others = [name for name in EVERY if name not in names.split(", ")]
    assert not Outcome([note], others).declared


@pytest.mark.parametrize("note", MISLEADING_NOTES)
def test_a_note_about_something_else_declares_nothing(note):
    assert not Outcome([note], EVERY).touched
    assert not [name for name in EVERY if Outcome([note], [name]).touched]


def test_a_note_stays_with_its_edit_though_play_never_reached_it():
    outcome = Outcome(["Axes now deal 6 damage instead of 5."], ["iron", "stone"])
    assert (outcome.result.edits_of, outcome.declared) == ([(0,)], set())
    assert outcome.by_name["stone"].likeliest == 0


@pytest.mark.parametrize(
    ("note", "given"),
    [("Added the monk.", (1,)), ("Archers now cost 6.", (0,)), ("Knights now cost 6.", ())],
)
def test_edits_on_one_line_keep_their_own_names(note, given):
    old = 'PRICES = {"archer": 5, "knight": 9}\n'
    edits = edits_between(old, 'PRICES = {"archer": 6, "knight": 9, "monk": 4}\n')
    assert declare(Outcome([note], []).notes, edits, [], [], []).edits_of == [given]


def test_a_price_that_is_checked_and_then_paid_is_declared_in_both_places():
    shop = "def step(self):\n    if self.sword and self.gold >= 6:\n        self.gold -= 6\n"
    edits = edits_between(shop, shop.replace("6", "12"))
    notes = Outcome(["A sword now costs 12 gold."], []).notes
    assert declare(notes, edits, [], [], []).edits_of == [tuple(range(len(edits)))]


def test_docs_that_repeat_a_note_do_not_take_it_from_the_rule():
    note = "A sword now takes 3 ore instead of 2."
    [cost] = Outcome([], ["cost"]).edits
    page = replace(cost, id="d0c5aa", file="README.md", words=tuple(note.split()), is_play=False)
    assert Outcome([note], ["cost"], extra=[page]).declared == {"cost"}


def test_the_damage_that_a_thing_deals_is_not_the_damage_that_it_takes():
    assert not Outcome(["Wolves now deal 5 damage instead of 3."], ["wolf"]).declared
    assert Outcome(["Wolves now take 5 damage instead of 3."], ["wolf"]).declared


@pytest.mark.parametrize(
    ("note", "name", "effect", "follows"),
    [
        ("Potions now cost 12 gold.", "potion", replace(POTION, action="buy elixir", moved=()), 0),
        ("Potions now cost 12 gold.", "potion", Effect("sell potion", (("gold", 0, 4, 6),)), 0),
        ("Potions now cost 12 gold.", "potion", Effect("sell", removed=("buy potion",)), 1),
        (
            "Potions and elixirs now cost 12 gold.",
            "potion",
            replace(POTION, action="buy elixir"),
            1,
        ),
        (
            "Potions now cost 12 gold.",
            "potion",
            replace(POTION, facts=(("gold", 20, 12, 8), ("spent", 0, 8, 12))),
            1,
        ),
        (
            "Potions now cost 12 gold.",
            "potion",
            Effect("buy potion", (("gold", 20, 12, 8), ("potions", 0, 1, 2))),
            0,
        ),
        ("Added the shield.", "shield rule", Effect("fight", (("hp", 9, 6, 7),)), 1),
        ("Added the shield.", "shield action", Effect("", added=("cheat",)), 0),
        ("Fixed a crash when selling.", "crash", Effect("sell", (("gold", 0, 20, 25),)), 0),
    ],
)
def test_a_second_effect_is_declared_only_if_it_follows(note, name, effect, follows):
    outcome = Outcome([note], [name], {name: [EDITS[name][2], effect]})
    declaration = outcome.by_name[name]
    assert declaration.notes == ({0}, {0} if follows else set())
    assert declaration.likeliest == (None if follows else 0)


@pytest.mark.parametrize(
    ("note", "is_contradicted"),
    [
        ("No changes to fights in this patch.", True),
        ("refactor: tidy fight (no behaviour change)", True),
        ("Refactored the fight code.", True),
        ("Fight damage is unchanged.", True),
        ("No gameplay changes.", True),
        ("The HP bar is now red.", False),
        ("Improved performance during fights.", False),
        ("docs: explain fight in README", False),
        ("No changes to mining in this patch.", False),
        ("refactor: tidy the shop", False),
        ("Quieter music (no gameplay change).", False),
    ],
)
def test_a_denial_is_contradicted_by_a_change_that_it_names(note, is_contradicted):
    outcome = Outcome([note], ["fight"])
    assert outcome.contradicted == ({0: "fight"} if is_contradicted else {})
    assert not outcome.touched


def test_a_rewrite_is_not_blamed_for_a_change_that_may_be_anothers():
    tidied = "refactor: tidy fight"
    assert not Outcome([tidied], ["fight", "rewrite"]).contradicted
    assert not Outcome([tidied, "Fights now deal 4 damage."], ["fight"]).contradicted


@pytest.mark.parametrize(
    ("subject", "declared", "contradicted"),
    [
        ("Fights now deal 4 damage", True, False),
        ("Make fights harder", True, False),
        ("fix: fight", True, False),
        ("Potions now cost 12 gold", False, False),
        ("Update game.py", False, False),
        ("Draw the HP bar in another colour", False, False),
        ("refactor: move constants", False, True),
        ("docs: explain fight in README", False, True),
        ("style(game): run the formatter", False, True),
        ("test: cover the shop", False, True),
    ],
)
def test_a_commit_answers_for_its_own_edits_alone(subject, declared, contradicted):
    commits = {"fight": "a" * 40, "potion": "b" * 40}
    outcome = Outcome([Entry(subject, "", "a" * 40)], ["potion", "fight"], commits=commits)
    assert outcome.declared == ({"fight"} if declared else set())
    assert outcome.contradicted == ({0: "fight"} if contradicted else {})


@pytest.mark.parametrize(
    "form",
    [
        "- Spring cleaning [edit {0}, {1}]",
        "- [edit {0}] Spring cleaning [edit {1}]",
        "- Spring cleaning <!-- edit {0} {1} -->",
        "# 2\n- Spring cleaning\n  <!-- edits {0}, {1} -->\n",
    ],
)
@pytest.mark.parametrize("file", ["notes.md", "notes.txt"])
def test_a_note_tied_by_hand_declares_every_effect_of_those_edits(tmp_path, form, file):
    update = Outcome([], ["cost", "fight", "chop"])
    (tmp_path / file).write_text(form.format(update.edits[0].id, update.edits[1].id))
    notes = read_notes(tmp_path / file, "1", "2").entries
    result = declare(notes, update.edits, update.changes, ACTIONS, FACTS)
    assert [note.text for note in notes] == ["Spring cleaning"]
    assert [each.notes for each in result.changes] == [({0}, {0}), ({0}, {0}), (set(),)]
    assert (result.edits_of, result.notices) == ([(0, 1)], [])


def test_a_tie_to_no_edit_gives_a_notice():
    outcome = Outcome(["Spring cleaning [edit 00ff00]", "Added a level [edit mode]"], ["cost"])
    [notice] = outcome.result.notices
    assert "00ff00" in notice and outcome.notes[1].text == "Added a level [edit mode]"


def test_a_commits_notes_know_their_commit_and_keep_its_prefix(tmp_path):
    git = ["git", "-C", tmp_path, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    commit = ["commit", "--allow-empty", "-m"]
    for command in (["init"], [*commit, "First"], [*commit, "refactor: x\n\n- y\n\n[edit e41c07]"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    notes = notes_from_git(tmp_path, "git:HEAD~1", "git:HEAD").entries
    assert [(note.text, note.commit, note.ties) for note in notes] == [
        ("refactor: x", head, ("e41c07",)),
        ("y", head, ()),
    ]


@pytest.mark.parametrize(
    "file",
    [
        "envs/builtin/kitchen/CHANGELOG.md",
        "envs/builtin/blockworld/CHANGELOG.md",
        "examples/shop/CHANGELOG.md",
    ],
)
def test_the_built_in_changelogs_say_that_play_changed(file):
    versions = ("v1", "v2") if "shop" in file else ("1", "4")
    notes = read_notes(Path(__file__).parents[3] / file, *versions).entries
    silent = {note.text for note in notes if not says_play_changed(note)}
    assert notes and silent <= {"Minor fixes and better stability.", "Quieter shop music."}


@pytest.mark.parametrize(
    ("text", "section", "says"),
    [
        ("A music box now costs 3 gold.", "", True),
        ("An iron bar now takes 2 ore.", "", True),
        ("Chopping is now faster.", "", True),
        ("Fixed a crash when rendering the map.", "", True),
        ("Lanterns", "Added", True),
        ("The HP bar is now red.", "", False),
        ("Zombies now groan more", "Audio", False),
        ("Zombies now deal 3 damage", "Known issues", False),
        ("Improved performance during fights.", "", False),
        ("docs: swords now take 3 ore", "", False),
        ("Refactored the furnace.", "", False),
        ("No changes to fights in this patch.", "", False),
        ("The shop now shows the price of potions.", "", False),
        ("Minor fixes and balance changes.", "", False),
    ],
)
def test_only_a_note_on_play_says_that_play_changed(text, section, says):
    [note] = as_notes([Entry(text, section)], "").entries
    assert says_play_changed(note) == says


FARM = """\
class Hen:
    def feed(self):
        self.grain -= 1
        self.eggs += 1

    def roam(self):
        if self.fence_gap < 4:
            self.out = True
        if self.fence_gap > 9:
            self.lost = True
        self.mend(self.fence_gap)
        self.lay_egg()
        self.nest[3] = self.egg


class Cow:
    def graze(self):
        self.milk += 1

    def sell(self):
        if self.pail:
            self.gold += 5
"""
FARM_EDITS = {
    "egg bonus": ("eggs += 1\n", "eggs += 1\n        self.eggs += bonus(self.eggs, 7)\n", "eggs"),
    "milk bonus": ("milk += 1\n", "milk += 1\n        self.milk += bonus(self.milk, 7)\n", "eggs"),
    "low gap": ("gap < 4", "gap <= 4", "out"),
    "high gap": ("gap > 9", "gap >= 9", "lost"),
    "no mending": ("        self.mend(self.fence_gap)\n", "", "fence_gap"),
    "two eggs": ("self.lay_egg()\n", "self.lay_egg()\n        self.lay_egg()\n", "eggs"),
    "nest": ("nest[3]", "nest[2]", "eggs"),
    "grain": ("grain -= 1", "grain -= 2", "grain"),
    "milk": ("milk += 1", "milk += 3", "fence_gap"),
    "check": ("if self.pail:", "if self.pail and self.salt:", "gold"),
    "pay": ("gold += 5\n", "gold += 5\n            self.salt -= 1\n", "salt"),
}


def declared_on_the_farm(note, names, unreached=()):
    edits, changes = [], []
    for name in (*names, *unreached):
        before, after, fact = FARM_EDITS[name]
        [edit] = edits_between(FARM, FARM.replace(before, after))
        if name in names:
            changes.append(Change((len(edits),), (Effect("wait", ((fact, 0, 0, 9),)),)))
        edits.append(edit)
    facts = [fact for *_, fact in FARM_EDITS.values()]
    result = declare(Outcome([note], []).notes, edits, changes, ["wait"], facts)
    return {name for name, each in zip(names, result.changes, strict=True) if any(each.notes)}


@pytest.mark.parametrize(
    ("note", "own", "other"),
    [
        ("Added a bonus to eggs in hen feed, whenever they reach 7.", "egg bonus", "milk bonus"),
        ("Added a bonus for hens.", "egg bonus", "milk bonus"),
        ("Fixed an off-by-one in the fence gap when hens roam.", "low gap", "no mending"),
        ("Roaming hens now lay an egg twice.", "two eggs", "nest"),
        ("Removed the mending of a fence gap from roaming.", "no mending", "low gap"),
    ],
)
def test_a_note_goes_by_its_names_and_its_sort_of_change(note, own, other):
    assert declared_on_the_farm(note, [own, other]) == {own}
    assert not declared_on_the_farm(note, [other], unreached=[own])


def test_names_that_only_the_effects_have_declare_nothing():
    assert not declared_on_the_farm("The fence gap is now wider.", ["milk"])


def test_a_note_that_fits_two_unrelated_edits_declares_neither():
    note = "Hens now treat the limit on the fence gap differently."
    assert declared_on_the_farm(note, ["low gap"]) == {"low gap"}
    assert not declared_on_the_farm(note, ["low gap", "high gap"])
    assert not declared_on_the_farm(note, ["low gap"], unreached=["high gap"])


def test_a_new_ingredient_is_declared_where_it_is_checked_and_where_it_is_paid():
    note = "Selling now also requires 1 salt."
    assert declared_on_the_farm(note, ["check", "pay", "grain"]) == {"check", "pay"}


@pytest.mark.parametrize(
    "note",
    [
        "Hen feed runs about 20% faster on old laptops.",
        "Grain is quicker on low-end phones.",
        "The hen feed routine now runs much faster.",
        "Fixed a typo in the help page on hen feed.",
    ],
)
def test_running_speed_and_help_pages_are_not_play(note):
    assert not says_play_changed(Outcome([note], []).notes[0])
    assert not declared_on_the_farm(note, ["grain"])


@pytest.mark.parametrize(
    ("note", "parts"),
    [
        (
            "Swords now also require 1 gold.",
            [
                ("and self.wood:", "and self.wood and self.gold:", REFUSED),
                (
                    "swords += 1",
                    "swords += 1; self.gold -= 1",
                    Effect("make sword", (("gold", 5, 5, 4),), ("ore", "wood", "swords")),
                ),
            ],
        ),
        (
            "Added the shield, made from 4 wood.",
            [
                EDITS["shield action"],
                EDITS["shield rule"],
                (
                    "        return facts",
                    '        facts["shield"] = self.shield\n        return facts',
                    Effect("", (("shield", None, None, 0),)),
                ),
            ],
        ),
    ],
)
def test_the_edits_of_one_change_are_not_each_others_rivals(note, parts):
    edits = [edits_between(GAME, GAME.replace(old, new))[0] for old, new, _ in parts]
    changes = [Change((at,), (effect,)) for at, (*_, effect) in enumerate(parts)]
    result = declare(Outcome([note], []).notes, edits, changes, ACTIONS, FACTS)
    assert [each.notes for each in result.changes] == [({0},)] * len(parts)


def test_a_thing_of_the_game_that_runs_faster_is_play():
    note = "Wolves now run faster."
    old = "WOLF_RUN_SPEED = 1\n"
    edits = edits_between(old, old.replace("1", "2"))
    changes = [Change((0,), (Effect("wait", (("wolf.x", 0, 1, 2),)),))]
    result = declare(Outcome([note], []).notes, edits, changes, ["wait"], ["wolf.x"])
    assert result.changes[0].notes == ({0},)
