from mmap import mmap

from playprobe._core import GameSource, Script

class _Key:
    # Each with the version that brought it.
    elements: list[tuple[str, int]]
    bugs: list[tuple[str, int]]
    def source(self, version: int, tally: mmap, swaps: dict[str, str], /) -> GameSource: ...
    def rehearse(self, version: int, script: Script, tally: mmap, /) -> int: ...
    def bugs_shown(
        self, version: int, script: Script, kind: str, facts: list[str], /
    ) -> list[int]: ...

KEYS: dict[str, _Key]
