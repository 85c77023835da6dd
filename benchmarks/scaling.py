"""Time and memory at ten times the usual episodes, notes and graph, as ratios to the usual.

./run python benchmarks/scaling.py [episodes] [stored-episodes] [notes] [graph]
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from memory import resident_mb

import playprobe
from playprobe import _core
from playprobe.formats.state import GameState
from playprobe.knowledge.store import Store

CHECK = ["check", "blockworld", "--old", "3-clean", "--new", "4-clean"]
SHORT = "10000"  # Steps. So few that search does not hide what is measured.
CHANGELOG = Path(__file__).parents[1] / "envs/builtin" / "blockworld" / "CHANGELOG.md"


def episodes(scale: int, _: Path) -> list[str]:
    return [*CHECK, "--steps", str(100_000 * scale)]


def stored_episodes(scale: int, folder: Path) -> list[str]:
    """One search's episodes, mined once or ten times over."""
    playprobe.explore("blockworld", "4-clean", steps=100_000, out=folder, state=folder / "source")
    [file] = GameState(folder / "source", "blockworld").episode_files()
    return ["kg", "blockworld", "learn", *[str(file)] * scale]


def notes(scale: int, folder: Path) -> list[str]:
    """The game's own notes, from all updates. Each repeat has other amounts, or other words."""
    own = [line for line in CHANGELOG.read_text().splitlines() if line.startswith("- ")]
    lines = [
        re.sub(r"\d+", str(n), line) if re.search(r"\d", line) else f"{line} See case {n}."
        for n, line in enumerate(islice(cycle(own), 20 * scale))
    ]
    (folder / "notes.md").write_text("\n".join(lines))
    return [*CHECK, "--steps", SHORT, "--notes", str(folder / "notes.md")]


def graph(scale: int, folder: Path) -> list[str]:
    """The graph of one search, and made-up nodes that hang on its own."""
    playprobe.explore("blockworld", "3-clean", steps=100_000, out=folder, state=folder)
    store, chance = Store(GameState(folder, "blockworld")), random.Random(0)
    own = store.graph.edges("3-clean", None)
    added = [
        _core.Edge(
            e.head,
            e.relation,
            _core.Node(f"thing {chance.randrange(len(own))}", "element"),
            e.type,
            "stated",
            "benchmark",
            "",
            1,
        )
        for e in own * (scale - 1)
    ]
    store.graph.add("3-clean", added)
    return [*CHECK, "--steps", SHORT, "--notes", str(CHANGELOG)]


def measured(prepare: Callable[[int, Path], list[str]], scale: int) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the job and its workers."""
    with tempfile.TemporaryDirectory() as folder:
        words = [*prepare(scale, Path(folder)), "--state", folder]
        start, peak = time.monotonic(), 0.0
        command = [sys.executable, "-m", "playprobe", *words]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, resident_mb(process.pid))
            time.sleep(0.05)
    if process.returncode not in (0, 1):
        sys.exit(f"failed: {' '.join(words)}")
    return time.monotonic() - start, peak


def main() -> None:
    cases = {f.__name__.replace("_", "-"): f for f in (episodes, stored_episodes, notes, graph)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases))
    for name in parser.parse_args().cases or cases:
        (seconds, mb), (more_seconds, more_mb) = (measured(cases[name], n) for n in (1, 10))
        print(
            f"{name}: {seconds:.1f} to {more_seconds:.1f} s ({more_seconds / seconds:.1f} times), "
            f"{mb:.0f} to {more_mb:.0f} MB ({more_mb / mb:.1f} times)",
            flush=True,
        )


if __name__ == "__main__":
    main()
