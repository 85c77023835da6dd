"""Finds the keys that a pygame game names, and whether it takes clicks."""

import re
from pathlib import Path

from playprobe.engines.projects.controls import actions_of
from playprobe.engines.projects.engine import Actions
from playprobe.engines.projects.sources import files_in, text_of

_GRID = 4  # Places to click, across and down.
_OWN_CONSTANT = re.compile(r"\bK_(\w+) *(?:: *\w+ *)?=(?!=|.*\bK_\1\b)")


def found_actions(folder: Path) -> Actions:
    code = re.sub(r"(?m)^\s*#.*", "", "\n".join(map(text_of, files_in(folder, (".py",)))))
    keys = {name.lower() for name in re.findall(r"\bK_([a-z]|[A-Z0-9][A-Z0-9_]*)\b", code)}
    keys -= {own.lower() for own in _OWN_CONSTANT.findall(code)}
    actions = actions_of({key: key for key in keys}, held="get_pressed" in code)
    if re.search(r"MOUSEBUTTON(DOWN|UP)|mouse\.get_pressed", code):
        shares = [round(100 * (at + 0.5) / _GRID) for at in range(_GRID)]
        clicks = (f"click {x}%,{y}%" for y in shares for x in shares)
        actions |= {click: [click] for click in clicks}
    return actions
