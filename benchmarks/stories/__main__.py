"""What story playtests reach and flag, and what each role of an LLM adds to `check`.

    ./run python -m benchmarks.stories PART [FILE...] [--runs N] [--seed N] [--out DIR]

Finished runs are kept in --out. docs/reference/figures.md gives the method.
"""

import argparse
from pathlib import Path

from . import exploring, faults, roles

PARTS = {
    "rooms": (exploring.rooms, 3),
    "ink": (exploring.ink, 3),
    "faults": (faults.measure, 20),
    "roles": (roles.measure, 10),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("files", nargs="*", type=Path, help="ink stories, or other transcripts")
    parser.add_argument("--runs", type=int, help="of each case")
    parser.add_argument("--seed", type=int, default=200, help="the first; those below were studied")
    parser.add_argument("--out", type=Path, default=Path("build/stories"))
    options = parser.parse_args()
    measure, usual = PARTS[options.part]
    seeds = range(options.seed, options.seed + (options.runs or usual))
    measure(options.out.absolute() / options.part, seeds, *options.files)
