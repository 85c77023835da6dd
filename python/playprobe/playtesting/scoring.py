"""The score of one turn. docs/how-to/playtest.md gives the rules."""

import re
from collections.abc import Mapping
from statistics import fmean

from playprobe.formats.scene import BRIEF_WORDS, FULL_WORDS, Scene
from playprobe.stories.words import stem, stems, words_of

WEIGHTS = {"narration": 0.3, "parsing": 0.2, "personality": 0.3, "memory": 0.2}
_QUOTED = re.compile(r'["“]([^"”]+)["”]|(?<!\w)\'([^\']+)\'(?!\w)')

Voice = list[str] | str


def score_parts(said: str | None, scene: Scene, voices: Mapping[str, Voice]) -> dict[str, float]:
    """Only the parts that this turn has."""
    words = len(scene.narration.split())
    fewest, most = BRIEF_WORDS if scene.brief else FULL_WORDS
    parts = {"narration": max(min(words / fewest, 1.0, 2 - words / most), 0.0)}
    if known := [call.parsed_first for call in scene.calls if call.parsed_first is not None]:
        parts["parsing"] = float(all(known))
    if kept := in_voice(scene, voices):
        parts["personality"] = fmean(kept.values())
    if scene.memories:
        told = stems(f"{said or ''} {scene.text}") - stems(" ".join(scene.memories))
        parts["memory"] = fmean(
            _is_tied(stems(memory) - stems(name), told) for name, memory in scene.memories.items()
        )
    return parts | dict.fromkeys(scene.lost, 0.0)


def composite(parts: Mapping[str, float], scene: Scene) -> float:
    if not scene.narration.strip() or scene.fatal:
        return 0.0
    return fmean(parts.values(), [WEIGHTS[name] for name in parts])


def in_voice(scene: Scene, voices: Mapping[str, Voice]) -> dict[str, bool]:
    """For each reply of a character whose personality is known."""
    return {
        name: any(_holds(reply, marker) for marker in markers)
        for name, reply in (scene.replies or {}).items()
        if (markers := _markers(name, voices.get(name, [])))
    }


def _markers(name: str, voice: Voice) -> list[str]:
    if isinstance(voice, list):
        return voice
    quoted = [double or single for double, single in _QUOTED.findall(voice)]
    return quoted or sorted(stems(voice) - stems(name))


def _holds(reply: str, marker: str) -> bool:
    wanted, text = (" ".join(map(stem, words_of(each))) for each in (marker, reply))
    if not wanted or not wanted.isascii():  # Punctuation, or a script that may have no spaces.
        return marker.casefold() in reply.casefold()
    return f" {wanted} " in f" {text} " or marker in map(stem, words_of(reply))


def _is_tied(memory: set[str], told: set[str]) -> bool:
    return bool(memory) and 2 * len(memory & told) >= min(len(memory), 6)
