"""A policy's inputs: observations as a row of numbers, and those as the words that it learned."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from playprobe import _core
from playprobe.engines.python.observations import as_picture, for_learner, picture_in
from playprobe.errors import PlayprobeError, some_of

Word = tuple[int, int, float, float]  # A name, a code, and an amount's mean and variance.

# As in envs/core/observation.cc and models/networks/lexicon.h.
_AMOUNT = 1 << 31
_BESIDE = ("shape", "player")  # What comes with an observation.
_LARGEST_EXACT = 32
_FIRST_OCTAVE, _LOWEST_OCTAVE, _LAST_CODE = 100, -4, 1200


class Pictures(nn.Module):
    inputs: tuple[str, ...] = ()
    texts: Mapping[str, Sequence[str]] = {}

    def __init__(self, height: int, width: int) -> None:
        super().__init__()
        self.shape: tuple[int, ...] = (height, width, 3)

    def encode(self, shown: object, player: int) -> Tensor:
        picture = picture_in(shown)
        height, width, pixels = as_picture(shown if picture is None else picture)
        if (height, width, 3) != self.shape:
            raise PlayprobeError(
                f"the policy reads frames of {self.shape[1]} by {self.shape[0]}, not of {width} by "
                f"{height}: give it the game's own"
            )
        return torch.from_numpy(np.frombuffer(pixels, np.uint8).astype(np.float32)).view(self.shape)

    def patches(self, frames: Tensor, side: int) -> Tensor:
        """By rows and columns of squares, each as one row of pixels. Past the edge is zero."""
        height, width, _ = self.shape
        rows, columns = -(-height // side), -(-width // side)
        frames = nn.functional.pad(frames, (0, 0, 0, -width % side, 0, -height % side))
        squares = frames.reshape(-1, rows, side, columns, 3 * side).transpose(2, 3)
        return squares.reshape(-1, rows, columns, 3 * side * side)


class Values(nn.Module):
    """There is a column for each number, and one for each name that has texts. That holds the
    text's place in `texts`, from 1. `size` is given for a built-in game's bytes."""

    def __init__(
        self,
        words: Sequence[Word],
        names: Iterable[str] = (),
        texts: Iterable[str] = (),
        size: int | None = None,
        is_plain: bool = False,
    ) -> None:
        super().__init__()
        self.is_bytes = size is not None
        labels = {_core.reading_name(name): name for name in sorted(names, key=_in_number_order)}
        if size is not None:
            labels = {place: str(place) for place in range(size)}
        codes: dict[int, list[int]] = {name: [] for name in labels}
        for name, code, _, _ in words:
            codes.setdefault(name, []).append(code)
        self._codes = {name: [*filter(_is_text, own)] for name, own in codes.items()}
        # An observation comes with the shapes of its arrays, which are the same on every step.
        shape = _core.reading_name("shape")
        is_own = all(x in _BESIDE or x.startswith("obs") for x in labels.values())
        is_fixed = is_own and len(self._codes.get(shape, ())) <= 1
        # An amount is learned beside its name's codes, but for a user's network it stands alone.
        beside = () if is_plain else (_AMOUNT,)
        columns = [
            (name, is_text)
            for name, own in codes.items()
            for is_text in sorted({_is_text(code) for code in own if code not in beside} or {False})
            if not (is_fixed and name == shape)
        ]
        self._columns = {column: place for place, column in enumerate(columns)}
        self.shape: tuple[int, ...] = (len(columns),)
        spelled = {_core.text_code(text): text for text in texts}
        inputs = [
            labels.get(name, f"#{name:08x}") + " (text)" * (is_text and (name, False) in columns)
            for name, is_text in columns
        ]
        self.inputs = tuple(inputs)
        self.texts: Mapping[str, Sequence[str]] = {
            label: [spelled.get(code, f"#{code:08x}") for code in self._codes[name]]
            for label, (name, is_text) in zip(inputs, columns, strict=True)
            if is_text
        }
        self._match(words, self._columns | {(shape, True): len(columns) + 1} if is_fixed else None)

    def encode(self, shown: Any, player: int) -> Tensor:
        if self.is_bytes:
            if np.shape(shown) != self.shape:
                raise PlayprobeError(f"the policy reads the game's {self.shape[0]} bytes")
            return torch.as_tensor(np.array(shown, np.float32))
        own = for_learner(shown)
        readings = [self._named(own | {"player": player})] if isinstance(own, dict) else []
        readings += [self._named(shown)] if isinstance(shown, Mapping) else []
        named = max(readings, key=len, default={})
        # Facts may all be absent, and a numbered state may be new. Arrays always have their shape.
        shape = _core.reading_name("shape")
        shapes = self._codes.get(shape) if (shape, True) not in self._columns else None
        is_other = bool(shapes) and [_core.text_code(str(named.get(shape)))] != shapes
        is_strange = not named.keys() - map(_core.reading_name, _BESIDE)
        if is_other or (is_strange and not isinstance(shown, Mapping | Integral)):
            raise PlayprobeError(
                f"the policy reads {some_of(self.inputs)}, and was given something else: give it "
                "what it was trained on. For a built-in game's bytes, train with --observe state"
            )
        row = np.zeros(self.shape, np.float32)
        for name, value in named.items():
            if (place := self._columns.get((name, isinstance(value, str)))) is None:
                continue
            if isinstance(value, str):
                known = [*self._codes[name], code := _core.text_code(value)]
                row[place] = known.index(code) + 1
            elif abs(value) <= np.finfo(np.float32).max.item():
                row[place] = value
        return torch.from_numpy(row)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For each word: whether its code is shown, its name's number, and its name's text."""
        zero = torch.zeros_like(rows[:, :1])
        rows = torch.cat([rows, zero, zero + 1], 1)
        numbers, texts = rows[:, self.number_column], rows[:, self.text_column]
        size = torch.where(self.is_text, texts, numbers * self.sign)
        is_small = (size <= _LARGEST_EXACT) & (size == size.floor())
        in_octave = (size >= self.low) & (size < self.high) & ~is_small
        is_on = (self.is_exact & (size == self.low)) | in_octave
        return is_on.to(rows.dtype), numbers, texts

    number_column: Tensor
    text_column: Tensor
    is_text: Tensor
    is_amount: Tensor
    is_exact: Tensor
    sign: Tensor
    low: Tensor
    high: Tensor

    def _named(self, values: Mapping[str, object]) -> dict[int, float | str]:
        named = {_core.reading_name(name): x for name, x in _core.named_values(values).items()}
        return {name: x for name, x in named.items() if name in self._codes}

    def _match(self, words: Sequence[Word], columns: dict[tuple[int, bool], int] | None) -> None:
        columns, nothing = columns or self._columns, len(self._columns)
        ranges = np.array([self._range(name, code) for name, code, _, _ in words]).reshape(-1, 3)
        sign, low, high = torch.from_numpy(ranges).float().T.contiguous()
        is_amount = torch.tensor([code == _AMOUNT for _, code, _, _ in words], dtype=torch.bool)
        buffers = {
            "number_column": torch.tensor([columns.get((w[0], False), nothing) for w in words]),
            "text_column": torch.tensor([columns.get((w[0], True), nothing) for w in words]),
            "is_text": torch.tensor([_is_text(code) for _, code, _, _ in words], dtype=torch.bool),
            "is_amount": is_amount,
            "is_exact": (low == high) & ~is_amount,
        }
        for name, buffer in (buffers | {"sign": sign, "low": low, "high": high}).items():
            self.register_buffer(name, buffer.clone())

    def _range(self, name: int, code: int) -> tuple[float, float, float]:
        """A sign, and the sizes from and up to which a value has this code."""
        if _is_text(code):
            place = self._codes[name].index(code) + 1
            return 1, place, place
        number = 0 if code == _AMOUNT else _signed(code)
        sign, size = math.copysign(1, number), abs(number)
        if self.is_bytes or size <= _LARGEST_EXACT:
            return sign, size, size
        octave = size - _FIRST_OCTAVE
        return sign, 0 if octave == _LOWEST_OCTAVE else 2.0**octave, 2.0 ** (octave + 1)


def _signed(code: int) -> int:
    return code - 2 * _AMOUNT if code > _AMOUNT else code


def _is_text(code: int) -> bool:
    return code != _AMOUNT and abs(_signed(code)) > _LAST_CODE


def _in_number_order(name: str) -> list[int | str]:
    return [int(x) if i % 2 else x for i, x in enumerate(re.split(r"([0-9]+)", name))]
