"""Opens the stage that suits a game."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from playprobe.engines.ink.outline import Outline
from playprobe.engines.ink.plans import plays_ink, read_outline
from playprobe.errors import PlayprobeError
from playprobe.llm.client import Client
from playprobe.options.groups import RunOptions
from playprobe.playtesting.program_stage import ProgramStage
from playprobe.playtesting.stage import Stage
from playprobe.playtesting.worker_stage import WorkerStage
from playprobe.stories.engine import Engine
from playprobe.stories.loading import load_story
from playprobe.stories.story import Story
from playprobe.versions.workspace.subject import Subject

# A turn may wait for a model, and that may be on a CPU.
PATIENCE = {"step_timeout": 60.0, "llm_timeout": 180.0}
RECORDING = "recording"  # The name of its folder.


class StoryStage(Engine):
    """It needs no worker, since a story holds no code."""

    free_text = True

    def __init__(self, story: Story, client: Client, player: str, narrations: list[str]) -> None:
        super().__init__(story, client, player, narrations)
        self.actions: list[str] = []

    def close(self) -> None:
        pass


def story_of(subject: Subject) -> Story | None:
    if not subject.story:
        return None
    try:
        return load_story(subject.story)
    except PlayprobeError as error:  # It was read from a private copy.
        shown = subject.version if subject.origin else f"{subject.version}:"
        raise PlayprobeError(str(error).replace(str(subject.files), shown)) from None


def outline_of(subject: Subject) -> Outline | None:
    return read_outline(subject.plan) if plays_ink(subject.plan) else None


@contextmanager
def open_stage(subject: Subject, settings: RunOptions) -> Iterator[Stage]:
    plain = subject.command and not plays_ink(subject.plan) and _is_plain(subject, settings)
    stage = ProgramStage(subject, settings) if plain else WorkerStage(subject, settings)
    with closing(stage):
        yield stage


def _is_plain(subject: Subject, settings: RunOptions) -> bool:
    """Whether a program starts as a text game would, and not with the protocol's greeting."""
    with closing(ProgramStage(subject, settings)) as stage:
        stage.start(settings.seed)
        return not stage.speaks_protocol
