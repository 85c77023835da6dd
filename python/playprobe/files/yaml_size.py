"""Measures a YAML file, so that one past a limit is refused before it is read.

libyaml does it, in a twentieth of the time that reading takes. It cannot do the reading too, as it
knows only YAML 1.1, and refuses escapes that stored scenarios may hold.
"""

from contextlib import suppress
from typing import NamedTuple

import yaml


class Size(NamedTuple):
    """An alias counts at each use."""

    values: int
    letters: int
    depth: int


def measure(content: bytes, most: Size) -> Size:
    """Up to where it stopped: at the end, past `most`, or at what is no YAML to libyaml."""
    values = letters = 0
    anchored: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []  # Each collection's anchor, and where it began.
    with suppress(yaml.YAMLError, UnicodeDecodeError):
        for event in yaml.parse(content, yaml.CBaseLoader):
            more = (0, 0)
            if isinstance(event, yaml.ScalarEvent):
                more = anchored[event.anchor] = (1, len(event.value))
            elif isinstance(event, yaml.AliasEvent):
                more = anchored.get(event.anchor, (1, 0))
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, values, letters))
                more = (1, 0)
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, values_before, letters_before = opened.pop()
                anchored[anchor] = (values - values_before, letters - letters_before)
            values, letters = values + more[0], letters + more[1]
            if values > most.values or letters > most.letters or len(opened) > most.depth:
                break
    return Size(values, letters, len(opened))
