"""Whether `reach` gets a diamond in Crafter within 60 s, on five seeds.

Crafter mines everything by one line, so the target is a function that the adapter calls once the
player holds a diamond. Each result is saved as it ends, so a benchmark that was stopped goes on.
"""

import argparse
import json
import tempfile
from pathlib import Path

import playprobe

ROOT = Path(__file__).resolve().parents[1]
TARGET = """

def diamond():
    pass


class Game(Game):
    def step(self, action):
        super().step(action)
        if self.env._player.inventory["diamond"]:
            diamond()
"""


def seconds_to_diamond(seed: int) -> float | None:
    with tempfile.TemporaryDirectory() as folder:
        adapter = Path(folder, "crafter_game.py")
        adapter.write_text((ROOT / "examples/crafter_game.py").read_text() + TARGET)
        result = playprobe.reach(
            str(adapter),
            "crafter_game.py:diamond",
            "pip:crafter==1.8.3",
            seed=seed,
            budget=60,
            jobs=2,
            out=Path(folder, "out"),
            state=Path(folder, "state"),
        )
    return None if result.not_reached else float(result.metrics["search_seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", nargs="+", type=int, default=[10, 11, 12, 13, 14])
    parser.add_argument(
        "--results",
        type=Path,
        default=ROOT / "build/crafter_diamond.json",
        help="delete this file to measure afresh (default: %(default)s)",
    )
    options = parser.parse_args()

    path = options.results
    path.parent.mkdir(parents=True, exist_ok=True)
    results: dict[str, float | None] = json.loads(path.read_text()) if path.exists() else {}
    for seed in map(str, options.seeds):
        if seed not in results:
            results[seed] = seconds_to_diamond(int(seed))
            path.write_text(json.dumps(results, indent=2) + "\n")
        seconds = results[seed]
        print(f"seed {seed}: {'missed' if seconds is None else f'{seconds:.0f} s'}", flush=True)


if __name__ == "__main__":
    main()
