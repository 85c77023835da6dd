"""`check` and `explore` on Debian's source of Simon Tatham's puzzles, through examples/puzzles.

    ./run python benchmarks/puzzles.py [--budget SECONDS] [PUZZLE ...]

`range-check` compares Range with and without Debian's patches. Any other name is explored by
archive search and by random play. Results are kept under build/benchmarks/puzzles, and one that is
there is not run again.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path

import playprobe
from playprobe.installation import kit_files

ROOT = Path(__file__).parents[1]
ADAPTER = ROOT / "examples" / "puzzles"
RESULTS = ROOT / "build" / "benchmarks" / "puzzles"
PUZZLES = ("fifteen", "flood", "lightup", "mines", "range", "singles", "slant", "solo")
EPISODE_STEPS = 300


def version(name: str) -> Path:
    if not (RESULTS / "sources" / "patched").is_dir():
        subprocess.run([ADAPTER / "fetch", RESULTS / "sources"], check=True)
    return RESULTS / "sources" / name


def build(puzzle: str, trace: str = "exact", flags: str = "") -> Path:
    """In a folder of links to the patched sources, which is then the version."""
    folder = RESULTS / "builds" / f"{puzzle}-{trace}{flags}"
    if not (folder / "probe" / f"{puzzle}.so").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["cp", "-lf", *version("patched").glob("*.[ch]"), folder], check=True)
        variables = os.environ | {"CMAKE_PREFIX_PATH": kit_files.FOLDER, "PLAYPROBE_TRACE": trace}
        for words in (
            ["-S", ADAPTER, "-B", "probe", f"-DPUZZLES={folder}", f"-DCMAKE_C_FLAGS={flags}"],
            ["--build", "probe", "-j", "2", "-t", f"{puzzle}.so"],
        ):
            quiet = subprocess.DEVNULL
            subprocess.run(["cmake", *words], cwd=folder, env=variables, check=True, stdout=quiet)
    return folder / "probe" / f"{puzzle}.so"


def check_range(folder: Path) -> None:
    if not (folder / "report.json").exists():
        versions = version("patched"), version("unpatched")
        config = ADAPTER / "playprobe.toml"
        playprobe.check("range.so", *versions, config=config, out=folder, state=folder / "state")
    report = json.loads((folder / "report.json").read_text())
    for finding in report["findings"]:
        print(f"{finding['kind']}: {finding['summary']}, in {finding['steps']} steps")
    for name in ("patched", "unpatched") if report["findings"] else ():
        passed = [
            each.passed for each in playprobe.replay(folder / "scenarios", version(name)).results
        ]
        print(f"At {name}, {sum(passed)} of {len(passed)} scenarios pass.")
    print(report["metrics"])


def explore(puzzle: str, agent: str, seconds: float) -> str:
    folder = RESULTS / f"{puzzle}-{agent}"
    if not (folder / "report.json").exists():
        options = {"out": folder, "state": folder / "state", "max_episode_steps": EPISODE_STEPS}
        playprobe.explore(build(puzzle), agent=agent, budget=seconds, jobs=1, **options)
    report = json.loads((folder / "report.json").read_text())
    metrics, faults = report["metrics"], [finding["summary"] for finding in report["findings"]]
    own = len(report["coverage"]["lines"][f"{puzzle}.c"])
    record = (folder / "coverage.info").read_text().partition(f"SF:{puzzle}.c\n")[2]
    total = int(record.partition("LF:")[2].split()[0])
    return f"{own} of {total} ({own / total:.1%}) | {metrics['steps']:,} | {'; '.join(faults)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=("range-check", *PUZZLES))
    parser.add_argument("--budget", type=float, default=10, help="for each `explore`")
    arguments = parser.parse_args()
    for case in arguments.cases:
        if case == "range-check":
            check_range(RESULTS / case)
        else:
            cells = (explore(case, agent, arguments.budget) for agent in ("archive", "random"))
            print("|", case, "|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
