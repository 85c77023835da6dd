"""Plays scripts for the page: `python -m playprobe.workers.walkthrough PLAN_FILE`.

Each is played in a process of its own, and then once more to be drawn, since drawing may change how
a game plays. Every step adds a line of JSON to the workspace's `steps`.
"""

import base64
import io
import json
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.versions.workspace.plan import Workspace
from playprobe.workers.forking import play_in_fork
from playprobe.workers.loading import load

_PICTURES = 6  # Of a script's last steps.
_LONGEST_SIDE = 360
_LONGEST_TEXT = 2000


def _play(source: _core.GameSource, script: dict[str, Any], drawing: bool, to: Path) -> None:
    game, actions = _core.Console(source), script["actions"]
    game.show_nones()
    if drawing:
        game.draw()
    before: dict[str, int | float | str] = {}
    for step, action in enumerate([None, *actions]):
        if action is None:
            crash = game.reset(script["seed"])
        elif game.over or not _offers(game, action):
            return
        else:
            crash = game.step(action)
        line: dict[str, object] = {"script": script["name"], "drawn": drawing}
        if crash:
            line["faults"] = [crash[1]]
        else:
            facts = game.facts
            now = dict.fromkeys(before, 0) | facts
            line["changes"] = {n: value for n, value in now.items() if before.get(n, 0) != value}
            line |= {"text": game.text[:_LONGEST_TEXT], "faults": game.broken}
            before = facts
            if drawing and len(actions) - step < _PICTURES:
                line["picture"] = _picture(game)
        with to.open("a") as file:
            file.write(json.dumps(line) + "\n")
        if crash:
            return


def _offers(game: _core.Console, action: str) -> bool:
    legal = game.legal
    return game.takes(action) if legal is None else action in legal


def _picture(game: _core.Console) -> str:
    from PIL import Image

    image, png = Image.fromarray(game.frame()), io.BytesIO()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.quantize(method=Image.Quantize.FASTOCTREE).save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()


def _serve(plan_file: Path) -> None:
    workspace, loaded = Workspace(plan_file.parent), load(plan_file, prints=True)
    for drawing in (False, True):
        for script in json.loads(workspace.script.read_text()):
            play = partial(_play, loaded.source, script, drawing, workspace.steps)
            if not play_in_fork(play) and drawing:
                return
            loaded.wipe()
            if drawing:
                import numpy  # noqa: F401  Once, and not again in each child.
                import PIL.Image  # noqa: F401


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
    os._exit(0)
