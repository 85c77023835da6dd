"""Tells a game's maker what an update really changed. See docs/reference/commands.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from playprobe.environments.registration import register_environments as _register_environments

if TYPE_CHECKING:  # `as` marks a name as exported.
    # isort: off
    from playprobe._core import load_episodes as load_episodes
    from playprobe.agents.demonstrations import (
        Demonstrations as Demonstrations,
        load_demonstrations as load_demonstrations,
    )
    from playprobe.agents.policy import Turn as Turn
    from playprobe.commands.accept.job import accept as accept
    from playprobe.commands.balance.job import balance as balance
    from playprobe.commands.bench.job import Bench as Bench, bench as bench
    from playprobe.commands.bench.protocol import run_protocol as run_protocol
    from playprobe.commands.check.job import check as check
    from playprobe.commands.compare.job import (
        Comparison as Comparison,
        compare_agents as compare_agents,
    )
    from playprobe.commands.demo.job import demo as demo
    from playprobe.commands.doctor.job import Diagnosis as Diagnosis, doctor as doctor
    from playprobe.commands.explore.job import explore as explore
    from playprobe.commands.export.job import export as export
    from playprobe.commands.init.job import init as init
    from playprobe.commands.kg.job import Knowledge as Knowledge, kg as kg
    from playprobe.commands.notes.job import DraftNotes as DraftNotes, draft_notes as draft_notes
    from playprobe.commands.play.job import Played as Played, play as play
    from playprobe.commands.playtest.job import playtest as playtest
    from playprobe.commands.playtest.result import Playtest as Playtest
    from playprobe.commands.profile.job import Profile as Profile, profile as profile
    from playprobe.commands.reach.job import Reached as Reached, reach as reach
    from playprobe.commands.repair.job import repair as repair
    from playprobe.commands.replay.job import Replay as Replay, replay as replay
    from playprobe.commands.train.job import Training as Training, train as train
    from playprobe.engines.pygame import PygameGame as PygameGame
    from playprobe.errors import (
        Interrupted as Interrupted,
        PlayprobeError as PlayprobeError,
        Unfinished as Unfinished,
    )
    from playprobe.formats.report import Finding as Finding, Report as Report
    from playprobe.jobs.written_files import Edits as Edits
    from playprobe.policies.loading import load_policy as load_policy

_MODULES = {
    "_core": ("load_episodes",),
    "agents.demonstrations": ("Demonstrations", "load_demonstrations"),
    "agents.policy": ("Turn",),
    "commands.accept.job": ("accept",),
    "commands.balance.job": ("balance",),
    "commands.bench.job": ("Bench", "bench"),
    "commands.bench.protocol": ("run_protocol",),
    "commands.check.job": ("check",),
    "commands.compare.job": ("Comparison", "compare_agents"),
    "commands.demo.job": ("demo",),
    "commands.doctor.job": ("Diagnosis", "doctor"),
    "commands.explore.job": ("explore",),
    "commands.export.job": ("export",),
    "commands.init.job": ("init",),
    "commands.kg.job": ("Knowledge", "kg"),
    "commands.notes.job": ("DraftNotes", "draft_notes"),
    "commands.play.job": ("Played", "play"),
    "commands.playtest.job": ("playtest",),
    "commands.playtest.result": ("Playtest",),
    "commands.profile.job": ("Profile", "profile"),
    "commands.reach.job": ("Reached", "reach"),
    "commands.repair.job": ("repair",),
    "commands.replay.job": ("Replay", "replay"),
    "commands.train.job": ("Training", "train"),
    "engines.pygame": ("PygameGame",),
    "errors": ("Interrupted", "PlayprobeError", "Unfinished"),
    "formats.report": ("Finding", "Report"),
    "jobs.written_files": ("Edits",),
    "policies.loading": ("load_policy",),
}
__all__ = sorted(name for names in _MODULES.values() for name in names)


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
