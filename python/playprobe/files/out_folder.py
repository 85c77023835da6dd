"""Writes a job's files into `--out`, and loses none that are not that job's own.

docs/reference/reports.md has the rules.
"""

import fcntl
import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Literal

from playprobe.errors import PlayprobeError, Unfinished
from playprobe.files import manifest
from playprobe.files.manifest import Written, as_manifest, digest_of, read_manifest
from playprobe.files.writing import as_bytes, cannot_write, drafted, write_whole

log = logging.getLogger("playprobe")

# What has to make way for a new file, besides one that the same job wrote and nobody has changed.
# A scenario is found through the report, so any name will do for it: "nothing". A pipeline reads
# junit.xml by name, where an earlier run's must not pass for this one's: "ours", even if edited.
# And report.json is promised: "anything".
Displaces = Literal["nothing", "ours", "anything"]


class OutFolder:
    """Holds a run's files back until `commit`, so that an error leaves the folder as it was."""

    def __init__(self, path: Path, job: str) -> None:
        self.path, self.job = path, job
        self._known = read_manifest(path)
        self._contents: dict[str, bytes] = {}  # Not yet committed.
        self._current: set[str] = set()  # All of this run's.

    def add(self, name: str, content: str | bytes, displaces: Displaces = "ours") -> str:
        """Returns the name that the file gets, which is another if that one is taken."""
        content = as_bytes(content)
        name, is_there = self._choose(name, displaces, hashlib.sha256(content).hexdigest())
        if not is_there:
            self._contents[name] = content
        self._current.add(name)
        return name

    def give_up(self, files: Iterable[Path]) -> None:
        """Files that a run was given as input are the user's from then on, whoever wrote them."""
        given = {file.resolve() for file in files}
        if names := [name for name in self._known if (self.path / name).resolve() in given]:
            with self._locked():
                self._known = {n: each for n, each in self._known.items() if n not in names}
                self._save_manifest()

    def commit(self, result: object = None, *, final: bool = True) -> None:
        """If `final`, the job's earlier files go too. An error carries the `result`."""
        try:
            with self._locked():
                self._put_in_place()
                if final:  # Last, so that a kill leaves no report without its scenarios.
                    self._remove_earlier()
        except PlayprobeError as error:
            raise Unfinished(str(error), result) from None

    @contextmanager
    def growing(self, name: str, displaces: Displaces = "ours") -> Iterator[Path]:
        """Where to write a log, or a folder, that is on disk while the job runs. It is listed
        under a job of its own, so that no commit takes it for an earlier run's."""
        own = OutFolder(self.path, f"{self.job}-log")
        with own._locked():
            name, _ = own._choose(name, displaces)
            move = own._way_for(name)
            own._known[name] = Written(own.job, "")
            with drafted(self.path / manifest.FILE_NAME, as_manifest(own._known)) as listing:
                own._move_aside([move] if move else [])
                listing.replace(self.path / manifest.FILE_NAME)
        try:
            yield self.path / name
        finally:
            with suppress(PlayprobeError), own._locked():
                own._known.pop(name, None)
                if os.path.lexists(self.path / name):
                    own._known[name] = Written(own.job, digest_of(self.path / name))
                own._save_manifest()

    def _choose(self, wanted: str, displaces: Displaces, digest: str = "") -> tuple[str, bool]:
        """A name, and whether a file of the user's by that name has this very content."""
        folder, _, file = wanted.rpartition("/")
        if folder:
            folder = next(each for each in numbered(folder) if self._can_be_folder(each)) + "/"
        in_the_way = None
        for name in numbered(folder + file):
            path, written = self.path / name, self._known.get(name)
            is_ours = written is not None and written.is_unchanged(path)
            is_there = written is None and bool(digest) and digest == digest_of(path)
            if displaces == "anything" or (written and displaces == "ours"):
                is_there = False
                break
            if is_there or not os.path.lexists(path) or self._is_own(name):
                break
            in_the_way = in_the_way or (None if is_ours else path)
        if in_the_way and name not in self._current:
            log.warning(
                "%s is not as playprobe wrote it, so it stays. This run's is %s",
                in_the_way,
                self.path / name,
            )
        return name, is_there

    def _can_be_folder(self, name: str) -> bool:
        return os.path.isdir(self.path / name) or not os.path.lexists(self.path / name)  # noqa: PTH112

    def _is_own(self, name: str, job: str | None = None) -> bool:
        written = self._known.get(name)
        is_its = written is not None and written.job == (job or self.job)
        return is_its and self._known[name].is_unchanged(self.path / name)

    def _put_in_place(self) -> None:
        """Whatever needs room comes before the first file is touched."""
        moves = [move for name in self._contents if (move := self._way_for(name))]
        for name, content in self._contents.items():
            self._known[name] = Written(self.job, hashlib.sha256(content).hexdigest())
        # The manifest goes first: after a kill, a file that it misdescribes only counts as edited.
        contents = {manifest.FILE_NAME: as_manifest(self._known).encode(), **self._contents}
        with ExitStack() as stack:
            drafts = {
                name: stack.enter_context(drafted(self.path / name, content))
                for name, content in contents.items()
            }
            self._move_aside(moves)
            for name, draft in drafts.items():
                draft.replace(self.path / name)
        self._contents = {}

    def _way_for(self, name: str) -> tuple[str, str] | None:
        """Where the file by that name has to go, if it has to."""
        if not os.path.lexists(self.path / name) or self._is_own(name):
            return None
        written = self._known.get(name)
        if not written or not written.is_unchanged(self.path / name):
            return name, kept_name(self.path / name).relative_to(self.path).as_posix()
        aside = next(
            each
            for each in numbered(tagged(name, written.job))
            if not os.path.lexists(self.path / each) or self._is_own(each, written.job)
        )
        self._known[aside] = written
        return name, aside

    def _move_aside(self, moves: list[tuple[str, str]]) -> None:
        for name, aside in moves:
            (self.path / name).replace(self.path / aside)
        if kept := [f"{name} as {aside}" for name, aside in moves if aside not in self._known]:
            log.warning(
                "Kept in %s what may be yours, or edited: %s", self.path, ", ".join(sorted(kept))
            )

    def _remove_earlier(self) -> None:
        for name in self._known.keys() - self._current:
            if self._is_own(name):
                (self.path / name).unlink()

    def _save_manifest(self) -> None:
        write_whole(self.path / manifest.FILE_NAME, as_manifest(self._known))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Two jobs may share a folder, and each has to see what the other has listed."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            held = os.open(self.path, os.O_RDONLY)
            try:
                with suppress(OSError):  # A network's disk may have no locks.
                    fcntl.flock(held, fcntl.LOCK_EX)
                self._known = read_manifest(self.path)
                yield
            finally:
                os.close(held)
        except OSError as error:
            raise cannot_write(Path(error.filename or self.path), error) from None


def tagged(name: str, tag: object) -> str:
    """report.json becomes report.TAG.json."""
    path = PurePosixPath(name)
    return str(path.with_name(f"{path.stem}.{tag}{path.suffix}"))


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (tagged(name, number) for number in count(2))


def kept_name(path: Path) -> Path:
    """A free name for a file that has to make way, and must never be removed."""
    names = map(path.with_name, numbered(tagged(path.name, "kept")))
    return next(each for each in names if not os.path.lexists(each))
