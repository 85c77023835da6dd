"""The loop of a playtest: choose an input, play it, and write the turn down."""

from collections.abc import Callable
from dataclasses import asdict

from playprobe.commands.playtest.edge_cases import EdgeCases
from playprobe.errors import PlayprobeError
from playprobe.formats.scene import CallCounts, Error, Scene
from playprobe.llm.call_log import CallLog, counts_of
from playprobe.llm.client import Client
from playprobe.llm.errors import LlmError, NotRecorded
from playprobe.options.commands.playtest import PlaytestOptions
from playprobe.options.limits import MAX_SEED
from playprobe.playtesting.llm_player import LlmPlayer
from playprobe.playtesting.seeded_player import SeededPlayer
from playprobe.playtesting.stage import Stage, allows
from playprobe.playtesting.transcript import PlayedTurn, Transcript, is_idle

EMPTY = Error("empty", "The turn has no narration")


class TurnLoop:
    def __init__(
        self,
        stage: Stage,
        settings: PlaytestOptions,
        transcript: Transcript,
        log: CallLog,
        player_client: Client | None,
        show: Callable[[PlayedTurn], None],
    ) -> None:
        self.player_calls: list[CallCounts] = []
        self._stage, self._settings, self._transcript = stage, settings, transcript
        self._log, self._client, self._show = log, player_client, show
        self._edge_cases = EdgeCases(settings)
        seed, steer = settings.seed, settings.steer
        self._seeded = SeededPlayer(stage, seed, steer=steer)
        self._asking = (
            LlmPlayer(stage, player_client, settings.player_name, seed, steer=steer)
            if player_client
            else None
        )

    def play(self) -> str:
        """Returns why it stopped. After a crash or a hang, a new game has the next seed."""
        settings, seed = self._settings, self._settings.seed
        while True:
            before = self._transcript.played
            scene = self._episode(seed)
            if scene.errors and (settings.stop_on_error or self._transcript.played == before):
                return "error"
            if scene.done and (not settings.restart or self._transcript.played == before):
                return "ending"
            if self._transcript.played == settings.turns:
                return "turns"
            seed = (seed + 1) % (MAX_SEED + 1)

    def _episode(self, seed: int) -> Scene:
        settings = self._settings
        scene = self._note(seed, None, "opening", self._stage.start(seed))
        given = [text.replace("{seed}", str(seed)) for text in settings.first_input]
        said = None
        while self._transcript.played < settings.turns and not (
            scene.done or scene.fatal or (scene.errors and settings.stop_on_error)
        ):
            if scene.legal == []:
                scene.done = True
                break
            errors: list[Error] = []
            said, source = (given.pop(0), "given") if given else self._choose(scene, said, errors)
            if not allows(self._stage, scene, said):
                raise PlayprobeError(f"the game does not allow {said!r}: correct --first-input")
            scene = self._note(seed, said, source, self._stage.say(said), errors)
        return scene

    def _choose(self, scene: Scene, last: str | None, errors: list[Error]) -> tuple[str, str]:
        if (edge := self._edge_cases.draw(last)) and allows(self._stage, scene, edge[0]):
            return edge
        if self._asking and self._client:
            with self._client.watching() as calls:
                try:
                    return self._asking.choose(), "llm"
                except LlmError as error:
                    if self._client.stopped or isinstance(error, NotRecorded):
                        raise
                    errors.append(Error(error.kind, f"player: {error}"))
                finally:
                    self.player_calls += map(counts_of, calls)
        return self._seeded.choose(), "seeded"

    def _note(
        self,
        seed: int,
        said: str | None,
        source: str,
        scene: Scene,
        earlier: list[Error] | None = None,
    ) -> Scene:
        scene.errors = [*(earlier or ()), *errors_of(said, scene)]
        for call in scene.calls:
            if call.details is not None:
                fields = asdict(call)
                self._log.note(fields.pop("details") | fields)
        self._seeded.see(said, scene)
        if self._asking:
            self._asking.see(said, scene)
        self._show(self._transcript.add(seed, said, source, scene))
        return scene


def errors_of(said: str | None, scene: Scene) -> list[Error]:
    silent = not (scene.narration.strip() or scene.errors or is_idle(said, scene))
    return [EMPTY] if silent else scene.errors
