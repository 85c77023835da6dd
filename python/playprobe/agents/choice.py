"""Turns `--agent`, `--model` and the agent's settings into what a job is told."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playprobe import _core
from playprobe.agents.learning import LEARNERS, agent_names, load_learning
from playprobe.agents.models import latest_model, learner_of, model_file
from playprobe.agents.network_file import read_network
from playprobe.engines.python.pickling import Pickled
from playprobe.errors import PlayprobeError, did_you_mean
from playprobe.formats.state import GameState, game_name
from playprobe.options.groups import DEFAULT_AGENT, AgentOptions

POLICY = "policy"  # The name under which a worker registers the user's own.

# A worker's memory limit is meant for the game, so what its agent may take comes on top.
_AGENT_MEGABYTES = 2048


@dataclass(frozen=True)
class AgentChoice:
    name: str
    settings: Mapping[str, str]
    file: Path | None = None  # A model or a policy.
    label: str = ""  # For people, and for the stored episodes.
    goals: Sequence[_core.Function] = ()  # What ca2 plays toward.

    def setup(self, game: str) -> _core.AgentSetup:
        file = str(self.file or "")
        return _core.AgentSetup(dict(self.settings), file, game_name(game), list(self.goals))

    def apply(self, options: _core.JobOptions, game: str) -> None:
        options.agent = self.name
        options.setup = self.setup(game)
        self.admit(options, game)

    def admit(self, options: _core.JobOptions, game: str) -> None:
        """Refuses, before any worker starts, a setting or a model that does not fit."""
        if self.name == POLICY or self.name in LEARNERS:
            options.limits.memory_mb += _AGENT_MEGABYTES
        if self.name in LEARNERS:
            load_learning()
        if self.name != POLICY:
            _core.check_agent(self.name, self.setup(game))


@contextmanager
def choose_agent(
    settings: AgentOptions, game: str | None = None, *, training: bool = False, guided: bool = False
) -> Iterator[AgentChoice]:
    """A policy that is an object lies in a file for as long as the context lasts. With
    `game`, ca2 may play by its latest model. If `guided`, a model is left for
    `aim_models`."""
    own = dict(settings.agent_options)
    own |= {name: value for name in ("curiosity", "observe") if (value := getattr(settings, name))}
    with tempfile.TemporaryDirectory(prefix="playprobe-") as scratch:
        if callable(settings.agent):
            choice = _send(settings.agent, own, Path(scratch))
        else:
            choice = _parse(settings.agent, own)
        if "network" in choice.settings:
            raise PlayprobeError("a network of your own is no setting: give it as --network FILE")
        if settings.network is not None:
            if choice.name != "ppo":
                raise PlayprobeError(f"only ppo takes a network, and {choice.label} does not")
            if getattr(settings, "cluster", None):
                raise PlayprobeError("a network of your own stays on this machine: give no cluster")
            _pickle(read_network(settings.network), sent := Path(scratch, "network.pickle"))
            choice = replace(choice, settings={**choice.settings, "network": str(sent)})
        if settings.model and choice.name in LEARNERS:
            choice = replace(choice, file=model_file(settings.model, choice.name))
        elif settings.model:
            learner = learner_of(settings.model) or "ppo"
            if not guided or choice.name != DEFAULT_AGENT:
                raise PlayprobeError(f"{choice.label} plays by no model: add --agent {learner}")
        elif choice.name == "ca2" and not training:
            if not game or not (file := latest_model(GameState(settings.state, game), "ca2")):
                raise PlayprobeError(
                    "ca2 plays by a model, and none is stored for this game: run "
                    "`playprobe train ca2 GAME` first, or give --model"
                )
            choice = replace(choice, file=file)
        yield choice


def _send(policy: Callable[..., object], settings: dict[str, str], scratch: Path) -> AgentChoice:
    file = scratch / "policy.pickle"
    return AgentChoice(POLICY, settings, file, _pickle(policy, file))


def _pickle(code: Callable[..., object], file: Path) -> str:
    """Returns its name."""
    pickled = Pickled(code)
    pickled.write(file)
    file.with_suffix(".path").write_text("\n".join(pickled.import_path))
    return pickled.name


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
    if name.isdigit() or name in ("count", "rnd", "icm"):
        raise PlayprobeError(
            f"there is no agent {name!r}. Commas part agents, so within a setting write +, as in "
            "ppo:hidden=64+64:curiosity=rnd+count"
        )
    if name not in agent_names():
        raise PlayprobeError(
            f"there is no agent {name!r}{did_you_mean(name.lower(), agent_names())}; choose "
            f"one of: {', '.join(agent_names())}, or a .py file that defines `policy`"
        )
    return AgentChoice(name, settings, label=text.strip())
