"""Kills `check` and `train` at random moments, and looks for lost work and stray processes.

./run python benchmarks/kills.py [--kills 100]

Each job first runs to its end, which times it and stores work. Later runs share those folders.
"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

import playprobe
from playprobe.formats.scenario import find_scenarios

SHOP = Path(__file__).parents[1] / "examples" / "shop"
JOBS = {
    "check-python": "check game.py --old shop/v1 --new shop/v2 --notes shop/CHANGELOG.md",
    "check-built-in": "check kitchen --old 3 --new 4",
    "ppo": "train ppo shop/v1/game.py",
    "ca2": "train ca2 kitchen --set episodes=2",
}
MARK = "PLAYPROBE_KILLS"
GRACE_SECONDS = 3
GRAPH_ROWS = {
    "edges": "SELECT * FROM edges",
    "versions with edges": "SELECT DISTINCT version FROM holds",
    "versions with rules": "SELECT * FROM versions WHERE lore IS NOT NULL",
}


def start(job: str, seed: int) -> subprocess.Popen[bytes]:
    words = [*JOBS[job].split(), "--budget", "3", "--seed", str(seed)]
    words += ["--out", f"{job}/out", "--state", f"{job}/state"]
    if words[0] == "train":
        words += ["--resume" if seed else "--model", f"{job}/model"]
    command = [sys.executable, "-m", "playprobe", *words]
    variables = {MARK: str(os.getpid()), "TMPDIR": str(Path.cwd())}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, env=os.environ | variables, **quiet)


def strays() -> list[psutil.Process]:
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get(MARK) == str(os.getpid()):
                found.append(process)
    return psutil.wait_procs(found, GRACE_SECONDS)[1]


def stored(job: str) -> dict[str, int]:
    """Opens all that the job has stored, and counts what should never become less."""
    folder = Path(job)
    report = json.loads((folder / "out" / "report.json").read_text())
    listed = [each["scenario"] for each in (*report["findings"], *report["known_faults"])]
    for file in listed + [file for note in report["notes"] for file in note["scenarios"]]:
        find_scenarios([folder / "out" / file], None)
    counts = {str(f): bool(playprobe.load_episodes(f)) for f in folder.rglob("*.episodes")}
    for file in folder.rglob("graph.sqlite"):
        with closing(sqlite3.connect(file)) as graph:
            if graph.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise ValueError(f"{file} is damaged")
            for name, rows in GRAPH_ROWS.items():
                counts[name] = graph.execute(f"SELECT count(*) FROM ({rows})").fetchone()[0]
    if job == "ca2":
        counts["demonstrations"] = len(playprobe.load_demonstrations(folder / "model").episodes)
    if (folder / "model").exists():
        shutil.rmtree("trial", ignore_errors=True)
        copy = shutil.copytree(folder / "model", "trial/model")
        options = {"resume": copy, "out": "trial", "state": "trial", "html": False}
        went_on = playprobe.train(job, JOBS[job].split()[2], steps=512, **options).metrics
        counts["steps learned from"] = went_on["model_steps"] - went_on["steps"]
    return counts


def faults(job: str, before: dict[str, int]) -> Iterator[str]:
    for process in strays():
        yield f"left running: {process.cmdline()}"
        process.kill()
    try:
        after = stored(job)
    except (playprobe.PlayprobeError, OSError, ValueError, sqlite3.Error) as error:
        yield f"does not open: {error}"
        return
    yield from (f"lost: {name}" for name, count in before.items() if after.get(name, 0) < count)
    before |= after


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=100)
    kills, chance, failures = parser.parse_args().kills, random.Random(0), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copytree(SHOP, "shop")
        seconds, counts = {}, {}
        for job in JOBS:
            began = time.monotonic()
            start(job, 0).wait()
            seconds[job], counts[job] = time.monotonic() - began, stored(job)
        seeds = iter(range(1, sys.maxsize))
        for job in islice(cycle(JOBS), kills):
            with suppress(subprocess.TimeoutExpired):
                while True:  # A run that ends before its moment is no kill.
                    process = start(job, next(seeds))
                    if process.wait(moment := chance.uniform(0, seconds[job])) not in (0, 1):
                        sys.exit(f"{job} no longer runs")
            process.kill()
            process.wait()
            for fault in faults(job, counts[job]):
                print(f"{job}, killed at {moment:.2f} s: {fault}", flush=True)
                failures[job] += 1
    print(f"{kills} kills, {failures.total()} faults")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
