"""How many one-value changes to third-party games `check` catches, beside random play and Atheris.

./run python benchmarks/regressions.py study|reported|unchanged [--games GAME...] [--out DIR]

Each game has 16 changes, dealt in turn to the two halves. Misses may be studied in `study` alone.
`unchanged` checks each game against itself, from 25 seeds. Finished runs are kept in --out, so give
another after a change to playprobe.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from mutants import SUBJECTS, Mutant, candidates, copy

import playprobe
from playprobe.versions.resolving.pip import install

PER_GAME = 16
BUDGETS = (10, 60)
METHODS = ("check", "random", "atheris")
UNCHANGED_SEEDS = 25
FUZZER = "atheris==3.0.0"
Result = dict[str, Any]


def kept(file: Path, measure: Callable[..., Any], *arguments: Any) -> Any:
    if not file.exists():
        result = json.dumps(measure(*arguments), indent=1)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(result)
    return json.loads(file.read_text())


class Trial:
    """One game, with its release in `old` and the change under test in `new`."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.subject, self.folder = name, SUBJECTS[name], folder.resolve() / name
        self.release, dependencies = install(self.subject.release, print)
        # A version that is a folder brings no dependencies of its own.
        os.environ["PYTHONPATH"] = f"{dependencies}:{install(FUZZER, print).package}"
        self.old, self.new = self.folder / "old", self.folder / "new"
        copy(self.release, self.old)

    def mutants(self) -> list[Mutant]:
        return [Mutant(**each) for each in kept(self.folder / "mutants.json", self._draw)]

    def _draw(self) -> list[dict[str, Any]]:
        """As many from data as from code, where there is data. Each must get as far as a reset."""
        kinds = [False, True] if self.subject.data else [False]
        drawn: list[Mutant] = []
        for data in kinds:
            offered = candidates(self.subject, self.release, data, self.name)
            drawn += islice(filter(self._starts, offered), PER_GAME // len(kinds))
        return [asdict(each) for each in drawn]

    def _starts(self, mutant: Mutant) -> bool:
        mutant.write(self.release, self.new)
        try:
            return self._peer("start", 0, limit=30).returncode == 0
        except subprocess.TimeoutExpired:
            return False

    def _peer(
        self, method: str, seconds: int, limit: float | None = None
    ) -> subprocess.CompletedProcess[str]:
        script = Path(__file__).with_name("regressions_peer.py")
        details = [self.subject.game, self.old, self.new, seconds, self.subject.worlds]
        return subprocess.run(
            [sys.executable, "-B", script, method, *map(str, details)],
            env=os.environ | {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            timeout=limit,
        )

    def baseline(self, method: str, seconds: int = BUDGETS[-1]) -> Result:
        done = self._peer(method, seconds)
        if done.returncode:
            raise RuntimeError(done.stderr)
        result: Result = json.loads(done.stdout.splitlines()[-1])
        return result

    def check(self, out: Path, budget: int, seed: int = 0) -> Result:
        """From no stored graph."""
        shutil.rmtree(out, ignore_errors=True)
        state = out / "state"
        options = {"budget": budget, "seed": seed, "jobs": 2, "html": False, "state": state}
        report = playprobe.check(self.subject.game, self.old, self.new, out=out, **options)
        result: Result = {"played": report.metrics["steps"], "status": report.status}
        result["overrun"] = report.metrics["seconds"] / budget
        if not report.findings:
            return result
        files = [out / finding.scenario for finding in report.findings]
        old, new = (playprobe.replay(files, v, state=state).results for v in (self.old, self.new))
        return result | {
            "seconds": budget,
            "steps": [finding.steps for finding in report.findings],
            "scenarios": len(report.findings),
            "replayed": sum(a.passed and not b.passed for a, b in zip(old, new, strict=True)),
        }

    def check_until_caught(self, out: Path) -> Result:
        for budget in BUDGETS:
            if "seconds" in (result := self.check(out / f"check-{budget}", budget)):
                break
        return result


def changes(trial: Trial, half: int) -> Iterator[dict[str, Result]]:
    for number, mutant in [*enumerate(trial.mutants())][half::2]:
        mutant.write(trial.release, trial.new)
        out = trial.folder / str(number)
        row = {"check": kept(out / "check.json", trial.check_until_caught, out)}
        row |= {peer: kept(out / f"{peer}.json", trial.baseline, peer) for peer in METHODS[1:]}
        times = (f"{m} {row[m]['seconds']:.0f} s" for m in METHODS if "seconds" in row[m])
        print(
            f"  {trial.name} {number}, {mutant}: {', '.join(times) or 'missed by all'}", flush=True
        )
        yield row


def summarise(label: str, rows: list[dict[str, Result]]) -> None:
    shown = sum(any("seconds" in result for result in row.values()) for row in rows)
    print(f"{label}: {len(rows)} changes, {shown} shown by any method")
    for method in METHODS:
        caught = [row[method] for row in rows if "seconds" in row[method]]
        counts = (f"{sum(r['seconds'] <= s for r in caught)} in {s} s" for s in BUDGETS[:-1])
        steps = median([steps for result in caught for steps in result["steps"]] or [0])
        print(f"  {method}: {', '.join(counts)}, {len(caught)} in all; median {steps:g} steps")
    overruns = [row["check"]["overrun"] for row in rows]
    print(f"  check took {median(overruns):.2f} of its budget, and at most {max(overruns):.2f}")
    print(f"  {sum(row['check']['status'] == 2 for row in rows)} of its runs ended with status 2")
    held, written = (sum(r["check"].get(key, 0) for r in rows) for key in ("replayed", "scenarios"))
    print(f"  {held} of {written} scenarios pass on the release and fail on the change", flush=True)


def unchanged(trial: Trial) -> None:
    copy(trial.release, trial.new)
    folders = [trial.folder / f"unchanged-{seed}" for seed in range(UNCHANGED_SEEDS)]
    runs = [
        kept(out / "check.json", trial.check, out, BUDGETS[0], n) for n, out in enumerate(folders)
    ]
    print(f"{trial.name}: {sum(run['status'] != 0 for run in runs)} alarms in {len(runs)} runs")
    for peer in METHODS[1:]:
        run = kept(trial.folder / f"unchanged-{peer}.json", trial.baseline, peer, BUDGETS[0])
        print(f"  {peer}: {'an' if 'seconds' in run else 'no'} alarm in one run", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["study", "reported", "unchanged"])
    parser.add_argument("--games", nargs="+", choices=SUBJECTS, default=[*SUBJECTS])
    parser.add_argument("--out", type=Path, default=Path("build/regressions"))
    options = parser.parse_args()
    rows: list[dict[str, Result]] = []
    for name in options.games:
        trial = Trial(name, options.out)
        if options.part == "unchanged":
            unchanged(trial)
        else:
            rows += (own := [*changes(trial, options.part == "reported")])
            summarise(name, own)
    if rows:
        summarise("all", rows)


if __name__ == "__main__":
    main()
