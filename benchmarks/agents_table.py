"""Compares every agent on both built-in games, with their planted bugs, over ten seeds.

./run python benchmarks/agents_table.py [--out DIR]

It takes up again where an earlier run in the same folder stopped.
"""

import argparse
import logging
import re
from pathlib import Path

import playprobe

AGENTS = {
    "random": "random",
    "GA": "ga",
    "PPO, no curiosity": "ppo:curiosity=none",
    "PPO, RND": "ppo:curiosity=rnd",
    "PPO, ICM": "ppo:curiosity=icm",
    "PPO, code": "ppo:curiosity=code",
    "PPO, count": "ppo:curiosity=count",
    "archive": "archive",
}
STEPS = {"kitchen": 2_500_000, "blockworld": 600_000}


def updated_elements(game: str) -> dict[str, str]:
    """The patterns in the game's answer key. They score the runs, and no agent sees them."""
    key = (Path(__file__).parents[1] / "envs" / game / "answer_key.h").read_text()
    rows = re.findall(r'^ +\{"([a-z ]+)", \d, "(.+)"\},$', key, re.MULTILINE)
    return {name: pattern.replace("\\\\", "\\") for name, pattern in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("build/agents"))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    for game, steps in STEPS.items():
        out = options.out / game
        comparison = playprobe.compare_agents(
            AGENTS,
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
