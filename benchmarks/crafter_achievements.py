"""Counts the Crafter achievements that archive search and random play earn in 80,000 steps.

Each run's result is saved as it ends, so a benchmark that was stopped goes on where it left off.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

import playprobe

ROOT = Path(__file__).resolve().parents[1]
ACHIEVEMENTS = 22


def achievements(agent: str, seed: int, steps: int, jobs: int) -> int:
    # A fresh state folder, so that no run starts from another's episodes.
    with tempfile.TemporaryDirectory() as folder:
        report = playprobe.explore(
            str(ROOT / "examples/crafter_game.py"),
            at="pip:crafter==1.8.3",
            agent=agent,
            graph=False,
            seed=seed,
            steps=steps,
            jobs=jobs,
            out=Path(folder, "out"),
            state=Path(folder, "state"),
        )
    return int(report.metrics["tasks_done"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="+", default=["archive", "random"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2, 3, 4])
    parser.add_argument("--steps", type=int, default=80_000)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument(
        "--results",
        type=Path,
        default=ROOT / "build/crafter_achievements.json",
        help="delete this file to measure afresh (default: %(default)s)",
    )
    options = parser.parse_args()

    path = options.results
    path.parent.mkdir(parents=True, exist_ok=True)
    results: dict[str, int] = json.loads(path.read_text()) if path.exists() else {}
    for agent in options.agents:
        counts = []
        for seed in options.seeds:
            run = f"{agent}, seed {seed}, {options.steps} steps, {options.jobs} jobs"
            saved = run in results
            if not saved:
                results[run] = achievements(agent, seed, options.steps, options.jobs)
                path.write_text(json.dumps(results, indent=2) + "\n")
            counts.append(results[run])
            print(f"{run}: {results[run]}{' (saved earlier)' if saved else ''}", flush=True)
        print(f"{agent}: median {statistics.median(counts):g} of {ACHIEVEMENTS}", flush=True)


if __name__ == "__main__":
    main()
