"""Reads the structured turn that a game returned or printed. See docs/how-to/playtest.md."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from numbers import Real
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.formats.scene import CallCounts, Error, Scene

_SPEAKER = ("character", "id", "name", "speaker")
_WORDS = ("text", "reply", "response", "line", "content", "memory")
_PARTS = ("narration", "replies", "memory_updates", "personalities", "beats", "llm_calls")
_OTHER_PARTS = ("memories", "open_beats", "chapter", "errors", "done")
_COUNTS = ("parsed_first", "parsed", "retries", "seconds", "prompt_tokens", "reply_tokens")


def read_scene(turn: object) -> Scene:
    if isinstance(turn, Mapping):
        _check_spelling(turn)
    narration, chapter = _part(turn, "narration"), _part(turn, "chapter")
    voices = _part(turn, "personalities")
    if not isinstance(voices, Mapping | None):
        raise _unfit("personalities", voices, "a mapping from character to markers or prose")
    return Scene(
        narration="\n".join(_texts(narration) or ()),
        replies=_by_character(_part(turn, "replies"), "replies"),
        beats=_texts(_part(turn, "beats")),
        open_beats=_texts(_part(turn, "open_beats")),
        chapter=None if chapter is None else str(chapter),
        memories=_by_character(_part(turn, "memory_updates", "memories"), "memory_updates"),
        voices={str(name): _voice(own) for name, own in voices.items()} if voices else None,
        calls=[_call(each) for each in _items(_part(turn, "llm_calls"))],
        errors=[Error("game", text) for text in _texts(_part(turn, "errors")) or ()],
        done=bool(_part(turn, "done")),
    )


def _check_spelling(turn: Mapping[Any, object]) -> None:
    """A game may have parts of its own, but one that is nearly a missing part would go unread."""
    missing = [part for part in _PARTS if part not in turn]
    for key in map(str, turn.keys() - {*_PARTS, *_OTHER_PARTS}):
        for near in get_close_matches(key, missing, n=1, cutoff=0.66):
            raise PlayprobeError(f"the game's turn has `{key}` and no `{near}`: call it that")


def _part(whole: object, *names: str) -> Any:
    found = (whole.get(n) if isinstance(whole, Mapping) else getattr(whole, n, None) for n in names)
    return next((each for each in found if each is not None), None)


def _items(value: object) -> list[Any]:
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return list(value)
    return [] if value is None else [value]


def _texts(value: object) -> list[str] | None:
    return None if value is None else [str(item) for item in _items(value) if item != ""]


def _voice(value: object) -> list[str] | str:
    return value if isinstance(value, str) else _texts(value) or []


def _by_character(value: object, part: str) -> dict[str, str] | None:
    if value is None:
        return None
    said: dict[str, list[str]] = {}
    for number, item in enumerate(
        value.items() if isinstance(value, Mapping) else _items(value), 1
    ):
        if isinstance(item, str):
            name, colon, words = item.partition(": ")
            item = (name, words) if colon and len(name.split()) < 4 else (f"#{number}", item)
        elif not isinstance(item, list | tuple):
            item = (_part(item, *_SPEAKER), _part(item, *_WORDS))
        if len(item) != 2 or item[0] is None:
            raise _unfit(part, value, "a mapping from character to text")
        said.setdefault(str(item[0]), []).extend(_texts(item[1]) or ())
    return {name: " ".join(lines) for name, lines in said.items() if lines}


def _call(told: object) -> CallCounts:
    role = _part(told, "agent", "role")
    counts = {name: _part(told, name) for name in _COUNTS}
    counts = {name: value for name, value in counts.items() if value is not None}
    if role is None or not all(isinstance(value, Real) for value in counts.values()):
        raise _unfit("llm_calls", told, "a list of mappings, each with an `agent` and numbers")
    if "parsed" in counts:
        counts.setdefault("parsed_first", counts["parsed"] and not counts.get("retries"))
    elif "parsed_first" in counts:
        counts["parsed"] = counts["parsed_first"]
    details = {n: str(text) for n in ("model", "prompt", "reply") if (text := _part(told, n))}
    return CallCounts(str(role), **counts, details=details)


def _unfit(part: str, value: object, wanted: str) -> PlayprobeError:
    return PlayprobeError(f"the game's turn has {value!r:.80} in `{part}`: make that {wanted}")
