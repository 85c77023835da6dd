"""Starts LÖVE on a game, with kit/love in place of the game's conf.lua and main.lua."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from playprobe.edits.languages import LUA
from playprobe.engines.love.scripts import named_keys, rewrite_script
from playprobe.engines.projects.controls import actions_of, as_entries
from playprobe.engines.projects.engine import Actions, ProcessEngine, Start
from playprobe.engines.projects.rewriting import rewrite_all, write_settings
from playprobe.engines.projects.sources import files_in, parsed, text_of
from playprobe.installation import kit_files

# SDL's dummy driver has no OpenGL, without which there is no love.graphics.
_VARIABLES = ("SDL_VIDEODRIVER=offscreen", "LIBGL_ALWAYS_SOFTWARE=1", "LP_NUM_THREADS=0")


def _code(folder: Path) -> str:
    return "\n".join(map(text_of, files_in(folder, (".lua",))))


def _actions(keys: Iterable[str], code: str) -> Actions:
    return actions_of({key: key for key in keys}, held=bool(re.search(r"is(Scancode)?Down", code)))


class Love(ProcessEngine):
    name = "LÖVE"
    kind = "love"
    debian = "love libegl1 libgl1-mesa-dri"
    sign = "a main.lua"
    adapter = "playprobe_adapter.lua"
    source_suffixes = (".lua",)
    programs = ("love",)
    installing = "Install the package `love`, or download it from love2d.org"

    def holds_project(self, folder: Path) -> bool:
        return (folder / "main.lua").is_file()

    def starter(self, folder: Path) -> str:
        contents = [file.read_bytes() for file in files_in(folder, (".lua",))]
        keys = (key for content in contents for key in named_keys(parsed(content, LUA), content))
        actions = as_entries(_actions(keys, _code(folder)), "    [{name}] = {{{inputs}}},")
        return Path(__file__).with_name("starter.lua").read_text().replace("$ACTIONS", actions)

    def command(self, start: Start) -> list[str]:
        folder, code = start.folder, _code(start.folder)
        scripts = rewrite_all(start, files_in(folder, (".lua",)), rewrite_script)
        clicks = bool(re.search(r"mouse(pressed|released)|mouse\.isDown", code))
        write_settings(
            start, actions=_actions(scripts.keys, code), clicks=clicks, calls=scripts.calls
        )
        kit = json.dumps(str(kit_files.FOLDER / "love"), ensure_ascii=False)
        for name in ("conf.lua", "main.lua"):
            if (folder / name).is_file():
                (folder / name).rename(folder / f"playprobe_{name}")
            (folder / name).write_text(f'assert(loadfile({kit} .. "/{name}"))({kit})\n')
        return ["env", *_VARIABLES, "ALSOFT_DRIVERS=null", start.program, "."]
