"""How well `check` explains whole updates of third-party games, beside random replay and Atheris.

    ./run python -m benchmarks.updates PART [study|reported] [--games GAME...] [--out DIR]

Finished runs are kept in --out. After a change to playprobe, give another --run: the updates and
the baselines' results are then used again. docs/reference/figures.md gives the method.
"""

import argparse
from pathlib import Path

from .crowd import rewrites
from .drafts import drafts
from .games import GAMES
from .generator import HALVES
from .ids import ids
from .quiet import quiet
from .releases import releases
from .seeded import alone, seeded
from .speed import speed
from .verdicts import verdicts

PARTS = {
    part.__name__: part
    for part in (seeded, alone, releases, ids, rewrites, speed, quiet, verdicts, drafts)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("half", nargs="?", choices=HALVES, default=HALVES[0])
    parser.add_argument("--games", nargs="+", choices=GAMES, default=[*GAMES])
    parser.add_argument("--out", type=Path, default=Path("build/updates"))
    parser.add_argument("--run", default="check", help="a name for these runs of check")
    parser.add_argument("--budget", type=float, help="seconds for check, if not the part's own")
    parser.add_argument("--notes", type=Path, help="a folder of the notes that are not on PyPI")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--baselines", action="store_true", help="run these, and not check")
    only.add_argument("--summary", action="store_true", help="score what is kept, and run nothing")
    options = parser.parse_args()
    options.out = options.out.resolve()
    PARTS[options.part](options)


if __name__ == "__main__":
    main()
