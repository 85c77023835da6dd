"""The turns of a playtest, each written to disk as it ends."""

import json
from dataclasses import dataclass
from pathlib import Path

from playprobe.files.writing import cannot_write
from playprobe.formats.report import SCHEMA
from playprobe.formats.scene import Scene
from playprobe.playtesting.scoring import Voice, composite, in_voice, score_parts

FILE_NAME = "transcript.jsonl"


@dataclass(frozen=True)
class PlayedTurn:
    number: int  # An opening has that of the turn before it.
    game: int  # How many openings there have been.
    seed: int
    input: str | None  # None for an opening.
    source: str  # Of the input.
    scene: Scene
    parts: dict[str, float]
    score: float | None
    in_voice: dict[str, bool]


class Transcript:
    def __init__(self, path: Path) -> None:
        self.turns: list[PlayedTurn] = []
        self.path = path
        self._voices: dict[str, Voice] = {}

    @property
    def played(self) -> int:
        return self.turns[-1].number if self.turns else 0

    def add(self, seed: int, said: str | None, source: str, scene: Scene) -> PlayedTurn:
        self._voices |= scene.voices or {}
        parts = {} if is_idle(said, scene) else score_parts(said, scene, self._voices)
        score = composite(parts, scene) if parts else None
        number, kept = self.played + (said is not None), in_voice(scene, self._voices)
        game = (self.turns[-1].game if self.turns else 0) + (said is None)
        turn = PlayedTurn(number, game, seed, said, source, scene, parts, score, kept)
        shown = ("narration", "replies", "beats", "chapter", "memories", "done")
        line: dict[str, object] = {"schema": SCHEMA, "turn": number, "seed": seed}
        line |= {"input": said, "source": source}
        line |= {name: getattr(scene, name) for name in shown}
        line |= {"errors": [*map(vars, scene.errors)], "score": score, "parts": parts}
        try:
            with self.path.open("a" if self.turns else "w") as file:
                file.write(json.dumps(line) + "\n")
        except OSError as error:
            raise cannot_write(self.path, error) from None
        self.turns.append(turn)
        scene.facts, scene.functions = {}, []  # Nothing reads them later, and a run may be long.
        return turn

    def way_to(self, place: int) -> list[str]:
        """The inputs from the last opening up to that place in `turns`."""
        inputs: list[str] = []
        while (said := self.turns[place - len(inputs)].input) is not None:
            inputs.append(said)
        return inputs[::-1]


def is_idle(said: str | None, scene: Scene) -> bool:
    """A game need not say anything as it opens or ends."""
    return (said is None or scene.done) and not (scene.narration or scene.errors or scene.calls)
