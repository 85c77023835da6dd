"""Starts Godot 4 and Godot 3 on a project, each with its own folder of the kit."""

from functools import partial
from pathlib import Path

from playprobe.engines.godot import importing
from playprobe.engines.godot.scripts import STATICS, rewrite_script
from playprobe.engines.godot.settings import (
    PROJECT_FILE,
    found_actions,
    game_code,
    setting,
    takes_clicks,
)
from playprobe.engines.projects.controls import as_entries
from playprobe.engines.projects.engine import ProcessEngine, Start
from playprobe.engines.projects.rewriting import rewrite_all, write_settings
from playprobe.engines.projects.sources import files_in
from playprobe.installation import kit_files

_FORMAT_OF_4 = 5
_DEFAULT_RATE = 60


def _format_of(folder: Path) -> int:
    return (
        setting(folder, "config_version", _FORMAT_OF_4) if (folder / PROJECT_FILE).is_file() else 0
    )


def _starter(folder: Path, base: str) -> str:
    actions = as_entries(found_actions(folder, game_code(folder)), "\t{name}: [{inputs}],")
    text = Path(__file__).with_name("starter.gd").read_text()
    return text.replace("$BASE", base).replace("$ACTIONS", actions)


class Godot4(ProcessEngine):
    name = "Godot 4"
    kind = "godot"
    sign = f"a {PROJECT_FILE}"
    adapter = "playprobe_adapter.gd"
    source_suffixes = (".gd", ".tscn")
    caches = (importing.CACHE,)
    programs = ("godot4", "godot")
    installing = "Download the editor from godotengine.org and put it there"

    def holds_project(self, folder: Path) -> bool:
        return _format_of(folder) >= _FORMAT_OF_4

    def starter(self, folder: Path) -> str:
        return _starter(folder, "RefCounted")

    def warm_up(self, start: Start) -> None:
        importing.imported(start)

    def command(self, start: Start) -> list[str]:
        folder, code = start.folder, game_code(start.folder)
        importing.add_imported(start)
        files = [
            file
            for file in files_in(folder, (".gd", ".tscn"))
            if file.suffix == ".gd" or b"\nscript/source = " in file.read_bytes()
        ]
        rewrite = partial(rewrite_script, reseeds="func randomize(" not in code)
        scripts = rewrite_all(start, files, rewrite)
        statics = (f for f in files if f.suffix == ".gd" and STATICS.encode() in f.read_bytes())
        write_settings(
            start,
            actions=found_actions(folder, code),
            clicks=takes_clicks(code),
            calls=scripts.calls,
            statics=[f"res://{file.relative_to(folder).as_posix()}" for file in statics],
        )
        rate = setting(folder, "common/physics_ticks_per_second", _DEFAULT_RATE)
        driver = f"res://{importing.KIT}/playprobe.gd"
        return [start.program, "--headless", "--fixed-fps", str(rate), "-s", driver]


class Godot3(ProcessEngine):
    name = "Godot 3"
    kind = "godot"
    debian = "godot3-server"
    sign = f"a {PROJECT_FILE} of that release"
    adapter = "playprobe_adapter.gd"
    source_suffixes = (".gd", ".tscn")
    programs = ("godot3-server", "godot3-headless")
    installing = "Install Debian's godot3-server, or the headless build from godotengine.org"

    def holds_project(self, folder: Path) -> bool:
        return 0 < _format_of(folder) < _FORMAT_OF_4

    def starter(self, folder: Path) -> str:
        return _starter(folder, "Reference")

    def command(self, start: Start) -> list[str]:
        write_settings(start, actions=found_actions(start.folder, game_code(start.folder)))
        rate = setting(start.folder, "common/physics_fps", _DEFAULT_RATE)
        driver = kit_files.FOLDER / "godot" / "playprobe.gd"
        return [start.program, "--fixed-fps", str(rate), "-s", str(driver)]
