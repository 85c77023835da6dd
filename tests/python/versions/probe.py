"""Stands in for the worker: loads a plan, plays the actions it is given, and prints what it saw.

The action `WIPE` wipes the workspace instead.
"""

import json
import sys
from pathlib import Path

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.workers.loading import load


def play(plan, actions):
    early = sorted({"numpy", "gymnasium", "ruamel", "rich", "platformdirs"} & set(sys.modules))
    loaded = load(plan)
    game = _core.Console(loaded.source)
    assert game.reset(0) is None
    said = []
    for action in actions:
        if action == "WIPE":
            said.append(loaded.wipe())
        else:
            crash = game.step(action)
            assert crash is None, crash
            said.append(json.loads(game.text))
    seen = {"origin": game.origin, "facts": game.facts, "calls": game.calls, "said": said}
    return seen | {"roots": loaded.roots, "early": early}


try:
    result = play(Path(sys.argv[1]), sys.argv[2:])
except PlayprobeError as error:
    result = {"error": str(error)}
print(json.dumps(result))
