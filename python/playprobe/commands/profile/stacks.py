"""Counted call stacks in the formats that other viewers read."""

from collections.abc import Mapping
from typing import Any

# How often each stack was seen. It begins with the action, and ends with the innermost function.
Stacks = Mapping[tuple[str, ...], int]


def folded(stacks: Stacks) -> str:
    """Brendan Gregg's format: a line for each stack, with semicolons between its frames."""

    def frame(name: str) -> str:
        return " ".join(name.replace(";", ",").split())

    return "".join(f"{';'.join(map(frame, stack))} {n}\n" for stack, n in sorted(stacks.items()))


def speedscope(stacks: Stacks, name: str) -> dict[str, Any]:
    """One profile of all play, then one for each action, the heaviest first."""
    frames: dict[str, int] = {}
    profiles: dict[str | None, dict[str, Any]] = {}
    for (action, *functions), count in sorted(stacks.items()):
        for key in (None, action):
            blank = {"type": "sampled", "name": key or "All actions", "unit": "none"}
            profile = profiles.setdefault(
                key, blank | {"startValue": 0, "endValue": 0, "samples": [], "weights": []}
            )
            profile["samples"].append([frames.setdefault(each, len(frames)) for each in functions])
            profile["weights"].append(count)
            profile["endValue"] += count
    return {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "name": name,
        "shared": {"frames": [{"name": each} for each in frames]},
        "profiles": sorted(profiles.values(), key=lambda each: -each["endValue"]),
    }
