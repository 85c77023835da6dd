"""A player that asks a language model what to type."""

import re
import zlib
from collections import deque

from playprobe.formats.scene import Scene
from playprobe.llm.client import Client
from playprobe.llm.messages import Request, conversation
from playprobe.playtesting.stage import Stage, allows

_WORDS_SHOWN, _WORDS_OF_BRIEF = 160, 45
_ACTIONS_SHOWN = 40
_MOST_WORDS = 40


class LlmPlayer:
    def __init__(self, stage: Stage, client: Client, name: str, seed: int, *, steer: bool) -> None:
        self._stage, self._client, self._name, self._steer = stage, client, name, steer
        self._seed, self._asked = seed, 0
        self._scene = Scene()
        self._prose = False
        self._said: deque[str] = deque(maxlen=4)

    def see(self, said: str | None, scene: Scene) -> None:
        self._scene = scene
        self._prose |= scene.replies is not None or bool(scene.calls)
        if said is not None:
            self._said.append(said)

    def is_recorded(self) -> bool:
        """Whether what it would choose now is."""
        return self._client.has_recorded(self._request())

    def choose(self) -> str:
        """Raises `LlmError` if the model gives nothing that can be played."""
        asked = self._request()
        self._asked += 1
        reply = self._client.ask_text(
            "player",
            asked.messages,
            check=self._complaint,
            max_tokens=asked.max_tokens,
            temperature=asked.temperature,
            seed=asked.seed,
        )
        return _input(reply)

    def _request(self) -> Request:
        scene = self._scene
        listed = self._stage.actions if scene.legal is None else scene.legal
        style, example = (
            ("one short sentence in the first person", "I open the chest.")
            if self._prose
            else ("a command of one or two words", "open chest")
        )
        tried = [*self._said][-1:] if scene.brief else self._said
        lines = [
            " ".join(scene.text.split()[-(_WORDS_OF_BRIEF if scene.brief else _WORDS_SHOWN) :]),
            f"Commands include: {', '.join(listed[:_ACTIONS_SHOWN])}" * bool(listed),
            f"You have already tried: {' / '.join(tried)}" * bool(self._said),
            *(f"Try to bring this about: {b}" for b in (scene.open_beats or [])[: self._steer]),
        ]
        asked = conversation(
            f"You are {self._name}, playing a text game. Reply with what you do next, as {style}.",
            # A small model plays any example that would fit its scene, so this one seldom does.
            [("A chest stands under the window.\nWhat do you do?", example)],
            "\n".join(filter(None, [*lines, "What do you do?"])),
        )
        seed = zlib.crc32(f"{self._seed} {self._asked + 1} player".encode()) >> 1
        return Request(
            asked, None, max_tokens=20 if scene.brief else 32, temperature=0.8, seed=seed
        )

    def _complaint(self, reply: str) -> str | None:
        playable = _input(reply) and allows(self._stage, self._scene, _input(reply))
        return None if playable else "it is not one of the commands"


def _input(reply: str) -> str:
    """Its first sentence. A small model goes on with the story."""
    line = reply.splitlines()[0].strip(" >`")
    sentence = re.split(r'(?<=\w{3}[.!?])\s|(?<=[.!?]")\s', line)[0]
    return " ".join((sentence.strip('"') if line[:1] == '"' else sentence).split()[:_MOST_WORDS])
