"""How far a playtest got: its map, its shares, and whether it got anywhere at all."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from playprobe.engines.ink.outline import Outline
from playprobe.playtesting.explorer import Explorer
from playprobe.playtesting.transcript import PlayedTurn

_FAIR_TRY = 10  # Inputs. Fewer say nothing of the game.


def map_of(
    explorer: Explorer,
    outline: Outline | None,
    turns: Sequence[PlayedTurn],
    chapters: Sequence[str],
) -> dict[str, list[dict[str, Any]]]:
    """A story that is told in prose has chapters for places."""
    played = explorer.map
    reached: Collection[str] = played.routes
    links = {(place, to) for place, own in played.links.items() for to in own}
    known, exits = outline.links if outline else set(), played.exits
    names = [*reached, *(outline.passages if outline else ())]
    if explorer.is_prose:
        reached = dict.fromkeys(t.scene.chapter for t in turns if t.scene.chapter is not None)
        names = [*dict.fromkeys([*chapters, *reached])]
        known = {*pairwise(names)}
        links = {(start, end) for start, end in known if end in reached}
        exits = {turn.scene.chapter or "" for turn in turns if turn.scene.done}
    elif explorer.commands:  # It may have taken a passing remark for a place.
        names = [name for name in names if name in explorer.commands.places.descriptions]
    places = [
        {"name": name, "reached": name in reached, "ending": name in exits}
        | {"dead_end": name in played.dead_ends}
        for name in dict.fromkeys(names)
    ]
    shown = {*names}
    return {
        "places": places,
        "links": [
            {"from": start, "to": end, "taken": (start, end) in links}
            for start, end in sorted(links | known)
            if {start, end} <= shown
        ],
    }


def shares(explorer: Explorer, outline: Outline | None) -> dict[str, int | float]:
    if explorer.is_prose:
        return {}
    metrics: dict[str, int | float] = {"endings_reached": len(explorer.map.endings)}
    if explorer.commands and (heard := explorer.commands.heard):
        metrics["refused"] = round(sum(answer.is_refusal for answer in heard) / len(heard), 3)
    if outline:
        knots = [name for name in outline.passages[1:] if "." not in name]
        metrics["endings"] = len({*outline.endings, *explorer.map.endings})
        metrics["knots"] = len(knots)
        metrics["knots_reached"] = sum(name in explorer.map.routes for name in knots)
    return metrics


def why_nowhere(explorer: Explorer, turns: Sequence[PlayedTurn]) -> str | None:
    scenes = [turn.scene for turn in turns]
    has_chapters = len({scene.chapter for scene in scenes} - {None}) > 1
    if has_chapters or any(scene.beats or scene.done for scene in scenes):
        return None
    if turns[-1].number < _FAIR_TRY or len(explorer.map.routes) > 1:
        return None
    if explorer.is_prose:
        has_aims = any(scene.open_beats or scene.chapter for scene in scenes)
        return "no beat was hit and no chapter ended" if has_aims else None
    return None if explorer.has_acted else "no input had any effect that could be seen"
