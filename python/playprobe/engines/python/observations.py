"""Reduces a game's own observation to what a learner reads: named values, or one picture."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from playprobe.engines.python.values import MAX_ARRAY_FACTS
from playprobe.errors import PlayprobeError

MAX_VALUES = 4096  # In one array that is not a picture.
MAX_SIDE = 128  # A larger picture is scaled down.
_SMALLEST_SIDE = 32  # Bytes in a smaller grid are more likely codes for tiles than colours.

_MAPPINGS_AND_TUPLES = (dict, tuple, Mapping)

Picture = tuple[int, int, bytes]  # Height, width, and RGB by rows.


def for_learner(observation: Any) -> Picture | dict[str, object]:
    if _is_small_array(observation):  # The usual case, on every step.
        return {"obs": observation, "shape": str(observation.shape)}
    if (picture := picture_in(observation)) is not None:
        return as_picture(picture)
    if isinstance(observation, Integral):  # The number of a state, which says nothing by its size.
        return {f"obs={observation}": 1}
    # A model that has never seen this `shape` is refused: see agents/ppo/checkpoint.cc.
    return {"obs": _unpacked(observation), "shape": _shapes(observation) or None}


def _is_small_array(value: Any) -> bool:
    return type(value).__name__ == "ndarray" and value.ndim > 0 and value.size < _SMALLEST_SIDE**2


def _shapes(value: Any) -> str:
    """Those of its arrays, which unlike lists and keys are the same on every step."""
    if isinstance(value, _MAPPINGS_AND_TUPLES):
        parts = value if isinstance(value, tuple) else value.values()
        return "".join(sorted(map(_shapes, parts)))
    return str(value.shape) if getattr(value, "ndim", 0) else ""


def picture_in(observation: Any) -> Any:
    """The observation or its first part, if that is an array of pixels."""
    parts = observation.values() if isinstance(observation, Mapping) else [observation]
    for part in observation if isinstance(observation, tuple) else parts:
        if getattr(part, "dtype", None) == "uint8" and part.ndim in (2, 3):
            *channels, lesser, _ = sorted(part.shape)
            if lesser >= _SMALLEST_SIDE and channels <= [4]:
                return part
    return None


def as_picture(frame: object) -> Picture:
    import numpy as np
    from PIL import Image

    pixels = np.asarray(frame)
    if pixels.ndim == 3 and pixels.shape[0] <= 4 < pixels.shape[2]:
        pixels = np.moveaxis(pixels[-3:], 0, -1)  # Channels first, or the latest of a stack.
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] > 4 or not pixels.size:
        raise PlayprobeError(
            f"frame() gave a {type(frame).__name__} of shape {pixels.shape} and type "
            f"{pixels.dtype}: return a Pillow image, or uint8 of shape (height, width, 3)"
        )
    if pixels.shape[2] != 3:
        pixels = pixels[..., np.minimum(range(3), pixels.shape[2] - 1)]
    if max(pixels.shape) > MAX_SIDE:
        image = Image.fromarray(pixels)
        image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BOX)
        pixels = np.asarray(image)
    return pixels.shape[0], pixels.shape[1], pixels.tobytes()


def _unpacked(value: Any) -> object:
    """As a fact a large array is one digest, from which nothing could be learned."""
    if isinstance(value, Mapping):
        return {key: _unpacked(part) for key, part in value.items()}
    if isinstance(value, tuple) and not hasattr(value, "_fields"):
        return [_unpacked(part) for part in value]
    if not hasattr(value, "ravel") or value.size <= MAX_ARRAY_FACTS:
        return value
    if value.size > MAX_VALUES:
        raise PlayprobeError(
            f"the observation has an array of {value.size:,} values, and a learner reads at most "
            f"{MAX_VALUES:,}: make it smaller, or make it a picture of type uint8"
        )
    flat = value.ravel()
    return [flat[at : at + MAX_ARRAY_FACTS] for at in range(0, flat.size, MAX_ARRAY_FACTS)]
