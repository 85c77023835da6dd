"""The loop of a playtest: choose an input, play it, and write the turn down."""

import time
from collections.abc import Callable
from dataclasses import asdict

from playprobe.commands.playtest.edge_cases import EdgeCases
from playprobe.engines.ink.outline import Outline
from playprobe.errors import PlayprobeError
from playprobe.formats.scene import CallCounts, Error, Scene
from playprobe.llm.call_log import CallLog, counts_of
from playprobe.llm.client import Client
from playprobe.llm.errors import LlmError, NotRecorded
from playprobe.options.commands.playtest import PlaytestOptions
from playprobe.playtesting.explorer import Explorer
from playprobe.playtesting.leaks import leaks_in
from playprobe.playtesting.llm_player import LlmPlayer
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
        outline: Outline | None,
    ) -> None:
        self.player_calls: list[CallCounts] = []
        self._stage, self._settings, self._transcript = stage, settings, transcript
        self._log, self._client, self._show = log, player_client, show
        self._is_ink = outline is not None
        self._edge_cases = EdgeCases(settings)
        seed, steer = settings.seed, settings.steer
        self.explorer = Explorer(stage, seed, outline, steer=steer)
        self._end = time.monotonic() + (settings.seconds_of_play or float("inf"))
        self._typed = ""  # In this game, where it looked like a leak.
        self._plays_alone: bool | None = None  # Until the model is first asked.
        self._asking = (
            LlmPlayer(stage, player_client, settings.player_name, seed, steer=steer)
            if player_client
            else None
        )

    def play(self) -> str:
        """Returns why it stopped."""
        settings, seed = self._settings, self._settings.seed
        while True:
            before = self._transcript.played
            scene = self._episode(seed)
            if scene.errors and (settings.stop_on_error or self._transcript.played == before):
                return "error"
            if scene.done and (not self._restarts() or self._transcript.played == before):
                return "ending"
            if spent := self._spent():
                return spent
            seed = self.explorer.next_game(afresh=self._model_leads)

    @property
    def _model_leads(self) -> bool:
        """Otherwise it only proposes inputs to the search."""
        return bool(self._asking and (self._plays_alone is not False or self.explorer.is_prose))

    @property
    def was_watched(self) -> bool:
        """What commands do is not known unless the search looks after each."""
        return not (self._model_leads and self.explorer.commands) or self.explorer.is_prose

    def _restarts(self) -> bool:
        restart = self._settings.restart
        return self.explorer.has_more and not self._asking if restart is None else restart

    def _spent(self) -> str | None:
        if self._transcript.played >= self._settings.most_turns:
            return "turns"
        return "budget" if time.monotonic() > self._end else None

    def _episode(self, seed: int) -> Scene:
        settings, self._typed = self._settings, ""
        scene = self._note(seed, None, "opening", self._stage.start(seed))
        given = settings.first_inputs(seed)
        said = None
        while not self._spent() and not (
            scene.done or scene.fatal or (scene.errors and settings.stop_on_error)
        ):
            if self.explorer.is_stuck and not (given or self._model_leads):
                break
            errors: list[Error] = []
            said, source = (given.pop(0), "given") if given else self._choose(scene, said, errors)
            if not allows(self._stage, scene, said):
                raise PlayprobeError(f"the game does not allow {said!r}: correct --first-input")
            scene = self._note(seed, said, source, self._stage.say(said), errors)
        return scene

    def _choose(self, scene: Scene, last: str | None, errors: list[Error]) -> tuple[str, str]:
        if not self._model_leads and (forced := self.explorer.forced()):
            return forced
        if (edge := self._edge_cases.draw(last)) and allows(self._stage, scene, edge[0]):
            return edge
        if self._asking and self._plays_alone is None:
            # Search begins with a look. A recording that does not is of a model that played alone.
            self._plays_alone = not self.explorer.commands or self._asking.is_recorded()
            if not self._model_leads and (forced := self.explorer.forced()):
                return forced
        if self._asking and self._client:
            with self._client.watching() as calls:
                try:
                    proposed = self._asking.choose()
                    if self._model_leads or not self.explorer.has_tried(proposed):
                        return proposed, "llm"
                except LlmError as error:
                    if self._client.stopped or isinstance(error, NotRecorded):
                        raise
                    errors.append(Error(error.kind, f"player: {error}"))
                finally:
                    self.player_calls += map(counts_of, calls)
        return self.explorer.choose()

    def _note(
        self,
        seed: int,
        said: str | None,
        source: str,
        scene: Scene,
        earlier: list[Error] | None = None,
    ) -> Scene:
        self._typed += said if said and leaks_in(f"a {said}", "") else ""
        meant = scene.text if self._is_ink else self._typed  # ink shows braces only if told to.
        scene.errors = [*(earlier or ()), *errors_of(said, scene, meant)]
        scene.done |= scene.legal == []
        for call in scene.calls:
            if call.details is not None:
                fields = asdict(call)
                self._log.note(fields.pop("details") | fields)
        if said is None:
            self.explorer.begin(seed, scene)
        else:
            self.explorer.see(said, scene, given=source == "given")
        if self._asking:
            self._asking.see(said, scene)
        self._show(self._transcript.add(seed, said, source, scene))
        return scene


def errors_of(said: str | None, scene: Scene, typed: str) -> list[Error]:
    silent = not (scene.narration.strip() or scene.errors or is_idle(said, scene))
    return [EMPTY] if silent else [*leaks_in(scene.text, f"{typed} {said or ''}"), *scene.errors]
