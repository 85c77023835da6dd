"""`init`: writes a starter adapter and settings for a game."""

import os
from pathlib import Path

from playprobe.commands.init.workflow import starter_workflow
from playprobe.errors import PlayprobeError
from playprobe.files.writing import write_whole
from playprobe.jobs.written_files import Edits
from playprobe.options.limits import STARTERS
from playprobe.options.settings_file import FILE_NAME

_FOLDER = Path(__file__).with_name("starters")
_GAMES = {
    "c": 'game = "libgame.so"\n# Add the game\'s sources, but not the one that holds main().\n'
    'build = "cc {flags} {here}/playprobe_adapter.c -o {game}"\n',
    "godot": 'game = "exec:godot3-server --fixed-fps 60 -s {kit}/godot/playprobe.gd '
    '--adapter={here}/playprobe_adapter.gd"\n',
}
_PYTHON = 'game = "playprobe_adapter.py"\n'
_CHECK = """
[check]
old = "git:HEAD"
new = "."
# notes = "CHANGELOG.md"           # Without it, the commit messages are the notes.
# scenarios = "tests/scenarios"    # Stored ones, which are run too.
"""


def init(
    kind: str | None = None, folder: str | os.PathLike[str] = ".", *, workflow: bool = False
) -> Edits:
    """Never replaces a file. The default `kind` is godot in a Godot project, and else python."""
    home = Path(folder)
    kind = kind or ("godot" if (home / "project.godot").is_file() else "python")
    if kind not in STARTERS:
        raise PlayprobeError(f"there is no starter for {kind}: choose from {', '.join(STARTERS)}")
    [adapter] = (_FOLDER / kind).glob("playprobe_adapter.*")
    edits = Edits([], [])

    def add(path: Path, text: str, *advice: str) -> None:
        if os.path.lexists(path):
            edits.messages.append(f"{path} is there already, and was kept.")
        else:
            write_whole(path, text)
            edits.files.append(path)
            edits.messages.extend(advice)

    if not (home / FILE_NAME).exists():  # Otherwise the game has an adapter, whatever its name.
        add(
            home / adapter.name,
            adapter.read_text(),
            f"Next: edit {adapter.name} and run `playprobe doctor`. Then `playprobe check` "
            "compares your work with the last commit. Have git ignore .playprobe/ and "
            "playprobe-out/.",
        )
    add(home / FILE_NAME, _GAMES.get(kind, _PYTHON) + _CHECK)  # Not before its adapter is there.
    if workflow:
        add(*starter_workflow(home))
    return edits
