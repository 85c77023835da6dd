"""Starts Chromium on a game's page, through `playprobe.engines.browser.driver`."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from playprobe.engines.browser.scripts import is_minified, rewrite_script
from playprobe.engines.projects.controls import actions_of, as_entries
from playprobe.engines.projects.engine import Actions, ProcessEngine, Start
from playprobe.engines.projects.rewriting import rewrite_all, write_settings
from playprobe.engines.projects.sources import files_in, text_of

_SUFFIXES = (".js", ".mjs", ".html")


def _actions(keys: Iterable[str], folder: Path) -> Actions:
    own = (file for file in files_in(folder, _SUFFIXES) if not is_minified(file, file.read_bytes()))
    held = any(re.search("keyup|isDown", text_of(file)) for file in own)
    return actions_of({key: key for key in keys}, held=held)


class Browser(ProcessEngine):
    name = "a browser"
    kind = "browser"
    sign = "an index.html"
    adapter = "playprobe_adapter.js"
    source_suffixes = _SUFFIXES
    programs = ("chromium-headless-shell", "chrome-headless-shell", "chromium", "google-chrome")
    installing = "Install the package `chromium-headless-shell` or `chromium`"

    def holds_project(self, folder: Path) -> bool:
        return (folder / "index.html").is_file()

    def starter(self, folder: Path) -> str:
        files = files_in(folder, _SUFFIXES)
        keys = (key for file in files for key in rewrite_script(file, file.read_bytes()).keys)
        actions = as_entries(_actions(keys, folder), "    {name}: [{inputs}],")
        return Path(__file__).with_name("starter.js").read_text().replace("$ACTIONS", actions)

    def command(self, start: Start) -> list[str]:
        scripts = rewrite_all(start, files_in(start.folder, _SUFFIXES), rewrite_script)
        write_settings(start, actions=_actions(scripts.keys, start.folder), calls=scripts.calls)
        return [sys.executable, "-P", "-m", "playprobe.engines.browser.driver", start.program]
