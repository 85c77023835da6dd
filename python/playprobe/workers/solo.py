"""Plays one episode here, for a debugger: `python -m playprobe.workers.solo PLAN_FILE`."""

import json
import os
import sys
from pathlib import Path

from playprobe import _core
from playprobe.versions.workspace.plan import Workspace
from playprobe.workers.loading import load


def play(plan_file: Path) -> int:
    """Returns 1 if the game crashes, or if the episode cannot be played to its end."""
    seed, actions = json.loads(Workspace(plan_file.parent).script.read_text())
    game = _core.Console(load(plan_file).source)
    crash = game.reset(seed)
    for action in actions:
        if crash:
            break
        listed = game.takes(action)
        if game.over or not listed or (game.legal is not None and action not in game.legal):
            print(f"`{action}` cannot be played here.")
            return 1
        print(f"> {action}", flush=True)
        crash = game.step(action)
        if game.text and not crash:
            print(game.text, flush=True)
    print("\n".join(crash[1:]) if crash else f"Facts: {game.facts}")
    return 1 if crash else 0


if __name__ == "__main__":
    status = play(Path(sys.argv[1]))
    sys.stdout.flush()
    os._exit(status)
