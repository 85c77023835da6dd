"""What a playtest's turns add up to."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any

from playprobe.formats.scene import CallCounts
from playprobe.playtesting.scoring import WEIGHTS
from playprobe.playtesting.transcript import PlayedTurn


def by_agent(calls: Iterable[CallCounts]) -> dict[str, dict[str, int | float | None]]:
    groups: dict[str, list[CallCounts]] = {}
    for call in calls:
        groups.setdefault(call.role, []).append(call)
    return {
        role: {
            "calls": len(own),
            "mean_seconds": _mean(call.seconds for call in own if not call.cached),
            "parse_rate": _mean(call.parsed_first for call in own),
            "parse_rate_after_retries": _mean(call.parsed for call in own),
            "prompt_tokens": sum(call.prompt_tokens for call in own),
            "reply_tokens": sum(call.reply_tokens for call in own),
            "retries": sum(call.retries for call in own),
        }
        for role, own in groups.items()
    }


def scores(turns: Sequence[PlayedTurn]) -> dict[str, float]:
    """Means over the turns that have each part."""
    means = {name: _mean(turn.parts.get(name) for turn in turns) for name in WEIGHTS}
    means = {"composite": _mean(turn.score for turn in turns)} | means
    return {name: mean for name, mean in means.items() if mean is not None}


def beats_hit(turns: Sequence[PlayedTurn]) -> list[dict[str, Any]]:
    first: dict[str, int] = {}
    for turn in turns:
        for beat in turn.scene.beats or ():
            first.setdefault(beat, turn.number)
    return [{"beat": beat, "turn": number} for beat, number in first.items()]


def chapters_entered(turns: Sequence[PlayedTurn]) -> list[dict[str, Any]]:
    """The first, and each that play advanced to, once."""
    told = [turn for turn in turns if turn.scene.chapter is not None]
    entered = told[:1] + [
        turn
        for before, turn in pairwise(told)
        if turn.scene.chapter != before.scene.chapter and turn.game == before.game
    ]
    first: dict[str | None, int] = {}
    for turn in entered:
        first.setdefault(turn.scene.chapter, turn.number)
    return [{"chapter": chapter, "turn": number} for chapter, number in first.items()]


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 3) if known else None
