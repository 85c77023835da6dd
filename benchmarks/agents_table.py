"""Compares every agent on both built-in games, with their planted bugs, over ten seeds.

./run python benchmarks/agents_table.py [AGENT...] [--seeds 10] [--out DIR]

It takes up again where an earlier run in the same folder stopped.
"""

import argparse
import logging
from pathlib import Path

from answer_keys import updated_elements

import playprobe

AGENTS = {
    "random": "random",
    "GA": "ga",
    "PPO, no curiosity": "ppo:curiosity=none",
    "PPO, RND": "ppo:curiosity=rnd",
    "PPO, ICM": "ppo:curiosity=icm",
    "PPO, count": "ppo:curiosity=count",
    "archive": "archive",
}
STEPS = {"kitchen": 2_500_000, "blockworld": 600_000}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=", ".join(AGENTS.values()))
    parser.add_argument("--out", type=Path, default=Path("build/agents"))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    for game, steps in STEPS.items():
        out = options.out / game
        comparison = playprobe.compare_agents(
            {name: x for name, x in AGENTS.items() if x in (options.agents or [x])},
            game,
            at=4,
            steps=steps,
            seeds=options.seeds,
            jobs=options.jobs,
            elements=updated_elements(game),
            out=out,
            resume=out if (out / "comparison.json").exists() else None,
        )
        print(comparison, flush=True)


if __name__ == "__main__":
    main()
