"""Measures a YAML file, so that one past a limit is refused before it is read.

libyaml does it, in a twentieth of the time that reading takes. It cannot do the reading too, as it
knows only YAML 1.1, and refuses escapes that stored scenarios may hold.
"""

from contextlib import suppress

import yaml


def measure(content: bytes, most: int, deepest: int) -> tuple[int, int]:
    """The values so far, counting an alias at each use, and the depth, where it stopped: at the
    end, past either limit, or at what is no YAML to libyaml."""
    total = 0
    sizes: dict[str | None, int] = {}  # By anchor.
    opened: list[tuple[str | None, int]] = []  # Each collection's anchor, and the total before it.
    with suppress(yaml.YAMLError, UnicodeDecodeError):
        for event in yaml.parse(content, yaml.CBaseLoader):
            if isinstance(event, yaml.ScalarEvent):
                total, sizes[event.anchor] = total + 1, 1
            elif isinstance(event, yaml.AliasEvent):
                total += sizes.get(event.anchor, 1)
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, total))
                total += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, before = opened.pop()
                sizes[anchor] = total - before
            if total > most or len(opened) > deepest:
                break
    return total, len(opened)
