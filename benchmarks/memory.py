"""Measures the memory of a whole `check`, workers included, in a run and in one ten times as long.

./run python benchmarks/memory.py [--budget SECONDS] [GAME OLD NEW]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path


def resident_mb(process: int) -> float:
    """Of a process and all below it. Pages that they share are counted for each."""
    total = 0.0
    with suppress(OSError):
        total += int(Path(f"/proc/{process}/statm").read_text().split()[1]) * 4096 / 2**20
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(resident_mb(int(child)) for child in children.read_text().split())
    return total


def peaks_by_tenth(game: str, old: str, new: str, budget: float) -> list[float]:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "playprobe", "check", game, "--old", old, "--new", new]
        command += ["--budget", str(budget), "--out", out, "--state", out]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        samples = []
        while process.poll() is None:
            samples.append(resident_mb(process.pid))
            time.sleep(0.1)
    if process.returncode not in (0, 1):
        sys.exit("the check failed")
    return [max(samples[len(samples) * i // 10 : len(samples) * (i + 1) // 10]) for i in range(10)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("subject", nargs="*", default=["kitchen", "3", "4"], metavar="GAME OLD NEW")
    parser.add_argument("--budget", type=float, default=60, help="of the shorter run")
    arguments = parser.parse_args()
    for budget in (arguments.budget, 10 * arguments.budget):
        peaks = peaks_by_tenth(*arguments.subject, budget=budget)
        tenths = " ".join(f"{peak:.0f}" for peak in peaks)
        print(f"{budget:g} s: peak {max(peaks):.0f} MB; by tenth of the run: {tenths}", flush=True)


if __name__ == "__main__":
    main()
