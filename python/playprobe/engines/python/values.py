"""Reduces the less common things that games return to the built-in types that the core reads."""

import array
import collections
import dataclasses
import decimal
import enum
import numbers
import zlib
from collections.abc import Mapping, Sequence, Set, ValuesView
from typing import Any

from playprobe.errors import PlayprobeError

MAX_ARRAY_FACTS = 1024
"""An array with more elements than this becomes one digest."""

returned: collections.deque[object] = collections.deque(maxlen=0)
"""What `reset` and `step` return, strings aside. A playtest's worker gives it room for one."""
_MOST_BYTES_SHOWN = 32  # More cannot be read in a report, so a digest stands for them.


def plain(value: Any) -> object:
    """`value` as a number, string, list or dict, or unchanged if it cannot be a fact."""
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        return _plain_array(value)
    if isinstance(value, enum.Enum):
        return value.name or value.value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return dict.fromkeys(sorted(value, key=lambda member: key_name(member) or ""), True)
    if isinstance(value, bytes | bytearray):
        return value.hex() if len(value) <= _MOST_BYTES_SHOWN else _digest(value)
    if isinstance(value, collections.deque | array.array | ValuesView | Sequence):
        return list(value)
    if type(value).__module__.startswith("pygame") and hasattr(value, "__getitem__"):
        return list(value)  # A rectangle, vector or colour, which is not registered as a sequence.
    if isinstance(value, numbers.Real | decimal.Decimal):
        return float(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value


def _plain_array(value: Any) -> object:
    if not hasattr(value, "tobytes") or value.size <= MAX_ARRAY_FACTS or value.dtype.kind == "O":
        return value.tolist()
    # One width per kind, so that a version which only changes the dtype shows the same digest.
    if value.dtype.kind in "biu":
        fits_a_byte = value.dtype == "uint8" or (value.min() >= 0 and value.max() <= 255)
        value = value.astype("uint8" if fits_a_byte else "int64", copy=False)
    elif value.dtype.kind == "f":
        value = value.astype("float32", copy=False)
    return _digest(value.tobytes())


def _digest(data: bytes | bytearray) -> str:
    return f"#{zlib.crc32(data):08x}"


def key_name(key: object) -> str | None:
    """What a mapping's key, or a member of a set, adds to a dotted name, if it can be named."""
    if isinstance(key, str):
        return str.__str__(key)
    if isinstance(key, enum.Enum):
        return str(key.name)
    if isinstance(key, tuple):
        parts = [part for part in map(key_name, key) if part is not None]
        return ",".join(parts) if len(parts) == len(key) else None
    if isinstance(key, type):
        return key.__name__
    if key is None or isinstance(key, numbers.Number):
        return str(key)
    if dataclasses.is_dataclass(key):
        return key_name(tuple(getattr(key, field.name) for field in dataclasses.fields(key)))
    return None


def step_text(result: object) -> str:
    """The text of what `step` returned, if that is not a string."""
    returned.append(result)
    text = _text(result)
    if text is None:
        raise PlayprobeError(
            f"step() returned a {type(result).__name__}: return None, what the game printed, or a "
            "turn with a part called `narration`"
        )
    return text


def opening_text(result: object) -> str:
    """The text of what `reset` returned. Nothing is asked of it, so nothing is refused."""
    returned.append(result)
    return _text(result) or ""


def _text(result: object) -> str | None:
    if isinstance(result, list | tuple) and all(isinstance(line, str) for line in result):
        return "\n".join(result)
    narration, replies = _part(result, "narration"), _part(result, "replies")
    if narration is None and replies is None:
        keys = result if isinstance(result, Mapping) else dir(result)
        return "" if "beats" in keys or "narration" in keys else None
    if isinstance(replies, Mapping):
        replies = [f"{speaker}: {words}" for speaker, words in replies.items()]
    lines = [*_as_list(narration), *map(_reply_text, _as_list(replies))]
    return "\n".join(str(line) for line in lines if line)


def _reply_text(reply: object) -> str:
    if isinstance(reply, str):
        return reply
    parts = plain(reply)
    if not isinstance(parts, dict | list | tuple):
        parts = getattr(reply, "__dict__", {})
    assert isinstance(parts, dict | list | tuple)
    words = parts.values() if isinstance(parts, dict) else parts
    return ": ".join(part for part in words if isinstance(part, str))


def _part(turn: object, name: str) -> Any:
    return turn.get(name) if isinstance(turn, Mapping) else getattr(turn, name, None)


def _as_list(value: object) -> list[object]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]
