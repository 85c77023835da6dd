"""What the parent tells a worker about the game it is to load."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from playprobe.versions.workspace.setup import Setup


class Plan(NamedTuple):
    """A relative path in a plan is relative to the worker's private copy of the version."""

    kind: Literal["builtin", "file", "gym", "pickle", "library", "exec", "story"]
    target: str  # A built-in's name, the GAME file, a Gymnasium id, a pickle or a folder.
    version: str
    pristine: str = ""  # The files of the version, which no worker changes.
    sources: str = ""  # The same before their build.
    built_in: str = ""  # Where `pristine` lay, if that was on another machine.
    cwd: str = "."
    first: tuple[str, ...] = ()  # The version's import or library folders, before the system's.
    dependencies: tuple[str, ...] = ()  # Between those two.
    last: tuple[str, ...] = ()  # After both.
    named: bool = False  # The user named this version, so the game has to come from it.
    originals: tuple[str, ...] = ()  # The user's folders that the run's versions stand for.
    original: str = ""  # The one that this version stands for.
    repository: str = ""  # Of a `git:` version,
    commit: str = ""  # and its commit.
    partial: bool = False  # Only some entries of that were copied.
    ignored: tuple[str, ...] = ()  # Those left out because git ignores them.
    installed: dict[str, str] = {}  # For each `node_modules` of the version, the user's folder.
    kept: tuple[str, ...] = ()  # The folders of playprobe's own results, which workers write to.
    adapter_folder: str = ""  # Its modules belong to an outside adapter, not to any version.
    packages: tuple[str, ...] = ()  # Installed packages that count as the game's own code.
    code_files: tuple[str, ...] = ()  # So do these: the cells or script of a pickled class.
    linked: tuple[str, ...] = ()  # The version's other libraries that `target` needs.
    reads_clock: bool = False  # It calls time().
    command: tuple[str, ...] = ()  # Of an `exec:` game.
    names_version: bool = False  # Some word of it is a file of the version.
    engine: str = ""  # Of a project. Its `command` is then the program, and `target` an adapter.
    reflects: bool = False  # Its facts are found by reflection.
    variables: dict[str, str] = {}  # For the worker's environment.
    setup: Setup = Setup()
    # For scoring a built-in game: the file to count into, and the words to swap.
    tally: str = ""
    swaps: dict[str, str] = {}

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self._asdict()))

    @staticmethod
    def read(path: Path) -> "Plan":
        fields = json.loads(path.read_text())
        return Plan(**fields | {"setup": Setup(*fields["setup"])})


def value_of(word: str) -> str:
    """A word of a command, less any `--option=`."""
    return word.partition("=")[2] if word.startswith("-") else word


class Workspace:
    """The layout of one worker's private folder."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.plan = root / "plan.json"
        self.script = root / "script.json"  # For a debugger's run, or a walkthrough.
        self.steps = root / "steps.jsonl"  # What a walkthrough showed.
        self.log = root / "worker.log"
        self.copy = root / "game"
        self.home = root / "home"
        self.stash = root / "stash"  # What the game wrote while it was being imported.
        self.users = root / "passwd"  # With the private home.
        self.excuse = root / "unwatched-"  # And then a thread's id.
