"""Holds the rules mined from each built-in game against its true tables.

./run python benchmarks/mined_rules.py [--steps N] [--seeds N] [--show]

An entry is an action with one effect and its amount, or with one thing that it needs.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import playprobe
from playprobe import _core

BUILD = Path(__file__).parents[1] / "build" / "run"
Entry = tuple[str, str, str]

# As in docs/reference/kitchen.md: whether each can be chopped, and from which stage it cooks.
INGREDIENTS = {
    "tomato": (True, "chopped"),
    "onion": (True, "chopped"),
    "lettuce": (True, None),
    "fish": (True, None),
    "meat": (False, "raw"),
}
DISHES = ("salad", "salsa", "tomato_soup", "onion_soup", "steak", "sashimi", "burger")


def kitchen_truth() -> set[Entry]:
    truth = {("take bun", "holding", "bun")}
    for name, (chops, cooks_from) in INGREDIENTS.items():
        truth.add((f"take {name}", "holding", f"raw {name}"))
        if chops:
            truth.add((f"chop {name}", "holding", f"chopped {name}"))
            truth.add((f"chop {name}", "needs", f"raw {name}"))
        if cooks_from:
            truth.add((f"cook {name}", "holding", f"cooked {name}"))
            truth.add((f"cook {name}", "needs", f"{cooks_from} {name}"))
    for dish in DISHES:
        action = f"serve {dish.replace('_', ' ')}"
        truth |= {(action, f"served.{dish}", "1"), (action, "needs", f"ready.{dish}")}
    return truth


def kitchen_entries(rule: _core.Rule) -> set[Entry]:
    verb, _, thing = rule.action.partition(" ")
    if verb == "serve" and rule.fact.startswith("served."):
        needs = [need.fact for need in rule.needs if need.test == ">="]
    elif verb in ("take", "chop", "cook") and rule.fact == "holding":
        # A refused piece stays where it was put, and a held plate takes a bun: no table says so.
        if thing not in (*INGREDIENTS, "bun") or str(rule.value).startswith(("nothing", "plate")):
            return set()
        needs = [str(need.value) for need in rule.needs if need.test == "is"]
        needs = [need for need in needs if need != "nothing"]
    else:
        return set()
    return {(rule.action, rule.fact, text(rule.value)), *((rule.action, "needs", n) for n in needs)}


def blockworld_truth() -> set[Entry]:
    subprocess.run(["cmake", "--build", BUILD, "-t", "bench_true_rules"], capture_output=True)
    table = subprocess.check_output(BUILD / "benchmarks" / "bench_true_rules", text=True)
    actions = _core.LiveGame(_core.builtin_game("blockworld", "4-clean"), 0).actions
    rows = (line.split("\t") for line in table.splitlines())
    return {(action, fact, value) for action, fact, value in rows if action in actions}


def blockworld_entries(rule: _core.Rule) -> set[Entry]:
    """Worn tools, burnt fuel, a placed table and a furnace's contents are in no table."""
    verb = rule.action.partition(" ")[0]
    if rule.action == "mine furnace" and rule.fact != "inventory.furnace":
        return set()
    if verb == "eat" and rule.fact == "hunger" and max(rule.amounts) > 0:
        return {(rule.action, "hunger", text(max(rule.amounts)))}  # A full belly cuts it short.
    if verb not in ("craft", "smelt", "mine", "attack") or not rule.fact.startswith("inventory."):
        return set()
    entry = (rule.action, rule.fact, text(rule.value))
    if float(rule.value) < 0:
        return {entry} if verb == "craft" and rule.fact != "inventory.crafting_table" else set()
    spent = {
        change for change, value in rule.changes.items() if not isinstance(value, str) and value < 0
    }
    things = {
        need.fact.partition(".")[2]
        for need in rule.needs
        if need.test == ">=" and need.fact not in spent - {"inventory.crafting_table"}
    }
    sorts = {"pickaxe" if thing.endswith("_pickaxe") else thing for thing in things}
    sorts -= {rule.action.partition(" ")[2]}
    return {entry, *((rule.action, "needs", s) for s in sorts if verb in ("craft", "mine"))}


def text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=400_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="list the false and the missed")
    options = parser.parse_args()
    games = {
        "kitchen": (kitchen_truth(), kitchen_entries),
        "blockworld": (blockworld_truth(), blockworld_entries),
    }
    for game, (truth, entries_of) in games.items():
        for seed in range(options.seeds):
            with tempfile.TemporaryDirectory() as folder:
                places = {"out": folder, "state": folder}
                playprobe.explore(game, "4-clean", steps=options.steps, seed=seed, jobs=1, **places)
                rules = playprobe.kg(game, state=folder).rules()
            mined = set().union(*map(entries_of, rules))
            right = len(mined & truth)
            print(
                f"{game}, seed {seed}: precision {right / len(mined):.1%}, "
                f"recall {right / len(truth):.1%} of {len(truth)}",
                flush=True,
            )
            if options.show:
                print("  false:", sorted(mined - truth), "\n  missed:", sorted(truth - mined))


if __name__ == "__main__":
    main()
