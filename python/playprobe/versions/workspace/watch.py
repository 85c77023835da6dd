"""The parent's half of the watch: says what each path means to a worker or a build."""

import os
import pwd
import shutil
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from playprobe import _watch
from playprobe._watch import Treatment
from playprobe.installation import PACKAGE, kit_files
from playprobe.versions.workspace.copying import SKIPPED_MARKS, SKIPPED_NAMES
from playprobe.versions.workspace.environment import counterpart
from playprobe.versions.workspace.journal import ESCAPED
from playprobe.versions.workspace.plan import Plan, Workspace, value_of

# Byte code stands for one version's source, so unlike the rest it cannot serve for all.
_TOOL_NAMES = {*SKIPPED_NAMES, "site-packages", "dist-packages"} - {"__pycache__"}
_USERS = Path("/etc/passwd")

_Rules = dict[Path, tuple[Treatment, Path]]
_FREE, _SHARED = (Treatment.FREE, Path()), (Treatment.SHARED, Path())


def watch_worker(plan: Plan, workspace: Workspace, journal: Path) -> None:
    """Paths into any version lead to the worker's copy, and no write reaches the user's files."""
    if plan.command and _needs_privileges(plan.command[0]):
        with journal.open("ab") as file:
            file.write(ESCAPED + b"\0")
        return
    originals = [Path(each) for each in plan.originals]
    rules: _Rules = dict.fromkeys(_homes(), _SHARED)
    # A build may have written its own folder into what it made.
    built = [plan.pristine, plan.built_in] if plan.setup.build else []
    rules |= {Path(each): (Treatment.OWN, workspace.copy) for each in built if each}
    rules |= dict.fromkeys(
        _resolved(tempfile.gettempdir(), workspace.root.parent, *plan.kept), _FREE
    )
    for folder in originals:
        if plan.partial:
            rules.setdefault(folder, _SHARED)
            rules |= {
                folder / each.name: (Treatment.OWN, each) for each in workspace.copy.iterdir()
            }
        else:
            rules[folder] = Treatment.OWN, workspace.copy
    for path in (*_installation(), *_outside_adapter(plan, workspace.copy)):
        if any(folder in path.parents for folder in originals):
            rules.setdefault(path, _SHARED)
    with suppress(OSError):
        workspace.users.write_bytes(_users_with_home(workspace.home))
        rules[_USERS.resolve()] = Treatment.OWN, workspace.users
    _start(rules, Treatment.SHARED, workspace, workspace.copy, journal)


def watch_build(originals: list[Path], folder: Path, workspace: Workspace, journal: Path) -> None:
    """A build reads in the user's folder only what its version lacks, such as a newer adapter."""
    rules: _Rules = dict.fromkeys(_resolved(tempfile.gettempdir()) + _installation(), _FREE)
    rules |= dict.fromkeys(originals, (Treatment.OWN_FIRST, folder))
    _start(rules, Treatment.FREE, workspace, folder, journal)


def _start(
    rules: _Rules, tools: Treatment, workspace: Workspace, copy: Path, journal: Path
) -> None:
    # In the home, so that it is wiped with that.
    paths = _watch.Map(bytes(workspace.home / ".written"), _TOOL_NAMES, [*SKIPPED_MARKS], tools)
    for path, (treatment, own) in rules.items():
        paths.add(bytes(path), treatment, bytes(own))
    _watch.start(bytes(workspace.root), bytes(copy), bytes(journal), bytes(workspace.excuse), paths)


def _needs_privileges(program: str) -> bool:
    """A watched process can gain none, which the launcher of snaps and `sudo` have to."""
    found = shutil.which(program)
    path = Path(found).resolve() if found else None
    return bool(path and (path.name == "snap" or path.stat().st_mode & stat.S_ISUID))


def _resolved(*paths: str | Path) -> list[Path]:
    return [Path(path).resolve() for path in paths]


def _installation() -> list[Path]:
    """playprobe and its interpreter, which may lie in a project's folder."""
    own = (PACKAGE, Path(_watch.__file__).parent, kit_files.FOLDER)
    return _resolved(*own, sys.prefix, sys.base_prefix)


def _homes() -> list[Path]:
    homes = [os.environ.get("HOME")]
    with suppress(KeyError):
        homes.append(pwd.getpwuid(os.getuid()).pw_dir)
    return _resolved(*filter(None, homes))


def _users_with_home(home: Path) -> bytes:
    """Java, among others, asks the list of users for the home. The first entry counts."""
    try:
        user = pwd.getpwuid(os.getuid())
    except KeyError:
        return _USERS.read_bytes()
    own = f"{user.pw_name}:x:{user.pw_uid}:{user.pw_gid}:{user.pw_gecos}:{home}:{user.pw_shell}\n"
    return os.fsencode(own) + _USERS.read_bytes()


def _outside_adapter(plan: Plan, copy: Path) -> list[Path]:
    """The user's files that the plan names, and their folders where the version has none such."""
    words = (plan.target,) if plan.kind == "file" else plan.command
    named = map(value_of, words)
    files = [Path(each) for each in (*named, *plan.code_files) if each.startswith("/")]
    found = [path for file in files for path in (file.parent.resolve() / file.name, file.resolve())]
    for folder in {file.parent for file in found}:
        if (own := counterpart(folder, plan.originals, copy)) and not own.exists():
            found.append(folder)
    return found
