"""`init`: writes a starter adapter and settings for a game."""

import os
from pathlib import Path

from playprobe.commands.init.workflow import starter_workflow
from playprobe.engines.known import ENGINES
from playprobe.errors import PlayprobeError
from playprobe.files.writing import write_whole
from playprobe.jobs.written_files import Edits
from playprobe.options.limits import STARTERS
from playprobe.options.settings_file import FILE_NAME

_FOLDER = Path(__file__).with_name("starters")
_GAMES = {
    "c": 'game = "libgame.so"\n# Add the game\'s sources, but not the one that holds main().\n'
    'build = "cc {flags} {here}/playprobe_adapter.c -o {game}"\n',
    "python": 'game = "playprobe_adapter.py"\n',
}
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
    """Never replaces a file. The default `kind` is that of the project in `folder`, or python."""
    home = Path(folder)
    if kind and kind not in STARTERS:
        raise PlayprobeError(f"there is no starter for {kind}: choose from {', '.join(STARTERS)}")
    name, starter, game = _starter(kind, home)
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
            home / name,
            starter,
            f"Next: edit {name} and run `playprobe doctor`. Then `playprobe check` "
            "compares your work with the last commit. Have git ignore .playprobe/ and "
            "playprobe-out/.",
        )
    add(home / FILE_NAME, game + _CHECK)  # Not before its adapter is there.
    if workflow:
        add(*starter_workflow(home))
    return edits


def _starter(kind: str | None, home: Path) -> tuple[str, str, str]:
    """The adapter's name and text, and the settings that name the game."""
    engines = [engine for engine in ENGINES if kind in (None, engine.kind)]
    having = [engine for engine in engines if engine.holds_project(home)]
    if chosen := having or (engines if kind else []):
        return chosen[0].adapter, chosen[0].starter(home), 'game = "."\n'
    [adapter] = (_FOLDER / (kind or "python")).glob("playprobe_adapter.*")
    return adapter.name, adapter.read_text(), _GAMES[kind or "python"]
