"""A playtest's worker: `python -m playprobe.workers.playtest PLAN_FILE CHANNEL`.

It answers each line of JSON on the channel, a seed or an input, with a scene.
"""

import collections
import faulthandler
import json
import os
import signal
import socket
import sys
from dataclasses import asdict, replace
from pathlib import Path

from playprobe import _core
from playprobe.engines.ink.plans import plays_ink
from playprobe.engines.python import values
from playprobe.errors import PlayprobeError
from playprobe.formats.scene import BROKEN, DEAD_END, Error, Scene
from playprobe.playtesting.reading import read_scene
from playprobe.versions.workspace.plan import Plan
from playprobe.workers.loading import load


class _Host:
    def __init__(self, plan_file: Path) -> None:
        values.returned = collections.deque(maxlen=1)
        self._loaded = load(plan_file, free_text=True)
        self._game = _core.Console(self._loaded.source)
        self._broken: list[str] = []
        self._done: set[str] = set()  # Tasks.
        self._started = False
        self._resets_cleanly = plays_ink(Plan.read(plan_file))  # It keeps nothing between games.

    def answer(self, request: int | str) -> dict[str, object]:
        game = self._game
        values.returned.clear()
        if isinstance(request, str):
            return {"scene": asdict(self._scene(game.step(request)))}
        if self._started and not self._resets_cleanly:
            self._loaded.wipe()
            game.reopen()
        self._started, self._broken, self._done = True, [], set()
        scene = self._scene(game.reset(request))
        return {"scene": asdict(scene), "actions": game.actions, "free_text": game.free_text}

    def _scene(self, crash: tuple[str, str, str] | None) -> Scene:
        game = self._game
        functions = [*dict.fromkeys(stack[-1] for stack in game.calls)]
        if crash:
            signature, summary, detail = crash
            kind = "softlock" if summary.startswith(DEAD_END) else "crash"
            return Scene(errors=[Error(kind, summary, detail, signature)], functions=functions)
        turns = [each for each in values.returned if not isinstance(each, list | tuple)]
        scene = read_scene(turns[0]) if turns else Scene(game.text)
        scene = replace(scene, facts=game.facts, legal=game.legal, done=scene.done or game.over)
        scene.functions = functions
        fresh = [name for name in game.broken if name not in self._broken]
        scene.errors += [Error("invariant", BROKEN + name) for name in fresh]
        self._broken = game.broken
        if scene.chapter is None and "chapter" in scene.facts:
            scene.chapter = str(scene.facts["chapter"])
        if scene.beats is None and game.tasks:
            scene.beats = [t for t in game.tasks if scene.facts.get(t) and t not in self._done]
            self._done.update(scene.beats)
            scene.open_beats = [task for task in game.tasks if task not in self._done]
        return scene


def _serve(plan_file: Path, channel: socket.socket) -> None:
    host = None
    for line in channel.makefile():
        try:
            host = host or _Host(plan_file)
            answer = host.answer(json.loads(line))
        except PlayprobeError as error:
            answer = {"error": str(error)}
        channel.sendall(json.dumps(answer, default=float).encode() + b"\n")


if __name__ == "__main__":
    faulthandler.enable()
    faulthandler.register(signal.SIGTERM, chain=True)  # Says where a game hangs.
    _serve(Path(sys.argv[1]), socket.socket(fileno=int(sys.argv[2])))
    os._exit(0)
