"""Writes files whole, and makes a game's text fit for them."""

import errno
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playprobe.errors import PlayprobeError

_UNFIT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def printable(text: str) -> str:
    """Replaces what XML or UTF-8 cannot hold."""
    return _UNFIT.sub("\ufffd", text)


def write_whole(path: Path, content: str | bytes) -> None:
    """Replaces the file in one move, so that neither a reader nor a kill leaves half of it."""
    path = path.resolve() if path.is_symlink() else path
    with drafted(path, content) as draft:
        draft.replace(path)


@contextmanager
def drafted(path: Path, content: str | bytes) -> Iterator[Path]:
    """A hidden file beside `path`, ready to take its place. It goes unless it has been moved."""
    draft = path.with_name(f".playprobe-{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(as_bytes(content))
        if os.path.isfile(path):  # noqa: PTH113  False for a name that is too long.
            shutil.copymode(path, draft)
        yield draft
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def reason_of(error: OSError) -> str:
    """A failed copy of a folder lists every file, with the cause at the end of each."""
    if isinstance(error, shutil.Error) and isinstance(error.args[0], list):
        return str(error.args[0][0][2]).partition(": ")[0]
    return str(error)


def cannot_write(path: Path, error: OSError) -> PlayprobeError:
    fix = "Make room on that disk, or choose" if error.errno in NO_ROOM else "Choose"
    return PlayprobeError(f"cannot write {path}: {error.strerror}. {fix} another folder")
