"""Stands in for the worker: loads a plan, plays the actions it is given, and prints what it saw.

The action `WIPE` wipes the workspace instead.
"""

import json
import sys
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.subjects import loading


def play(plan, actions):
    early = sorted({"numpy", "gymnasium", "ruamel", "rich", "platformdirs"} & set(sys.modules))
    loading.python_game = lambda make, code, origin: (make, origin)
    loaded = loading.load(plan)
    make, origin = loaded.source
    game = make()
    game.reset(0)
    seen = {"origin": origin(), "roots": loaded.roots, "early": early}
    seen["said"] = [loaded.wipe() if action == "WIPE" else game.step(action) for action in actions]
    return seen | {"facts": dict(game.facts())}


try:
    result = play(Path(sys.argv[1]), sys.argv[2:])
except PlayprobeError as error:
    result = {"error": str(error)}
print(json.dumps(result, default=str))
