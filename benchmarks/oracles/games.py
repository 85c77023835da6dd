"""The third-party games, and copies of them with one piece of text replaced."""

from dataclasses import dataclass, field
from pathlib import Path

from mutants import EXAMPLES, copy

from playprobe.versions.resolving.pip import install

ADAPTERS = Path(__file__).with_name("adapters")
POKER = Path(__file__).parents[1] / "updates" / "poker_adapter.py"


@dataclass(frozen=True)
class Game:
    adapter: Path
    release: str
    budget: float = 10  # Seconds for `check`.
    # Kinds of fault that the release really has. A finding of such a kind is no false alarm.
    own_faults: dict[str, str] = field(default_factory=dict)


GAMES = {
    "crafter": Game(
        EXAMPLES / "crafter_game.py",
        "crafter==1.8.3",
        budget=20,
        own_faults={"softlock": "Trees and ores do not grow back, and can all be wasted."},
    ),
    "seaquest": Game(
        EXAMPLES / "minatar_seaquest.py",
        "minatar==1.0.15",
        own_faults={"invariant": "Surfacing with six divers leaves -1 of them."},
    ),
    "poker": Game(POKER, "pokerkit==0.7.4"),
    "drugwars": Game(ADAPTERS / "drug_wars.py", "drugwars==1.2.1.post3"),
    "minehcraft": Game(ADAPTERS / "mine_hcraft.py", "hcraft==2.0.1"),
    "doorkey": Game(ADAPTERS / "door_key.py", "minigrid==3.3.0"),
    "keycorridor": Game(ADAPTERS / "key_corridor.py", "minigrid==3.3.0"),
    "taxi": Game(ADAPTERS / "taxi.py", "gymnasium==1.3.0"),
}


@dataclass(frozen=True)
class Patch:
    file: str
    old: str  # It occurs once in the file.
    new: str


def write_version(game: str, patch: Patch | None, folder: Path) -> Path:
    copy(install(GAMES[game].release, print).package, folder)
    if patch:
        text = (folder / patch.file).read_text()
        if (count := text.count(patch.old)) != 1:
            raise ValueError(f"{patch.old!r} occurs {count} times in {patch.file}")
        (folder / patch.file).write_text(text.replace(patch.old, patch.new))
    return folder


def dependencies(game: str) -> Path:
    return install(GAMES[game].release, print).dependencies
