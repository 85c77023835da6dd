"""Opens an extractor's file as the kind that its ending names."""

from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.knowledge.extracting.extractor import Extractor
from playprobe.knowledge.extracting.scripts import ScriptExtractor

MAX_BYTES = 2 << 20


def load_extractor(path: str | Path) -> Extractor:
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".json", ".py"):
        raise PlayprobeError(
            f"{path} is no extractor: name a .json file of regular expressions, or a .py script"
        )
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PlayprobeError(f"cannot read the extractor {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise PlayprobeError(
            f"{path} is over the {MAX_BYTES >> 20} MB that an extractor may be: split it"
        )
    if suffix == ".py":
        return ScriptExtractor(path, content)
    from playprobe.knowledge.extracting.patterns import (
        PatternExtractor,  # Its library is slow to import.
    )

    return PatternExtractor(path, content)
