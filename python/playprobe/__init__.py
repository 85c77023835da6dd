"""Tells a game's maker what an update really changed. See docs/commands.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from playprobe.registration import register_environments as _register_environments

if TYPE_CHECKING:
    from playprobe._core import load_episodes
    from playprobe.agents.policy import Turn
    from playprobe.errors import Interrupted, PlayprobeError, Unfinished
    from playprobe.jobs.bench import Bench, bench
    from playprobe.jobs.compare import Comparison, compare_agents
    from playprobe.jobs.demo import demo
    from playprobe.jobs.doctor import Diagnosis, doctor
    from playprobe.jobs.drafts import DraftNotes, draft_notes
    from playprobe.jobs.init import init
    from playprobe.jobs.kg import Knowledge, kg
    from playprobe.jobs.play import Played, play
    from playprobe.jobs.playtest import Playtest, playtest
    from playprobe.jobs.profile import Profile, profile
    from playprobe.jobs.protocol import run_protocol
    from playprobe.jobs.reach import Reached, reach
    from playprobe.jobs.replay import Replay, replay
    from playprobe.jobs.search import check, explore
    from playprobe.jobs.train import Training, train
    from playprobe.jobs.upkeep import Edits, accept, repair
    from playprobe.main_loop import PygameGame
    from playprobe.report import Finding, Report
    from playprobe.training.dataset import Demonstrations, load_demonstrations

__all__ = [
    "Bench",
    "Comparison",
    "Demonstrations",
    "Diagnosis",
    "DraftNotes",
    "Edits",
    "Finding",
    "Interrupted",
    "Knowledge",
    "Played",
    "PlayprobeError",
    "Playtest",
    "Profile",
    "PygameGame",
    "Reached",
    "Replay",
    "Report",
    "Training",
    "Turn",
    "Unfinished",
    "accept",
    "bench",
    "check",
    "compare_agents",
    "demo",
    "doctor",
    "draft_notes",
    "explore",
    "init",
    "kg",
    "load_demonstrations",
    "load_episodes",
    "play",
    "playtest",
    "profile",
    "reach",
    "repair",
    "replay",
    "run_protocol",
    "train",
]

_MODULES = {
    "_core": ("load_episodes",),
    "agents.policy": ("Turn",),
    "errors": ("Interrupted", "PlayprobeError", "Unfinished"),
    "jobs.bench": ("Bench", "bench"),
    "jobs.compare": ("Comparison", "compare_agents"),
    "jobs.demo": ("demo",),
    "jobs.doctor": ("Diagnosis", "doctor"),
    "jobs.drafts": ("DraftNotes", "draft_notes"),
    "jobs.init": ("init",),
    "jobs.upkeep": ("Edits", "accept", "repair"),
    "jobs.kg": ("Knowledge", "kg"),
    "jobs.play": ("Played", "play"),
    "jobs.playtest": ("Playtest", "playtest"),
    "jobs.profile": ("Profile", "profile"),
    "jobs.protocol": ("run_protocol",),
    "jobs.reach": ("Reached", "reach"),
    "jobs.replay": ("Replay", "replay"),
    "jobs.search": ("check", "explore"),
    "jobs.train": ("Training", "train"),
    "main_loop": ("PygameGame",),
    "report": ("Finding", "Report"),
    "training.dataset": ("Demonstrations", "load_demonstrations"),
}


def _load(name: str) -> object:
    # A worker imports this package before it sets the game's path, so nothing is imported early.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if not TYPE_CHECKING:  # A type checker would take any name for one of this module's.
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__


_register_environments()
