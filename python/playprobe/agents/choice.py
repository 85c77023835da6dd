"""Turns `--agent`, `--model` and the agent's settings into what a job is told."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from playprobe import _core
from playprobe.agents.learning import LEARNERS, load_learning
from playprobe.errors import PlayprobeError
from playprobe.settings import Settings
from playprobe.state import game_name
from playprobe.subjects.pickling import Pickled

POLICY = "policy"  # The name under which a worker registers the user's own.
MODEL_FILE = "model.ppo"

# A worker's memory limit is meant for the game, so what its agent may take comes on top.
_AGENT_MEGABYTES = 2048


@dataclass(frozen=True)
class AgentChoice:
    name: str
    settings: Mapping[str, str]
    file: Path | None = None  # A model or a policy.
    label: str = ""  # For people, and for the stored episodes.

    def setup(self, game: str) -> _core.AgentSetup:
        return _core.AgentSetup(dict(self.settings), str(self.file or ""), game_name(game))

    def apply(self, options: _core.JobOptions, game: str) -> None:
        """Refuses, before any worker starts, a setting or a model that does not fit."""
        options.agent = self.name
        options.setup = self.setup(game)
        if self.name == POLICY or self.name in LEARNERS:
            options.limits.memory_mb += _AGENT_MEGABYTES
        if self.name in LEARNERS:
            load_learning()
        if self.name != POLICY:
            _core.check_agent(self.name, options.setup)


def agent_names() -> list[str]:
    return sorted({*_core.agent_names(), *LEARNERS})


def model_file(model: Path) -> Path:
    """A model is named by its run's folder, or by the file in that."""
    file = model / MODEL_FILE if model.is_dir() else model
    if not file.is_file():
        raise PlayprobeError(f"there is no model at {file}: give a folder that `train` printed")
    return file.absolute()


@contextmanager
def choose_agent(settings: Settings) -> Iterator[AgentChoice]:
    """A policy that is an object lies in a file for as long as the context lasts."""
    own = dict(settings.agent_options)
    own |= {name: value for name in ("curiosity", "observe") if (value := getattr(settings, name))}
    with tempfile.TemporaryDirectory(prefix="playprobe-") as scratch:
        if callable(settings.agent):
            choice = _send(settings.agent, own, Path(scratch))
        else:
            choice = _parse(settings.agent, own)
        if settings.model and choice.name not in LEARNERS:
            raise PlayprobeError(f"{choice.label} plays by no model: add --agent ppo")
        yield replace(choice, file=model_file(settings.model)) if settings.model else choice


def _send(policy: Callable[..., object], settings: dict[str, str], scratch: Path) -> AgentChoice:
    pickled, file = Pickled(policy), scratch / "policy.pickle"
    pickled.write(file)
    file.with_suffix(".path").write_text("\n".join(pickled.import_path))
    return AgentChoice(POLICY, settings, file, pickled.name)


def _parse(text: str, settings: dict[str, str]) -> AgentChoice:
    """`text` is NAME or FILE.py, then any number of :SETTING=VALUE."""
    name, pairs = text.strip(), {}
    while "=" in (last := name.rpartition(":")[2]) and last != name:
        key, _, value = last.partition("=")
        pairs[key.strip().replace("-", "_")] = value.strip()
        name = name.rpartition(":")[0]
    settings = settings | pairs
    if name.endswith(".py"):
        file = Path(name).expanduser().absolute()
        if not file.is_file():
            raise PlayprobeError(f"there is no policy file {name}: check the path")
        return AgentChoice(POLICY, settings, file, file.name)
    if name.isdigit() or name in ("count", "rnd", "icm", "code"):
        raise PlayprobeError(
            f"there is no agent {name!r}. Commas part agents, so within a setting write +, as in "
            "ppo:hidden=64+64:curiosity=rnd+code"
        )
    if name not in agent_names():
        near = get_close_matches(name.lower(), agent_names(), n=1)
        raise PlayprobeError(
            f"there is no agent {name!r}{f' (did you mean {near[0]}?)' if near else ''}; choose "
            f"one of: {', '.join(agent_names())}, or a .py file that defines `policy`"
        )
    return AgentChoice(name, settings, label=text.strip())
