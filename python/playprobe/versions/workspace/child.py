"""A game's process in its private workspace. It ends with its parent, however that ends."""

import fcntl
import os
import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.formats.scene import Error
from playprobe.versions.workspace.plan import Workspace
from playprobe.versions.workspace.subject import Launch
from playprobe.versions.workspace.watched import join_watch

MAX_TURN_BYTES = 8 << 20
_LOG_BYTES = 6000
_PYTHON_FRAME = re.compile(r'File "([^"]+)", line (\d+),? in (\S+)')


class Child:
    def __init__(
        self,
        launch: Launch,
        argv: Sequence[str],
        variables: Mapping[str, str],
        *,
        terminal: int = subprocess.DEVNULL,
        inherited: Sequence[int] = (),
    ) -> None:
        self._launch = launch
        self._searched = 0  # Bytes of its log.
        is_worker = list(argv[: len(launch.argv)]) == launch.argv  # Which joins by itself.
        workspace = Workspace(launch.log.parent)
        lifeline, self._held = os.pipe()
        try:
            with launch.log.open("ab") as log:
                self._process = subprocess.Popen(
                    argv,
                    cwd=launch.cwd,
                    env=launch.env | dict(variables),
                    stdin=terminal,
                    stdout=terminal,
                    stderr=log,
                    pass_fds=(lifeline, *inherited),
                    start_new_session=True,
                    preexec_fn=None if is_worker else lambda: join_watch(workspace),
                )
            # The kernel kills the group when the other end closes, even while the game spins.
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, -self._process.pid)
            fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        except OSError as error:
            os.close(self._held)
            raise PlayprobeError(f"cannot start {argv[0]}: {error.strerror}") from None
        finally:
            os.close(lifeline)

    def threads(self) -> list[Path]:
        """The folders under /proc of its own and its descendants'."""
        found: list[Path] = []
        waiting = [str(self._process.pid)]
        while waiting:
            with suppress(OSError):
                for thread in Path("/proc", waiting.pop(), "task").iterdir():
                    found.append(thread)
                    waiting += (thread / "children").read_text().split()
        return found

    def overgrown(self, megabytes: int, *, is_worker: bool = False) -> Error | None:
        """A worker's memory does not count against the processes that it starts."""
        itself, others = [self._process.pid], _core.descendants(self._process.pid)
        groups = [itself, others] if is_worker else [itself + others]
        if any(_core.outgrown(group, megabytes) for group in groups):
            return Error("crash", f"The game used more than {megabytes} MB")
        return None

    def dead_thread(self) -> Error | None:
        """That of one which has died since this was last asked."""
        start, self._searched = self._searched, self._launch.log.stat().st_size
        if fault := _core.dead_thread(self._launch.log, start):
            signature, summary, detail = fault
            return Error("crash", summary, detail.replace(f"{self._launch.cwd}/", ""), signature)
        return None

    def hang(self, seconds: float) -> Error:
        self._process.terminate()
        self.wait(2)
        return Error("hang", f"A turn took more than {seconds:g} s", self._crash_report(), "hang")

    def death(self) -> Error | None:
        """Once its output has closed. None if it exited with status 0."""
        if not (status := self.wait(2)):
            return None
        how = signal.Signals(-status).name if -signal.SIGSYS <= status < 0 else f"status {status}"
        words = self._crash_report()
        if status > 0 and (frames := _PYTHON_FRAME.findall(words)):
            (file, line, function), kind = frames[-1], words.splitlines()[-1].partition(":")[0]
            return Error("crash", f"{kind} in {function}, {Path(file).name}:{line}", words)
        return Error("crash", f"The game's process ended with {how}", words)

    def end(self) -> None:
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
        os.close(self._held)
        self._process.wait()
        self._launch.discard()

    def wait(self, seconds: float) -> int | None:
        """Its status, if it ends in that time."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def _crash_report(self) -> str:
        with self._launch.log.open("rb") as log:
            log.seek(max(self._launch.log.stat().st_size - _LOG_BYTES, 0))
            return log.read().decode(errors="replace").replace(f"{self._launch.cwd}/", "").strip()
