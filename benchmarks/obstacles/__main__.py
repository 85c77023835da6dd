"""How many of 20 obstacles `reach` gets past, beside random play and Atheris.

    ./run python -m benchmarks.obstacles [--run NAME] [--totals] [--methods METHOD...] [--seed N]

Finished runs are kept in --out. After a change to playprobe, give another --run: the baselines'
results are then used again. The games are held out, so while you work on search, leave them unread
and give --totals.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from statistics import median

from playprobe.versions.resolving.pip import install

from .methods import METHODS, RESULT, Result

HERE = Path(__file__).resolve().parent
GAMES = {file.stem: file for file in sorted((HERE / "games").glob("*.py"))}
FUZZER = "atheris==3.0.0"
AT_ONCE = 2
GRACE_SECONDS = 120  # Past the budget, after which a case is taken to hang.
Row = dict[str, Result]


class Runner:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.folder = options.out.resolve() / f"seed-{options.seed}-{options.budget:g}s"
        self.fuzzer = install(FUZZER, print).package if "atheris" in options.methods else None
        self.cores: SimpleQueue[int] = SimpleQueue()
        for core in sorted(os.sched_getaffinity(0))[:AT_ONCE]:
            self.cores.put(core)

    def rows(self) -> dict[str, Row]:
        games, methods = self.options.games, self.options.methods
        pool = ThreadPoolExecutor(self.cores.qsize())
        try:
            jobs = {(g, m): pool.submit(self.result, g, m) for g in games for m in methods}
            return {g: {m: jobs[g, m].result() for m in methods} for g in games}
        finally:
            pool.shutdown(cancel_futures=True)

    def result(self, game: str, method: str) -> Result:
        """A case that fails is not kept, so the next run tries it again."""
        name = f"reach-{self.options.run}" if method == "reach" else method
        folder = self.folder / name / game
        if not (folder / RESULT).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            core = self.cores.get()
            try:
                self.measure(game, method, folder, core)
            except subprocess.SubprocessError:
                return {"fault": "error"}
            finally:
                self.cores.put(core)
        result: Result = json.loads((folder / RESULT).read_text())
        return result

    def measure(self, game: str, method: str, folder: Path, core: int) -> None:
        details = [method, GAMES[game], folder, self.options.budget, self.options.seed, core]
        variables = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
        if method == "atheris":
            variables["PYTHONPATH"] = str(self.fuzzer)
        with (folder / "log").open("w") as log:
            subprocess.run(
                [sys.executable, "-B", "-m", f"{__package__}.methods", *map(str, details)],
                cwd=HERE.parents[1],
                env=os.environ | variables,
                stdout=log,
                stderr=subprocess.STDOUT,
                timeout=self.options.budget + GRACE_SECONDS,
                check=True,
            )


def shown(result: Result) -> str:
    return f"{result['seconds']:.2f} s" if "seconds" in result else result.get("fault", "missed")


def print_table(rows: dict[str, Row], methods: list[str]) -> None:
    lines = [["game", *methods, *(["steps", "solution", "ratio"] if "reach" in methods else [])]]
    for game, row in rows.items():
        lines.append([game, *(shown(row[method]) for method in methods)])
        if "steps" in (found := row.get("reach", {})):
            steps, solution = found["steps"], found["solution"]
            lines[-1] += [str(steps), str(solution), f"{steps / solution:.2f}"]
    for first, *rest in lines:
        print(f"{first:<12}" + "".join(f"{cell:>11}" for cell in rest))
    print()


def print_totals(rows: list[Row], methods: list[str]) -> None:
    for method in methods:
        count = sum("seconds" in row[method] for row in rows)
        print(f"{method}: {count} of {len(rows)} ({count / len(rows):.0%})")
    found = [row["reach"] for row in rows if "steps" in row.get("reach", {})]
    if ratios := [each["steps"] / min(each["steps"], each["solution"]) for each in found]:
        print(f"median ratio of reach's scenario to the shortest known: {median(ratios):.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=[*METHODS])
    parser.add_argument("--games", nargs="+", choices=GAMES, default=[*GAMES], metavar="GAME")
    parser.add_argument("--out", type=Path, default=Path("build/obstacles"))
    parser.add_argument("--run", default="first", help="a name for these runs of reach")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", type=float, default=10, help="seconds for each case")
    parser.add_argument("--totals", action="store_true", help="print no game's name")
    options = parser.parse_args()
    options.games = [*dict.fromkeys(options.games)]
    options.methods = [*dict.fromkeys(options.methods)]
    runner = Runner(options)
    rows = runner.rows()
    if not options.totals:
        print_table(rows, options.methods)
    print_totals([*rows.values()], options.methods)
    faults = [result.get("fault") for row in rows.values() for result in row.values()]
    if count := faults.count("no replay"):
        print(f"Counted as missed: {count} of reach's scenarios did not call the goal on replay")
    if count := faults.count("error"):
        print(f"Counted as missed: {count} of the cases failed. Each has a log in {runner.folder}")
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
