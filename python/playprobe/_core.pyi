from collections.abc import Callable, Sequence

class PlayprobeError(Exception): ...
class GameSource: ...

# python/bindings/registry.cc

def builtin_names() -> list[str]: ...
def builtin_versions(name: str, /) -> list[str]: ...
def builtin_game(name: str, version: str, /) -> GameSource: ...

# python/bindings/python_games.cc

MAX_ACTIONS: int

class GameFiles:
    def __init__(
        self, folder: bytes | None, packages: Sequence[bytes], excluded: bytes
    ) -> None: ...
    def name(self, file: bytes, /) -> str | None: ...

def python_game(
    new_instance: Callable[[], object], traced_files: GameFiles | None, /
) -> GameSource: ...

class Console:
    actions: list[str]
    broken: list[str]
    calls: list[list[str]]
    fact_names: list[str]
    facts: dict[str, int | float | str]
    free_text: bool
    legal: list[str] | None
    lines: list[tuple[str, int]]
    notices: list[str]
    origin: str
    over: bool
    overflow: bool
    tasks: list[str]
    text: str
    def __init__(self, source: GameSource, /) -> None: ...
    def reopen(self) -> None: ...
    # A crash is returned as (signature, summary, detail).
    def reset(self, seed: int, /) -> tuple[str, str, str] | None: ...
    def step(self, action: str, /) -> tuple[str, str, str] | None: ...
    def restore(self, snapshot: bytes, /) -> tuple[str, str, str] | None: ...
    def snapshot(self) -> bytes | None: ...
