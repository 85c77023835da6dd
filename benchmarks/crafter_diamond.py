"""Whether `reach` gets to a line of Crafter that runs only once the player has a diamond.

Crafter keeps its ores in a table, so a copy is given that line. Finished runs are kept in --out.
"""

import argparse
import os
import shutil
from pathlib import Path

from mutants import EXAMPLES, copy
from regressions import Result, kept

import playprobe
from playprobe.versions.resolving.pip import install

LAST_OF_UPDATE = "    self._wake_up_when_hurt()\n"
TARGET = "      self.has_diamond = True\n"


def write_version(folder: Path) -> str:
    """Gives the target."""
    release, dependencies = install("crafter==1.8.3", print)
    os.environ["PYTHONPATH"] = str(dependencies)  # A folder brings none of its own.
    copy(release, folder)
    file = folder / "crafter/objects.py"
    guard = "    if self.inventory['diamond'] > 0:\n"
    file.write_text(file.read_text().replace(LAST_OF_UPDATE, LAST_OF_UPDATE + guard + TARGET))
    return f"objects.py:{file.read_text().splitlines(keepends=True).index(TARGET) + 1}"


def measure(seed: int, budget: float, folder: Path) -> Result:
    shutil.rmtree(folder, ignore_errors=True)
    target = write_version(folder / "game")
    places = {"out": folder / "report", "state": folder / "state"}
    adapter = str(EXAMPLES / "crafter_game.py")
    report = playprobe.reach(
        adapter, target, folder / "game", seed=seed, budget=budget, jobs=2, **places
    )
    return {"reached": report.status == 0, "metrics": report.metrics}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", nargs="+", type=int, default=[10, 11, 12, 13, 14])
    parser.add_argument("--budget", type=float, default=60)
    parser.add_argument("--out", type=Path, default=Path("build/crafter_diamond"))
    options = parser.parse_args()
    for seed in options.seeds:
        folder = options.out.resolve() / f"{seed}-{options.budget:g}"
        result = kept(folder / "result.json", measure, seed, options.budget, folder)
        metrics = result["metrics"]
        print(
            f"seed {seed}: {'reached' if result['reached'] else 'missed'} after "
            f"{metrics['search_seconds']:.0f} s and {metrics['steps']:,.0f} steps",
            flush=True,
        )


if __name__ == "__main__":
    main()
