"""Writes text files whole, and makes a game's text fit for them."""

import os
import re
from pathlib import Path

from playprobe.errors import PlayprobeError

_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replaces what XML or UTF-8 cannot hold."""
    return _UNFIT.sub("\ufffd", text)


def write_whole(path: Path, text: str) -> None:
    """Replaces the file in one move, so that neither a reader nor a kill leaves half of it."""
    path = path.resolve() if path.is_symlink() else path
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(text.encode())
        draft.replace(path)
    except OSError as error:
        raise PlayprobeError(f"cannot write {path}: {error.strerror}") from None
