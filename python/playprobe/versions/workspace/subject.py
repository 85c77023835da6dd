"""Subjects, and the private workspace and environment that each worker is launched in."""

import hashlib
import itertools
import os
import re
import shutil
import site
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.files.writing import reason_of
from playprobe.versions.workspace.environment import LLM_KEY, OWN_FOLDER, inherited, led_to_copy
from playprobe.versions.workspace.plan import Plan, Workspace
from playprobe.versions.workspace.watch import watch_worker
from playprobe.versions.workspace.wiping import remove

_HOME_FOLDERS = {
    "XDG_CACHE_HOME": ".cache",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "XDG_RUNTIME_DIR": ".run",
    "TMPDIR": ".tmp",
    "TEMP": ".tmp",
    "TMP": ".tmp",
}

_UNTRACED = re.compile("playprobe_(?!reset|step)")  # The other members of a library.

_FIXED_VARIABLES = {
    "PYTHONHASHSEED": "0",  # The order of a set of strings must be the same in every worker.
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONINSPECT": "",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMEXPR_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "MPLBACKEND": "Agg",
}


@dataclass(frozen=True)
class Launch:
    """How to start one worker. Its output belongs in `log`."""

    argv: list[str]
    env: dict[str, str]
    cwd: Path
    log: Path

    def discard(self) -> None:
        """Deletes the workspace, log included, once the worker has ended."""
        remove(self.log.parent)


class Subject:
    """One GAME at one version."""

    def __init__(self, game: str, plan: Plan, scratch: Path) -> None:
        self.game = game
        self.version = plan.version
        self.files = Path(plan.sources or plan.pristine) if plan.pristine else None
        self.can_be_sampled = plan.kind in ("builtin", "library")
        self.build = plan.setup.build if plan.kind in ("library", "exec") else None
        # A folder of the user's that the versions come from.
        self.origin = Path(plan.originals[-1]) if plan.originals else None
        self.command = plan.command  # Of an `exec:` game.
        self.story = Path(plan.pristine, plan.target) if plan.kind == "story" else None
        self.plan = plan
        self.scratch = scratch  # Deleted when the run ends.
        self.journal = scratch / f"{hashlib.sha256(os.fsencode(plan.pristine)).hexdigest()}.journal"
        self._launches = itertools.count(1)
        self._environment = _shared_environment(scratch)

    def __repr__(self) -> str:
        return f"Subject({self.game!r}, {self.version!r})"

    @cached_property
    def library_lines(self) -> dict[str, dict[int, str]]:
        """For each of a library's files, the function of each line that play could reach."""
        if self.plan.kind != "library":
            return {}
        folder = Path(self.plan.pristine)
        files: dict[str, dict[int, str]] = {}
        for library in (self.plan.target, *self.plan.linked):
            for file, functions in _core.library_lines(folder / library, folder).items():
                for line, name in functions.items():
                    if not _UNTRACED.match(name):
                        files.setdefault(file.as_posix(), {})[line] = name
        return files

    def profiled(self, samples_per_second: int) -> "Subject":
        """The same version, with traces that hold each step's own samples."""
        return self.set_up(
            trace="sample", samples_per_second=samples_per_second, replay_samples=False
        )

    def set_up(self, **changes: Any) -> "Subject":
        """The same version, with other values in its `Setup`."""
        setup = self.plan.setup._replace(**changes)
        return Subject(self.game, self.plan._replace(setup=setup), self.scratch)

    def writing_to(self, folder: Path) -> "Subject":
        """The same version, with workers that may write to this folder of the user's."""
        if str(folder.resolve()) in self.plan.originals:
            raise PlayprobeError(f"{folder} is the game's own folder: give one inside or beside it")
        plan = self.plan._replace(kept=(*self.plan.kept, str(folder.resolve())))
        return Subject(self.game, plan, self.scratch)

    def fingerprint(self) -> str:
        """Changes with the version's files, since a name like `.` means another game each day."""
        digest = hashlib.sha256()
        for file in sorted(self.files.rglob("*")) if self.files else []:
            if file.is_file() and not file.is_symlink():
                with file.open("rb") as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()

    def launch(self, program: str = "playprobe.worker") -> Launch:
        """Makes a new private copy of the version and a private home. Any thread may call it."""
        if self.plan.reads_clock and next(self._launches) in (2, 3):
            # These show whether play repeats. Within one second, srand(time(0)) would seem to.
            time.sleep(1.02 - time.time() % 1)
        try:
            workspace = Workspace(Path(tempfile.mkdtemp(prefix="worker-", dir=self.scratch)))
            if self.plan.pristine:
                shutil.copytree(self.plan.pristine, workspace.copy, symlinks=True)
            else:
                workspace.copy.mkdir()
            for folder in _HOME_FOLDERS.values():
                (workspace.home / folder).mkdir(mode=0o700, parents=True, exist_ok=True)
            for place, packages in self.plan.installed.items():
                if (link := workspace.copy / place).parent.is_dir() and not os.path.lexists(link):
                    link.symlink_to(packages)
            self.plan.write(workspace.plan)
            if self.plan.kind not in ("builtin", "story"):
                watch_worker(self.plan, workspace, self.journal)
        except OSError as error:
            raise PlayprobeError(
                f"cannot make a private copy of {self.version} in {self.scratch.parent}: "
                f"{reason_of(error)[:300]}. Free some space, use fewer jobs, or set TMPDIR"
            ) from None
        cwd = workspace.copy / self.plan.cwd
        env = led_to_copy(self._environment, self.plan.originals, workspace.copy)
        if self.plan.kind != "exec":  # The worker puts the version's folders in their order.
            env["PYTHONPATH"] = self._environment["PYTHONPATH"]
        env |= {"HOME": str(workspace.home), "PWD": str(cwd)}
        env |= {name: str(workspace.home / folder) for name, folder in _HOME_FOLDERS.items()}
        # A JVM heeds neither HOME nor TMPDIR.
        java = f'-Duser.home="{env["HOME"]}" -Djava.io.tmpdir="{env["TMPDIR"]}"'
        env["JAVA_TOOL_OPTIONS"] = f"{env.get('JAVA_TOOL_OPTIONS', '')} {java}".lstrip()
        env |= self.plan.variables
        if self.story and LLM_KEY in os.environ:  # No code but ours runs there.
            env[LLM_KEY] = os.environ[LLM_KEY]
        if self.plan.kind == "library":
            folders = [str(workspace.copy / folder) for folder in self.plan.first]
            folders += filter(None, [env.get("LD_LIBRARY_PATH")])
            env["LD_LIBRARY_PATH"] = os.pathsep.join(folders)
        argv = [sys.executable, "-P", "-m", program, str(workspace.plan)]
        return Launch(argv, env, cwd, workspace.log)


def _shared_environment(scratch: Path) -> dict[str, str]:
    env = inherited() | _FIXED_VARIABLES
    # With a folder per worker, Matplotlib would scan the machine's fonts at every start.
    env["MPLCONFIGDIR"] = str(scratch / "matplotlib")

    # A new home and working folder must not change what can be imported.
    env["PYTHONUSERBASE"] = site.getuserbase()
    entries = env["PYTHONPATH"].split(os.pathsep) if env.get("PYTHONPATH") else []
    path = [str(Path(entry).resolve()) for entry in entries]
    if str(OWN_FOLDER) not in (*path, *site.getsitepackages(), site.getusersitepackages()):
        path.append(str(OWN_FOLDER))
    env["PYTHONPATH"] = os.pathsep.join(path)
    return env
