from enum import Enum

class Treatment(Enum):
    FREE = 0
    OWN = 1
    OWN_FIRST = 2
    SHARED = 3

class Map:
    def __init__(
        self, store: bytes, tool_names: set[str], tool_marks: list[str], tools: Treatment, /
    ) -> None: ...
    def add(self, path: bytes, treatment: Treatment, own: bytes, /) -> None: ...

def start(folder: bytes, copy: bytes, journal: bytes, excuse: bytes, map: Map, /) -> None: ...
def join(folder: bytes, /) -> None: ...
