"""Plays a survey: `python -m playprobe.workers.survey PLAN_FILE`.

Every step adds a line of JSON to the workspace's `steps`. The last play repeats the first, so it
too gets a process and saves of its own: what an episode leaves behind is no noise.
"""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from playprobe import _core
from playprobe.versions.workspace.plan import Workspace
from playprobe.workers.forking import play_in_fork
from playprobe.workers.loading import load


def _play(game: _core.Console, seed: int, policy: int, steps: int) -> Iterator[dict[str, object]]:
    before: dict[str, int | float | str] = {}
    crash = game.reset(seed)
    for step in range(steps):
        if crash:
            return
        facts = game.facts
        now = dict.fromkeys(before, 0) | facts
        yield {name: value for name, value in now.items() if before.get(name, 0) != value}
        before = facts
        if game.over or not (legal := game.actions if game.legal is None else game.legal):
            return
        # Two versions then choose alike, even if one has an action more.
        ranks = {hashlib.sha256(f"{policy} {step} {a}".encode()).digest(): a for a in legal}
        crash = game.step(ranks[min(ranks)])


def _write(source: _core.GameSource, plays: Iterable[tuple[int, list[int]]], to: Path) -> None:
    game = _core.Console(source)
    with to.open("a", buffering=1) as file:
        for number, play in plays:
            for step, changes in enumerate(_play(game, *play)):
                declared = game.fact_names if number == step == 0 else []
                line = {"play": number, "changes": changes, "declared": declared}
                file.write(json.dumps(line) + "\n")


def _serve(plan_file: Path) -> None:
    workspace, loaded = Workspace(plan_file.parent), load(plan_file, prints=True)
    *others, last = enumerate(json.loads(workspace.script.read_text()))
    for plays in (others, [last]):
        play_in_fork(partial(_write, loaded.source, plays, workspace.steps))
        loaded.wipe()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
    os._exit(0)
