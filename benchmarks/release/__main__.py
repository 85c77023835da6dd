"""How well shifts in balance, broken saves and slowdowns are found, and how seldom in vain.

    ./run python -m benchmarks.release PART [--runs N] [--games NAME...] [--out DIR]

Finished runs are kept in --out. docs/reference/figures.md gives the method.
"""

import argparse
import json
import multiprocessing
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from statistics import mean, median
from typing import Any

import playprobe

from .slow_actions import KINDS
from .updates import BALANCE, SAVES, Patch, Subject

Result = dict[str, Any]
Chosen = Callable[[dict[str, Any]], list[tuple[str, Any]]]

_ADAPTERS = Path(__file__).with_name("adapters")
_SHIFT_BUDGET = {"connect_four": 55, "uno": 55, "leduc": 10}
_STEADY_STEPS = 20_000
_BUSY_TOGETHER = 3


def _run(
    file: Path, command: Callable[..., playprobe.Report], *versions: object, **options: Any
) -> Result:
    if not file.exists():
        file.write_text(json.dumps(_measure(command, *versions, **options), indent=1))
    return json.loads(file.read_text())


def _measure(command: Callable[..., playprobe.Report], *versions: object, **options: Any) -> Result:
    with tempfile.TemporaryDirectory() as work:
        folders = {"out": Path(work, "out"), "state": Path(work, "state")}
        report = command(*versions, html=False, **folders, **options)
    texts = {edit["id"]: "".join(p["new"] for p in edit["pieces"]) for edit in report.edits}
    findings = [
        asdict(each) | {"sources": [texts[x] for x in each.edits]} for each in report.findings
    ]
    return {
        "status": report.status,
        "findings": findings,
        "balance": report.balance,
        "notices": report.notices,
        "metrics": report.metrics,
    }


def _update(name: str, subject: Subject, patches: Sequence[Patch], out: Path) -> list[Path]:
    old = subject.version(out / "versions" / name / "old")
    new = subject.version(out / "versions" / name / "new", [*subject.harmless, *patches])
    return [_ADAPTERS / f"{name}.py", old, new]


def _blames_only(finding: Result, subject: Subject) -> bool:
    """Some edit, and none of the harmless ones."""
    harmless = [patch.new.split("\n")[0] for patch in subject.harmless]
    return bool(finding["edits"]) and not any(
        x in text for x in harmless for text in finding["sources"]
    )


def shifts(out: Path, runs: int, games: Chosen) -> Iterator[str]:
    for name, subject in games(BALANCE):
        update = _update(name, subject, subject.breaks["shift"], out)
        found, sizes, sights, seconds = 0, [], [], []
        for seed in range(runs):
            run = _run(
                out / f"shift-{name}-{seed}.json",
                playprobe.balance,
                *update,
                seed=seed,
                budget=_SHIFT_BUDGET[name],
            )
            wins = [
                x for own in run["balance"] for x in own["statistics"] if x["statistic"] == "wins"
            ]
            moved = {edit for x in wins if x["moved"] for edit in x["edits"]}
            found += any(
                {*x["edits"]} <= moved and _blames_only(x, subject) for x in run["findings"]
            )
            sizes.append(100 * (wins[0]["new"] - wins[0]["old"]))
            sights.append(100 * wins[0]["could_see"])
            seconds.append(run["metrics"]["seconds"])
        yield (
            f"{name}: {found} of {runs} found and attributed, in {max(seconds):.0f} s at most. "
            f"The shift is {mean(sizes):.1f} points, and {median(sights):.1f} could be seen"
        )


def steady(out: Path, runs: int, games: Chosen) -> Iterator[str]:
    """The same rules and odds, but other luck: the hardest case for a false alarm."""
    for name, subject in games(BALANCE):
        update = _update(name, subject, subject.breaks["luck"], out)
        statuses = [
            _run(
                out / f"steady-{name}-{seed}.json",
                playprobe.balance,
                *update,
                seed=seed,
                steps=_STEADY_STEPS,
                jobs=1,
            )["status"]
            for seed in range(runs)
        ]
        yield f"{name}: {statuses.count(1)} alarms in {runs} runs, {statuses.count(2)} too short"


def saves(out: Path, runs: int, games: Chosen) -> Iterator[str]:
    for name, subject in games(SAVES):
        for kind, patches in {"none": [], **subject.breaks}.items():
            update = _update(name, subject, patches, out)
            for seed in range(1 if patches else runs):
                run = _run(
                    out / f"saves-{name}-{kind}-{seed}.json",
                    playprobe.check,
                    *update,
                    seed=seed,
                    budget=15,
                )
                found = [
                    (x["summary"], _blames_only(x, subject))
                    for x in run["findings"]
                    if x["kind"] == "save"
                ]
                yield f"{name}, {kind}: status {run['status']}, {found}"


def slowdowns(out: Path, runs: int, games: Chosen) -> Iterator[str]:
    for kind, action in games(KINDS):
        old, new = (action.version(out / "versions" / kind / str(n), n) for n in (1, 10))
        for seed in range(runs):
            options = {"seed": seed, "budget": 3, "build": action.build}
            run = _run(
                out / f"slow-{kind}-{seed}.json",
                playprobe.check,
                action.game or new,
                old,
                new,
                **options,
            )
            found = [
                (x["summary"], x["edits"], x["cost"]["function"])
                for x in run["findings"]
                if x["cost"]
            ]
            yield f"{kind}: {found}"


def _spin() -> None:
    while True:
        pass


@contextmanager
def _busy_core() -> Iterator[None]:
    hog = multiprocessing.Process(target=_spin)
    hog.start()
    try:
        yield
    finally:
        hog.kill()


def busy(out: Path, runs: int, games: Chosen) -> Iterator[str]:
    with _busy_core():
        for name, subject in games(BALANCE):
            update = _update(name, subject, [], out)
            with ProcessPoolExecutor(_BUSY_TOGETHER) as pool:
                started = [
                    pool.submit(
                        _run,
                        out / f"busy-{name}-{seed}.json",
                        playprobe.check,
                        *update,
                        seed=seed,
                        steps=500,
                        jobs=1,
                    )
                    for seed in range(runs)
                ]
            statuses = [each.result()["status"] for each in started]
            yield f"{name}: {sum(map(bool, statuses))} alarms in {runs} runs"


def main() -> None:
    parts = {shifts: 10, steady: 70, saves: 3, slowdowns: 1, busy: 34}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=[part.__name__ for part in parts])
    parser.add_argument("--runs", type=int, help="of each game")
    parser.add_argument("--games", nargs="+", metavar="NAME")
    parser.add_argument("--out", type=Path, default=Path("build/release"))
    options = parser.parse_args()
    [part] = (each for each in parts if each.__name__ == options.part)

    def chosen(games: dict[str, Any]) -> list[tuple[str, Any]]:
        return [(name, games[name]) for name in options.games or games]

    for line in part(options.out.resolve(), options.runs or parts[part], chosen):
        print(line, flush=True)


if __name__ == "__main__":
    main()
