"""Does a model of the old version take `check` to changed functions sooner than search alone?

./run python benchmarks/ca2_guiding.py [CASE...] [--seeds 3] [--out DIR]

The update adds a line that does nothing to each function that random play seldom enters. It is
checked with and without the model, at each number of steps. Finished runs are kept.
"""

import argparse
import ast
import json
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import Any

from ca2_ablations import CASES
from ca2_success import trained

import playprobe
from playprobe.versions.resolving.pip import install

STEPS = {"cave": (1000, 10_000)}


def touch(file: Path, functions: set[str]) -> None:
    tree, lines = ast.parse(file.read_text()), file.read_text().splitlines(keepends=True)
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    scopes = [("", tree.body), *((f"{node.name}.", node.body) for node in classes)]
    firsts = [
        node.body[bool(ast.get_docstring(node)) and len(node.body) > 1]
        for prefix, body in scopes
        for node in body
        if isinstance(node, ast.FunctionDef) and prefix + node.name in functions
    ]
    for first in sorted(firsts, key=lambda node: -node.lineno):
        lines.insert(first.lineno - 1, f"{' ' * first.col_offset}abs({first.lineno})\n")
    file.write_text("".join(lines))


def write_update(case: str, report: dict[str, Any], folder: Path) -> None:
    """Both versions, as folders."""
    release = install(CASES[case][1]["at"].removeprefix("pip:"), print)
    for version in ("old", "new"):
        shutil.copytree(release.package, folder / version, dirs_exist_ok=True)
    hard = [each["function"].split(":") for each in report["functions"] if each["random"] < 0.5]
    for file in {file for file, _ in hard if (folder / "new" / file).is_file()}:
        touch(folder / "new" / file, {name for own, name in hard if own == file})


def check(
    case: str, folder: Path, model: Path | None, steps: int, seed: int
) -> tuple[float, float]:
    """The share of the edits that play reached, and the seconds."""
    out = folder / f"{'model' if model else 'search'}-{steps}-{seed}"
    if not (out / "report.json").exists():
        release = install(CASES[case][1]["at"].removeprefix("pip:"), print)
        os.environ["PYTHONPATH"] = str(release.dependencies)
        playprobe.check(
            CASES[case][0],
            old=folder / "old",
            new=folder / "new",
            **{"steps": steps, "seed": seed, "jobs": 1, "model": model},
            **{"out": out, "state": out / "state", "html": False},
        )
    report = json.loads((out / "report.json").read_text())
    reached = fmean(edit["status"] != "not_reached" for edit in report["edits"])
    return reached, report["metrics"]["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(STEPS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--out", type=Path, default=Path("build/ca2"))
    options = parser.parse_args()
    for case in options.cases or STEPS:
        source = trained(case, 1, options.out)
        report, folder = json.loads(source.read_text()), options.out / f"{case}-update"
        write_update(case, report, folder)
        with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            jobs = {
                (steps, model): [
                    pool.submit(check, case, folder, model, steps, seed)
                    for seed in range(options.seeds)
                ]
                for steps in STEPS[case]
                for model in (None, source.parent / report["model"])
            }
        for (steps, model), runs in jobs.items():
            reached, seconds = zip(*(run.result() for run in runs), strict=True)
            print(
                f"{case}, {steps} steps, {'with the model' if model else 'search alone'}: "
                f"{fmean(reached):.0%} ({min(reached):.0%} to {max(reached):.0%}) of the edits "
                f"reached, in {fmean(seconds):.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
