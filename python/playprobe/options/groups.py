"""The options that several commands share. docs/reference/settings.md gives each one's meaning."""

from dataclasses import field, replace
from pathlib import Path
from typing import Annotated, Self

from playprobe.options import limits
from playprobe.options import values as v
from playprobe.options.fields import Options, must_be

DEFAULT_AGENT = "archive"

_Name = Annotated[str, must_be("a name", lambda value: " ".join(v.as_text(value).split()))]
_Address = Annotated[v.Text, must_be("a Dask scheduler's address, such as tcp://host:8786")]


class VersionOptions(Options):
    game: v.Game | None = None
    old: v.Version | None = None
    new: v.Version | None = None
    at: v.Version | None = None
    build: Annotated[v.Text, must_be("a shell command")] | None = None
    engine: Annotated[v.Text, must_be("a program's name or path")] | None = None
    trace: Annotated[limits.Trace, must_be(" or ".join(limits.TRACES))] | None = None


class FolderOptions(Options):
    out: v.OnePath = Path("playprobe-out")
    state: v.OnePath = Path(".playprobe")
    model: v.OnePath | None = None
    resume: v.OnePath | None = None


class BudgetOptions(Options):
    """How much is played, and on what."""

    budget: v.Seconds | None = 60.0  # None exactly when `steps` is set.
    steps: Annotated[int, *v.whole(1, 10**15)] | None = None
    seed: Annotated[int, *v.whole(0, limits.MAX_SEED)] = 0
    max_episode_steps: Annotated[int, *v.whole(1, limits.MAX_EPISODE_STEPS)] = 2000
    jobs: Annotated[int, *v.whole(1, limits.MAX_JOBS)] = field(default_factory=limits.usable_cores)
    device: Annotated[v.Text, must_be("auto, cpu or cuda")] = "auto"
    cluster: _Address | None = None

    def __post_init__(self) -> None:
        if self.steps is not None:
            object.__setattr__(self, "budget", None)


class WorkerOptions(Options):
    """What the process that runs a game is allowed, and told."""

    step_timeout: v.Seconds = 5.0
    memory_limit: Annotated[int, *v.whole(*limits.MEGABYTES, " of megabytes")] = 2048
    player_name: _Name = "Alex"


class LlmOptions(Options):
    llm: Annotated[v.Text, must_be("a URL, local or replay")] | None = None
    llm_model: Annotated[v.Text, must_be("a model's name")] | None = None
    llm_timeout: v.Seconds = 60.0
    recording: v.OnePath | None = None
    narration: Annotated[limits.Narration, must_be(" or ".join(limits.NARRATIONS))] | None = None


class AgentOptions(FolderOptions):
    agent: Annotated[v.Agent, must_be("an agent, such as archive, or a policy")] = DEFAULT_AGENT
    agent_options: v.AgentTable = field(default_factory=dict)
    curiosity: v.AgentValue | None = None
    observe: v.AgentValue | None = None
    network: v.Network | None = None


class GraphOptions(FolderOptions):
    graph: v.Switch = True
    extractor: v.Paths = ()


class ReportOptions(FolderOptions):
    accepted: v.OnePath | None = None
    html: v.Switch = True
    fail_on: v.Failures = frozenset(limits.FAILURES)


class RunOptions(VersionOptions, BudgetOptions, WorkerOptions, LlmOptions, FolderOptions):
    """What it takes to open any game and run it in workers."""

    mask: v.Masks = ()
    renames: v.Renames = field(default_factory=dict)


class AgentRunOptions(RunOptions, AgentOptions):
    def without_objects(self) -> Self:
        """For another machine, which is sent the game and the agent as files."""
        return replace(self, game=None, agent=DEFAULT_AGENT, network=None)


class SearchOptions(AgentRunOptions, GraphOptions, ReportOptions):
    """Of a command that makes a graph and a report of an agent's play."""

    start_from: v.Paths = ()
