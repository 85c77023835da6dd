"""Measures `reach`: the suite for all functions, and each agent's way to single hard ones.

./run python benchmarks/reaching.py [suites] [targets] [--games GAME...] [--seeds 3] [--out DIR]

CA2 plays by the model of ca2_success.py, which is trained if need be. Finished runs are kept.
"""

import argparse
import json
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

from answer_keys import reachable_functions
from ca2_success import trained

import playprobe

VERSION = "4-clean"
TARGETS = {
    "kitchen:keys": ["accept_dish", "swap_items"],
    "blockworld": ["finish_smelting", "catch_fish", "drink_milk", "raise_shield", "quench_lava"],
}
MODELS = {"kitchen:keys": "kitchen-keys", "blockworld": "blockworld"}
AGENTS: dict[str, dict[str, Any]] = {
    "random": {"agent": "random"},
    "ga": {"agent": "ga"},
    "archive": {"graph": False},
    "planned": {},
    "ca2": {"agent": "ca2"},
}
SEARCH_SECONDS = 6


def reached(game: str, target: str | None, out: Path, **options: Any) -> dict[str, Any]:
    if not (out / "report.json").exists():
        playprobe.reach(game, target, VERSION, all=not target, out=out, state=out, **options)
    report: dict[str, Any] = json.loads((out / "report.json").read_text())
    return report


def suites(games: list[str], seeds: range, folder: Path) -> None:
    for game in (each.removesuffix(":keys") for each in games):
        for seed in seeds:
            report = reached(game, None, folder / f"all-{game}-{seed}", seed=seed, budget=55)
            routes, listed = report["scenarios"], reachable_functions(game)
            missed = listed - {n.split(":")[-1] for route in routes for n in route["reaches"]}
            print(
                f"{game}: {len(listed - missed)} of {len(listed)} in "
                f"{report['metrics']['seconds']:.0f} s, by {len(routes)} scenarios of "
                f"{sum(route['steps'] for route in routes)} steps; missed {sorted(missed)}",
                flush=True,
            )


def targets(games: list[str], seeds: range, folder: Path) -> None:
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for game in games:
            source = trained(MODELS[game], 1, folder)
            model = source.parent / json.loads(source.read_text())["model"]
            jobs = {
                (name, agent): [
                    pool.submit(
                        reached,
                        game,
                        name,
                        folder / f"reach-{name}-{agent}-{seed}",
                        **own | {"seed": seed, "jobs": 1, "budget": SEARCH_SECONDS / 0.75},
                        **{"model": model} if agent == "ca2" else {},
                    )
                    for seed in seeds
                ]
                for name in TARGETS[game]
                for agent, own in AGENTS.items()
            }
            for (name, agent), runs in jobs.items():
                print(f"{game} {name} {agent}: {summary([r.result() for r in runs])}", flush=True)


def summary(reports: list[dict[str, Any]]) -> str:
    """Medians over the runs that got there."""
    good = [report for report in reports if report["status"] == 0]
    if not good:
        return "never"
    steps, seconds = (median(r["metrics"][m] for r in good) for m in ("steps", "search_seconds"))
    length = median(report["scenarios"][0]["steps"] for report in good)
    return (
        f"{len(good)} of {len(reports)}, {steps:,.0f} steps, {seconds:.2f} s, "
        f"a scenario of {length:.0f}"
    )


def main() -> None:
    parts = {"suites": suites, "targets": targets}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", nargs="+", choices=TARGETS, default=[*TARGETS])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--out", type=Path, default=Path("build/ca2"))
    options = parser.parse_args()
    for part in options.parts or parts:
        parts[part](options.games, range(options.seeds), options.out)


if __name__ == "__main__":
    main()
