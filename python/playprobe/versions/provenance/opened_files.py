"""Notices when an edited file is opened in the user's folder, for runs that escape the watch."""

import glob
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from inotify_simple import INotify, flags

from playprobe.errors import PlayprobeError


@lru_cache(maxsize=1)  # A version's folder stays fixed, and a run asks before and after play.
def changed_files(old: Path, new: Path) -> tuple[str, ...]:
    from playprobe.edits.files import Folder, is_play  # Only a comparison needs the parsers.

    before, after = Folder(old), Folder(new)
    files = sorted(filter(is_play, before.files | after.files))
    return tuple(file for file in files if not before.has_same(file, after))


@contextmanager
def noting_opened(originals: Collection[str], changed: Sequence[str]) -> Iterator[list[Path]]:
    """Once the context is left, the list has the files that any program opened meanwhile.

    Where the system will not tell, as when it has no watches to spare, that is all of them.
    """
    files = [Path(folder, file) for folder in originals for file in changed]
    files += [compiled for file in files for compiled in _byte_code(file)]
    opened = [*filter(Path.is_file, files)]
    watched = {}
    with ExitStack() as stack:
        with suppress(OSError):
            events = stack.enter_context(INotify())
            watched = {events.add_watch(file, flags.OPEN | flags.ONESHOT): file for file in opened}
        yield opened
        if watched:
            seen = (each.wd for each in events.read(timeout=0) if each.mask & flags.OPEN)
            opened[:] = [watched[number] for number in seen]


def refuse_opened(opened: Sequence[Path], who: str) -> None:
    if opened:
        raise PlayprobeError(
            f"{who} could not be watched, and may have read {opened[0]} in place of each "
            "version's own copy. Have it open its files by a path relative to the working folder, "
            "or run it as a 64-bit program that is no snap, on Linux 5.9 with seccomp and ptrace"
        )


def _byte_code(file: Path) -> list[Path]:
    """Python opens this, and not the source."""
    pattern = f"__pycache__/{glob.escape(file.stem)}.*.pyc"
    return list(file.parent.glob(pattern)) if file.suffix == ".py" else []
