"""A story as a game with listed actions, for the jobs that search."""

from contextlib import ExitStack
from pathlib import Path

from playprobe import _core
from playprobe.engines.python import GameCode, python_game
from playprobe.errors import PlayprobeError
from playprobe.formats.scene import Scene
from playprobe.llm.opening import open_llm
from playprobe.stories.engine import Engine
from playprobe.stories.loading import load_story
from playprobe.versions.workspace.plan import Plan, Workspace

_UNTIL_EXIT = ExitStack()


class StoryGame:
    """It shows how far the story has got, and no prose: that differs with any edit to a prompt."""

    free_text = True

    def __init__(self, engine: Engine) -> None:
        self._engine, self._scene = engine, Scene()
        story = engine.story
        self.actions = [
            "I look around.",
            "I wait.",
            *(f"I talk to {each.name}." for each in story.characters.values()),
            *dict.fromkeys(beat for chapter in story.chapters for beat in chapter.beats),
        ]

    def reset(self, seed: int) -> None:
        self._show(self._engine.start(seed))

    def step(self, action: str) -> None:
        self._show(self._engine.say(action))

    def facts(self) -> dict[str, bool | int | float | str]:
        return self._scene.facts

    def tasks(self) -> list[str]:
        return [
            f"beat.{chapter.id}.{number + 1}"
            for chapter in self._engine.story.chapters
            for number in range(len(chapter.beats))
        ]

    def _show(self, scene: Scene) -> None:
        for error in scene.errors:
            if error.kind != "bad_reply":  # It would look like a change to the story.
                raise PlayprobeError(error.message)
        self._scene = scene


def story_source(plan: Plan, workspace: Workspace) -> _core.GameSource:
    setup = plan.setup
    opening = open_llm(
        setup.llm,
        model=setup.llm_model,
        timeout=setup.llm_timeout,
        log=workspace.root / "llm.jsonl",
        cache=Path(setup.recording),
        say=print,
        steady=True,
    )
    client = _UNTIL_EXIT.enter_context(opening)
    engine = Engine(
        load_story(workspace.copy / plan.target), client, setup.player_name, setup.narrations
    )
    return python_game(lambda: StoryGame(engine), GameCode(workspace.copy), traced=False)
