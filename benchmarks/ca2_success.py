"""Trains CA2 with its defaults on each game that docs/reference/figures.md names, in turn.

./run python benchmarks/ca2_success.py [CASE...] [--seed N] [--out DIR]

A case that has a report in the folder is not trained again.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean
from typing import Any

from answer_keys import reachable_functions

import playprobe
from playprobe.edits.plain_diff.diff import functions_by_line
from playprobe.versions.resolving.pip import install

EXAMPLES = Path(__file__).parents[1] / "examples"
CRAFTER = EXAMPLES / "crafter_game.py"
CASES: dict[str, tuple[str | Path, dict[str, Any]]] = {
    "kitchen-keys": ("kitchen:keys", {"budget": 120}),
    "kitchen-frames": ("kitchen:keys", {"observe": "frames", "budget": 420}),
    "blockworld": ("blockworld", {"budget": 420}),
    "crafter": (CRAFTER, {"at": "pip:crafter==1.8.3", "budget": 240}),
}
_RATES = ("success_rate{}", "success_rate{}_low", "success_rate{}_high", "random_rate{}")


def trained(case: str, seed: int, folder: Path) -> Path:
    """The report of the case's run."""
    game, own = CASES[case]
    out = folder / f"{case}-{seed}"
    if not (out / "report.json").exists():
        playprobe.train("ca2", game, seed=seed, device="cpu", out=out, state=out, html=False, **own)
    return out / "report.json"


def gameplay_functions(case: str) -> set[str]:
    """Of Crafter, all that its player, creatures and things do, but for being drawn."""
    game, own = CASES[case]
    if isinstance(game, str):
        return reachable_functions(game)
    package = install(own["at"].removeprefix("pip:"), print).package
    names = functions_by_line(package / "crafter" / "objects.py").values()
    return {name for name in names if not name.endswith(".texture")}


def describe(report: dict[str, Any], listed: set[str]) -> str:
    """A listed function that training never met counts as hard, and as missed."""
    marks, functions = report["evaluation"], report["functions"]
    unmet = listed - {each["function"].partition(":")[2] for each in functions}
    parts = []
    for label, suffix, count in (("hard", "", "hard_functions"), ("all", "_all", "functions")):
        share = marks[count] / (marks[count] + len(unmet))
        rate, low, high, chance = (share * marks[name.format(suffix)] for name in _RATES)
        parts.append(
            f"{label} ({marks[count] + len(unmet):.0f}): {rate:.1%} ({low:.1%} to {high:.1%}), "
            f"random {chance:.1%}"
        )
    weak = [f"{f['function']} {f['success']:.0%}" for f in functions if f["success"] < 0.5]
    steps = fmean(each["steps"] for each in functions if each["steps"])
    return (
        f"{'; '.join(parts)}; {marks['seeds']:.0f} seeds, {steps:.1f} steps to a function, "
        f"{report['metrics']['seconds']:.0f} s\n  never met: {sorted(unmet)}\n  weak: {weak}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("build/ca2"))
    options = parser.parse_args()
    for case in options.cases or CASES:
        report = json.loads(trained(case, options.seed, options.out).read_text())
        print(case, describe(report, gameplay_functions(case)), flush=True)


if __name__ == "__main__":
    main()
