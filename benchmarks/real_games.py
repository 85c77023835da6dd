"""Runs `check` on releases of third-party games whose differences are known.

    ./run python benchmarks/real_games.py [--budget SECONDS] [--seed N] [CASE ...]

Each finding's scenario is then replayed on both versions. Results are kept under
build/benchmarks/real_games, and a case that has one is not run again until its folder is deleted.
"""

import argparse
import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import playprobe
from playprobe.formats.report import Finding
from playprobe.versions.resolving.pip import install

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "build" / "benchmarks" / "real_games"
CAVE, CRAFTER = (str(ROOT / "examples" / name) for name in ("colossal_cave.py", "crafter_game.py"))


def nothing(report: playprobe.Report) -> bool:
    return not (report.findings or report.masked or report.unconfirmed)


def mentions(*phrases: str) -> Callable[[playprobe.Report], bool]:
    return lambda report: all(any(p in f.summary for f in report.findings) for p in phrases)


def only_undeclared(phrase: str) -> Callable[[playprobe.Report], bool]:
    return lambda report: {phrase in f.summary for f in report.findings if not f.declared} == {True}


def short_crash(report: playprobe.Report) -> bool:
    return any(finding.kind == "crash" and finding.steps <= 3 for finding in report.findings)


@dataclass(frozen=True)
class Case:
    game: str
    old: str
    new: str
    expected: Callable[[playprobe.Report], bool]
    # Replacements in a file of the new version, which is then a copy of the release.
    edits: tuple[tuple[str, str, str], ...] = ()
    notes: dict[str, str] = field(default_factory=dict)  # Each with the verdict that it deserves.


MINIGRID = ("pip:minigrid==2.1.1", "pip:minigrid==2.2.0")
GYMNASIUM = ("pip:gymnasium==0.28.0", "pip:gymnasium==1.3.0")
CRAFTER_TWICE = ("pip:crafter==1.8.3", "pip:crafter==1.8.3")
CASES = {
    "cave": Case(CAVE, "pip:adventure==1.5", "pip:adventure==1.4", short_crash),
    "go-to-object": Case(
        "gym:minigrid:MiniGrid-GoToObject-6x6-N2-v0", *MINIGRID, mentions("`done`: reward 0, was")
    ),
    "door-key": Case("gym:minigrid:MiniGrid-DoorKey-6x6-v0", *MINIGRID, mentions("At the start")),
    "blackjack": Case("gym:Blackjack", *GYMNASIUM, nothing),
    "cliff-walking": Case("gym:CliffWalking", *GYMNASIUM, nothing),
    "crafter": Case(CRAFTER, *CRAFTER_TWICE, nothing),
    "crafter-edited": Case(
        CRAFTER,
        *CRAFTER_TWICE,
        mentions("inventory.wood", "`place_furnace`", "`make_iron_sword`"),
        edits=(
            ("crafter/data.yaml", "receive: {wood: 1}", "receive: {wood: 2}"),
            ("crafter/data.yaml", "uses: {stone: 4}", "uses: {stone: 3}"),
            (
                "crafter/data.yaml",
                "iron_sword: {uses: {wood: 1, coal: 1",
                "iron_sword: {uses: {wood: 1, coal: 2",
            ),
        ),
    ),
    "crafter-notes": Case(
        CRAFTER,
        *CRAFTER_TWICE,
        only_undeclared("inventory.drink"),
        edits=(
            ("crafter/data.yaml", "table: {uses: {wood: 2}", "table: {uses: {wood: 3}"),
            ("crafter/data.yaml", "wood_sword: {uses: {wood: 1}", "wood_sword: {uses: {wood: 3}"),
            ("crafter/data.yaml", "receive: {stone: 1}", "receive: {stone: 2}"),
            ("crafter/data.yaml", "receive: {drink: 1}", "receive: {drink: 2}"),
        ),
        notes={
            "A table now takes 3 wood instead of 2.": "confirmed",
            "Mining stone now gives 2 stone.": "confirmed",
            "A wood sword now costs 2 wood.": "contradicted",
            "The menu music is quieter.": "not_testable",
        },
    ),
}


def edited_copy(case: Case, folder: Path) -> Path:
    release = install(case.new.removeprefix("pip:"), print)
    shutil.copytree(release.package, folder, dirs_exist_ok=True)
    os.environ["PYTHONPATH"] = str(release.dependencies)  # A folder brings none of its own.
    for name, before, after in case.edits:
        text = (folder / name).read_text()
        assert before in text, before
        (folder / name).write_text(text.replace(before, after))
    return folder


def statuses_of(found: Finding, file: Path, old: str, new: str | Path) -> list[int]:
    """Without its edits, and with them."""
    if found.needs_undo:
        before = playprobe.replay(file, new, old=old, undo=found.edits)
    else:
        before = playprobe.replay(file, old)
    return [before.status, playprobe.replay(file, new).status]


def run(case: Case, out: Path, budget: float, seed: int) -> dict[str, object]:
    new = edited_copy(case, out / "edited") if case.edits else case.new
    options = {"budget": budget, "seed": seed, "out": out, "state": out / "state"}
    if case.notes:
        options["notes"] = out / "notes.md"
        options["notes"].write_text("".join(f"- {note}\n" for note in case.notes))
    report = playprobe.check(case.game, case.old, new, **options)
    verdicts = {note["text"]: note["verdict"] for note in report.notes}
    statuses = [
        (statuses_of(found, out / found.scenario, case.old, new), promised)
        for findings, promised in ((report.findings, [0, 1]), (report.known_faults, [1, 1]))
        for found in findings
    ]
    return {
        "as expected": case.expected(report) and verdicts == case.notes,
        "scenarios hold": all(status == promised for status, promised in statuses),
        "findings": [
            f"{found.summary} ({found.steps} steps{', declared' * found.declared})"
            for found in report.findings
        ],
        "notes": [f"{note['verdict']}: {note['text']} ({note['reason']})" for note in report.notes],
        "known faults": len(report.known_faults),
        "masked": len(report.masked),
        "steps": report.metrics["steps"],
        "seconds": report.metrics["seconds"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--budget", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    passed = True
    for name in arguments.cases or CASES:
        file = RESULTS / f"{name}-{arguments.budget:g}s-{arguments.seed}" / "result.json"
        if not file.exists():
            result = run(CASES[name], file.parent, arguments.budget, arguments.seed)
            file.write_text(json.dumps(result, indent=2))
        result = json.loads(file.read_text())
        print(name, file.read_text(), flush=True)
        passed &= result["as expected"] and result["scenarios hold"]
    sys.exit(not passed)


if __name__ == "__main__":
    main()
