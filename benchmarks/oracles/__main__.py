"""How many seeded broken invariants, exploits and softlocks are found, and the false alarms.

    ./run python -m benchmarks.oracles [study|reported] [--kinds KIND...] [--games GAME...]

Each fault is given to `check`, and each exploit and softlock also to `explore`, with half the time.
False alarms come from `check` of harmless updates, and `explore` of those games' releases. Misses
may be studied in `study` alone. Finished runs are kept in --out, so give another --run after a
change to playprobe.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from regressions import Result, kept

import playprobe

from ..updates.checking import import_path
from . import reported, study
from .cases import KINDS, Case
from .games import GAMES, Patch, dependencies, write_version

HALVES = {"study": study.CASES, "reported": reported.CASES}
EXPLORE_SHARE = 0.5


def measure(command: str, game: str, patch: Patch | None, folder: Path) -> Result:
    """From no stored state. The versions stay in the folder, so that scenarios can be replayed."""
    shutil.rmtree(folder, ignore_errors=True)
    adapter, budget = str(GAMES[game].adapter), GAMES[game].budget
    new = write_version(game, patch, folder / "new")
    options = {"jobs": 2, "html": False, "out": folder / "report", "state": folder / "state"}
    with import_path(dependencies(game)):
        if command == "check":
            old = write_version(game, None, folder / "old")
            report = playprobe.check(adapter, old, new, budget=budget, **options)
        else:
            report = playprobe.explore(adapter, new, budget=budget * EXPLORE_SHARE, **options)
    shutil.rmtree(folder / "state", ignore_errors=True)
    if report.interrupted:
        raise KeyboardInterrupt
    lists = {"findings": report.findings, "known_faults": report.known_faults}
    result: Result = {key: [[f.kind, f.summary] for f in each] for key, each in lists.items()}
    return result | {"notices": report.notices, "metrics": report.metrics}


@dataclass
class Benchmark:
    folder: Path
    kinds: Sequence[str]
    verbose: bool
    totals: Counter[tuple[str, ...]]

    def say(self, line: str) -> None:
        if self.verbose:
            print(line, flush=True)

    def run(self, command: str, game: str, patch: Patch | None, name: str) -> Result:
        """A run that fails is not kept."""
        folder = self.folder / f"{name}-{command}"
        try:
            return kept(folder / "result.json", measure, command, game, patch, folder)
        except playprobe.PlayprobeError as error:
            self.totals["failed",] += 1
            self.say(f"{command} could not do its job on {name}: {error}")
            return {"findings": [], "known_faults": [], "notices": []}

    def fault(self, case: Case, kind: str, name: str) -> None:
        verdicts, details = [], []
        for command in ("check",) if kind == "invariant" else ("check", "explore"):
            result = self.run(command, case.game, case.patch, name)
            found = any(each == kind for each, _ in result["findings"])
            self.totals[kind, command] += 1
            self.totals[kind, command, "found"] += found
            verdicts.append(f"{command} {'found' if found else 'MISSED'}")
            if not found:
                details += [f"{command}, {each}: {text}" for each, text in result["findings"]]
                details += [f"{command}, known {k}: {text}" for k, text in result["known_faults"]]
                details += [f"{command}, notice: {text}" for text in result["notices"]]
        self.say("\n    ".join([f"{name}, {kind}, {case.title}: {', '.join(verdicts)}", *details]))

    def harmless(self, game: str, title: str, patch: Patch | None, name: str) -> None:
        command = "check" if patch else "explore"
        kinds = set(self.kinds) - set(GAMES[game].own_faults) - set(() if patch else ["invariant"])
        if not kinds:
            return
        result = self.run(command, game, patch, name)
        shown = [*result["findings"], *result["known_faults"]]
        alarms = [f"{kind}: {summary}" for kind, summary in shown if kind in kinds]
        self.totals["harmless",] += 1
        self.totals["alarms",] += len(alarms)
        verdict = "FALSE ALARM" if alarms else "quiet"
        self.say("\n    ".join([f"{name}, {title}: {command} {verdict}", *alarms]))

    def summarise(self) -> None:
        totals = self.totals
        for kind in self.kinds:
            counts = [
                f"{command} finds {totals[kind, command, 'found']} of {totals[kind, command]}"
                for command in ("check", "explore")
                if totals[kind, command]
            ]
            print(f"{kind}: {', '.join(counts) or 'no cases'}")
        print(f"false alarms: {totals['alarms',]} in {totals['harmless',]} runs")
        if totals["failed",]:
            print(f"{totals['failed',]} runs ended in an error, and count as finding nothing")


def is_confirmed(half: str, number: int) -> bool:
    """Whether the case's script shows its fault with the patch, and not without."""
    case, answers = HALVES[half][number], []
    for patch in (case.patch, None):
        with tempfile.TemporaryDirectory() as scratch, import_path(dependencies(case.game)):
            version = write_version(case.game, patch, Path(scratch) / "version")
            details = [half, str(number), str(version)]
            output = subprocess.check_output(
                [sys.executable, "-B", "-m", f"{__package__}.confirm", *details],
                cwd=Path(__file__).parents[2],
                text=True,
            )
        answers.append(output.splitlines()[-1])
    return answers == ["True", "False"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("half", nargs="?", choices=HALVES, default="study")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=[*KINDS])
    parser.add_argument("--games", nargs="+", choices=GAMES, default=[*GAMES])
    parser.add_argument("--out", type=Path, default=Path("build/oracles"))
    parser.add_argument("--run", default="first", help="a name for these runs")
    parser.add_argument("--cases", action="store_true", help="print each case of reported too")
    parser.add_argument("--confirm", action="store_true", help="only show each fault by its script")
    options = parser.parse_args()
    cases = {n: case for n, case in enumerate(HALVES[options.half]) if case.game in options.games}
    faults = {
        n: c.fault.kind for n, c in cases.items() if c.fault and c.fault.kind in options.kinds
    }
    if options.confirm:
        failed = [number for number in faults if not is_confirmed(options.half, number)]
        print(f"{len(faults) - len(failed)} of {len(faults)} faults confirmed")
        if failed:
            print("not confirmed:", *(f"{cases[n].game}-{n}" for n in failed))
        return int(bool(failed))
    folder = options.out.resolve() / options.run / options.half
    verbose = options.cases or options.half == "study"
    benchmark = Benchmark(folder, options.kinds, verbose, Counter())
    for number, kind in faults.items():
        benchmark.fault(cases[number], kind, f"{cases[number].game}-{number}")
    harmless = {number: case for number, case in cases.items() if not case.fault}
    for number, case in harmless.items():
        benchmark.harmless(case.game, case.title, case.patch, f"{case.game}-{number}")
    for game in dict.fromkeys(case.game for case in harmless.values()):
        benchmark.harmless(game, "the release", None, game)
    benchmark.summarise()
    return 2 if benchmark.totals["failed",] else 0


if __name__ == "__main__":
    sys.exit(main())
