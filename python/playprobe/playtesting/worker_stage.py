"""Plays a game that has the general interface, in a worker."""

import json
import select
import socket
import time
from contextlib import suppress
from functools import partial
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.formats.scene import Error, Scene
from playprobe.options.groups import WorkerOptions
from playprobe.versions.workspace.child import MAX_TURN_BYTES, Child
from playprobe.versions.workspace.subject import Subject

_LOAD_SECONDS = 120


class WorkerStage:
    def __init__(self, subject: Subject, settings: WorkerOptions) -> None:
        self.actions: list[str] = []
        self.free_text = False
        self._subject, self._settings = subject, settings
        self._running: tuple[Child, socket.socket] | None = None

    def start(self, seed: int) -> Scene:
        if not self._running:
            launch = self._subject.launch("playprobe.workers.playtest")
            ours, theirs = socket.socketpair()
            with theirs:
                argv = [*launch.argv, str(theirs.fileno())]
                variables = {"PLAYPROBE_PLAYER_NAME": self._settings.player_name}
                self._running = Child(launch, argv, variables, inherited=[theirs.fileno()]), ours
        return self._ask(seed, _LOAD_SECONDS + self._settings.step_timeout)

    def say(self, text: str) -> Scene:
        return self._ask(text, self._settings.step_timeout)

    def close(self) -> None:
        if self._running:
            (child, channel), self._running = self._running, None
            child.end()
            channel.close()

    def _ask(self, request: int | str, seconds: float) -> Scene:
        answer = self._exchange(request, seconds)
        if isinstance(answer, Error):
            self.close()
            return Scene(errors=[answer])
        if "error" in answer:
            raise PlayprobeError(answer["error"])
        if "actions" in answer:
            self.actions, self.free_text = answer["actions"], answer["free_text"]
        return Scene.of(answer["scene"])

    def _exchange(self, request: int | str, seconds: float) -> dict[str, Any] | Error:
        assert self._running
        child, channel = self._running
        end, line = time.monotonic() + seconds, bytearray()
        overgrown = partial(child.overgrown, self._settings.memory_limit, is_worker=True)
        with suppress(ConnectionError):
            channel.sendall(json.dumps(request).encode() + b"\n")
            while not line.endswith(b"\n"):
                if not select.select([channel], [], [], 0.05)[0]:
                    if time.monotonic() > end:
                        return child.hang(seconds)
                    if error := overgrown():
                        return error
                elif not (piece := channel.recv(1 << 16)):
                    break
                elif len(line := line + piece) > MAX_TURN_BYTES:
                    raise PlayprobeError(f"a turn gave over {MAX_TURN_BYTES >> 20} MB: return less")
            else:
                return overgrown() or dict(json.loads(line))
        return child.death() or Error("crash", "The game's process exited")
