"""Finds the script that starts a pygame game, and writes the adapter that runs it."""

import os
import re
from itertools import islice
from pathlib import Path

from playprobe.engines.projects.controls import as_entries
from playprobe.engines.projects.engine import Engine
from playprobe.engines.projects.sources import text_of
from playprobe.engines.pygame.controls import found_actions
from playprobe.errors import PlayprobeError

_IMPORTS_PYGAME = re.compile(r"^\s*(import [\w, ]*|from )\bpygame\b", re.MULTILINE)
# A main guard, a loop, or a call, at the left margin.
_RUNS = re.compile(r"^(if __name__|while |main\(|[\w.()]+\.(run|main|loop)\w*\()", re.MULTILINE)
# The folder may be anything, such as a home, so only its top is looked through.
_DEPTH, _MOST_FILES = 3, 500
_USUAL_NAMES = ("main.py", "__main__.py")
_NO_GAME = re.compile(r"setup\.py|conftest\.py|test_.*")


def main_script(folder: Path) -> str:
    scripts = [
        file.name
        for file in sorted(folder.glob("*.py"))
        if not _NO_GAME.fullmatch(file.name) and _RUNS.search(text_of(file))
    ]
    usual = [name for name in _USUAL_NAMES if (folder / name).is_file()]
    if usual or len(scripts) == 1:
        return (usual or scripts)[0]
    doubt = f"any of {', '.join(scripts)} might" if scripts else "no file at its top seems to"
    raise PlayprobeError(
        f"this is a pygame project, but {doubt} start the game. Run `playprobe init` there, and "
        "set `script` in the adapter"
    )


class Pygame(Engine):
    name = "pygame"
    kind = "pygame"
    sign = "a script at its top, and code that imports pygame"
    adapter = "playprobe_adapter.py"
    source_suffixes = (".py",)

    def holds_project(self, folder: Path) -> bool:
        scripts = (file for file in folder.glob("*.py") if not _NO_GAME.fullmatch(file.name))
        if next(scripts, None) is None:
            return False
        files = (file for depth in range(_DEPTH) for file in folder.glob("*/" * depth + "*.py"))
        readable = (file for file in islice(files, _MOST_FILES) if os.access(file, os.R_OK))
        return any(file.is_file() and _IMPORTS_PYGAME.search(text_of(file)) for file in readable)

    def stand_in(self, folder: Path) -> str:
        head = "import playprobe\nclass Game(playprobe.PygameGame):"
        return f"{head} script = {main_script(folder)!r}\n"

    def starter(self, folder: Path) -> str:
        try:
            script = main_script(folder)
        except PlayprobeError:
            script = _USUAL_NAMES[0]
        actions = as_entries(found_actions(folder), "        {name}: [{inputs}],")
        text = Path(__file__).with_name("starter.txt").read_text()
        return text.replace('"$SCRIPT"', repr(script)).replace("$ACTIONS", actions)
