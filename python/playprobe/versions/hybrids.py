"""An update as a list of edits, and hybrids: the new version with some of them undone."""

import filecmp
import glob
import os
import shutil
import threading
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath
from typing import TypeVar

from playprobe.edits.describing import by_file, short_id
from playprobe.edits.edit import Edit, Lines
from playprobe.edits.splitting import Split
from playprobe.errors import PlayprobeError
from playprobe.options.game_kinds import is_library
from playprobe.versions.authorship import with_commits
from playprobe.versions.building.build import build, is_compiled
from playprobe.versions.resolving.version import Surroundings, Version
from playprobe.versions.workspace import sanitizers
from playprobe.versions.workspace.plan import Plan
from playprobe.versions.workspace.subject import Subject
from playprobe.versions.workspace.wiping import remove

_T = TypeVar("_T")
_COMPILED_SOURCES: tuple[str, ...] = (
    ".c",
    ".cc",
    ".cpp",
    ".cxx",
    ".h",
    ".hh",
    ".hpp",
    ".hxx",
    ".inl",
    ".inc",
)
_COMPILED_SOURCES += (".cs", ".rs", ".go", ".zig", ".java", ".cmake")
_BUILD_FILES = ("Makefile", "CMakeLists.txt")
_BY_PRODUCTS = (".o", ".a", ".d", ".obj", ".gcda", ".gcno")


class Update:
    """The difference between two versions of a game. Its hybrids last as long as they do."""

    def __init__(self, old: Subject, new: Subject) -> None:
        self._old, self._new = old, new
        self._around = Surroundings(new.scratch, (new.scratch,), lambda _: None)
        self._hybrids: dict[frozenset[int], Subject | PlayprobeError] = {}
        self._locks: dict[frozenset[int], threading.Lock] = {}
        self._split: Split | None = None
        self._dependencies: int | None = None  # The index of that edit.
        self.notices: list[str] = []
        # Each edit, with the edits of the split that it stands for.
        found: list[tuple[Edit, list[int]]] = []
        if old.files and new.files:
            self._split = Split(old.files, new.files, self._is_no_edit)
            self.notices += self._split.notices
            edits = with_commits(self._split.edits, old.plan, new.plan)
            found = self._with_binaries_whole(edits)
            if swapped := _dependency_edit(old.plan, new.plan):
                self._dependencies = 0
                found.insert(0, (swapped, []))
        elif old.plan != new.plan:
            text = f"version {old.version} became {new.version}"
            found = [(_opaque(short_id(new.game, text), "version", text), [])]
        self.folders = self._split.folders if self._split else (None, None)
        self.edits = [edit for edit, _ in found]
        self._parts = [parts for _, parts in found]

    def hybrid(self, undone: Collection[int]) -> Subject:
        """The new version with these of `edits` undone. Any thread may call it."""
        if isinstance(made := self.attempt(undone), PlayprobeError):
            raise made
        return made

    def attempt(self, undone: Collection[int]) -> Subject | PlayprobeError:
        """The same, but one that does not build is the outcome of an experiment, and no error."""
        key = frozenset(undone)
        if not key:
            return self._new
        if not self._split:
            return self._old
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._hybrids:
                try:
                    self._hybrids[key] = self._make(self._split, key)
                except PlayprobeError as error:
                    self._hybrids[key] = error
                except OSError as error:
                    raise PlayprobeError(
                        f"cannot write a hybrid in {self._new.scratch.parent}: {error}. Free "
                        "some space, or set TMPDIR"
                    ) from None
        return self._hybrids[key]

    def _make(self, split: Split, undone: frozenset[int]) -> Subject:
        old, new = self._old.plan, self._new.plan
        assert self._new.files
        ids = sorted(self.edits[at].id for at in undone)
        name = f"{new.version} without {', '.join(ids) if len(ids) < 4 else f'{len(ids)} edits'}"
        contents = split.contents([part for at in undone for part in self._parts[at]])
        files = folder = self._around.new_folder()
        # Workers copy these files and never write to them, so links to them are safe.
        shutil.copytree(self._new.files, files, True, None, _link, dirs_exist_ok=True)
        for path in (files / file for file in contents):
            remove(path)
            for stale in path.parent.glob(f"__pycache__/{glob.escape(path.stem)}.*"):
                stale.unlink()
        for file, content in sorted(contents.items(), key=lambda each: each[1] is not None):
            _write(files, file, content, self._new.files / file)
        if self._new.build:
            originals = [Version(name, files, Path(each)) for each in new.originals]
            version = Version(name, files, self._new.origin, cwd=Path(new.cwd))
            product = Path(new.target).name if new.kind == "library" else ""
            folder = build(version, originals, new.setup, self._around, product)

        plan = old if _lacks_entry(new, folder) and not _lacks_entry(old, folder) else new
        first = (each for each in (*plan.first, *old.first) if (folder / each).is_dir())
        linked = (each for each in (*plan.linked, *old.linked) if (folder / each).is_file())
        plan = plan._replace(
            version=name,
            pristine=str(folder),
            sources=str(files) if new.sources else "",
            cwd=plan.cwd if (folder / plan.cwd).is_dir() else old.cwd,
            first=tuple(dict.fromkeys(first)),
            linked=tuple(dict.fromkeys(linked)),
            dependencies=(old if self._dependencies in undone else new).dependencies,
            reads_clock=old.reads_clock or new.reads_clock,
            setup=new.setup,
            installed=new.installed,
        )
        if plan.kind == "library":
            if not (folder / plan.target).is_file():
                raise PlayprobeError(f"version {name} has no {plan.target} after its build")
            plan = plan._replace(variables=sanitizers.variables(folder / plan.target))
            if not self._new.build and plan.target in contents:
                # Its debug information names the folder that the old one was played from.
                plan = plan._replace(built_in=old.built_in or old.pristine)
            elif not self._new.build:
                plan = plan._replace(built_in=new.built_in or new.pristine)
        return Subject(self._new.game, plan, self._new.scratch)

    def _is_no_edit(self, file: str) -> bool:
        path = PurePosixPath(file)
        if path.suffix == ".pyc" or path.parts[0].endswith((".dist-info", ".egg-info")):
            return True
        if path.parts[0] == "bin" and (self._old.plan.dependencies or self._new.plan.dependencies):
            return True
        if self._new.plan.kind not in ("library", "exec"):
            return False
        if "CMakeFiles" in path.parts or path.name == "CMakeCache.txt":
            return True
        if not self._new.build:
            return path.suffix in _BY_PRODUCTS and self._new.plan.kind == "library"
        return self._is_built(file, self._old) or self._is_built(file, self._new)

    def _is_built(self, file: str, subject: Subject) -> bool:
        """Whether the build made this file again, or would have."""
        assert subject.files
        stale, fresh = subject.files / file, Path(subject.plan.pristine, file)
        if not stale.is_file():
            return fresh.is_file()
        if file == subject.plan.target or not fresh.is_file():
            return True
        if is_compiled(stale):  # The build has dated it 1970, and left that unless it made it.
            return fresh.stat().st_mtime > 1 or stale.suffix in _BY_PRODUCTS
        return not filecmp.cmp(stale, fresh, shallow=False)

    def _with_binaries_whole(self, edits: list[Edit]) -> list[tuple[Edit, list[int]]]:
        """With no build, a source's edits can be undone only all at once, with the binary."""
        apart = [(edit, [at]) for at, edit in enumerate(edits)]
        if self._new.build or self._new.plan.kind not in ("library", "exec"):
            return apart
        binaries = [at for at, edit in enumerate(edits) if self._is_program(edit.file)]
        if not binaries:
            return apart
        sources = [at for at, edit in enumerate(edits) if _is_compiled_source(edit.file)]
        parts = [edits[at] for at in (*sources, *binaries)]
        binary = edits[binaries[0]]
        text = f"changed {binary.file}"
        if sources:
            text += f", with {len(sources)} edit(s) to its sources"
            self.notices.append(
                f"The {len(sources)} edit(s) to the sources of {binary.file} count as one. With "
                "--build, each is tested alone."
            )
        commits = {part.commit for part in parts[: len(sources) or None]}
        whole = replace(
            binary,
            # A binary differs from build to build, and its sources do not.
            id=short_id([part.id for part in parts[: len(sources) or None]]),
            text=text,
            pieces=_chained(parts, lambda part: part.pieces),
            runs=_merged(part.runs for part in parts),
            old_runs=_merged(part.old_runs for part in parts),
            near=_merged(part.near for part in parts),
            words=_chained(parts, lambda part: part.words),
            context=_chained(parts, lambda part: part.context),
            old_numbers=_chained(parts, lambda part: part.old_numbers),
            new_numbers=_chained(parts, lambda part: part.new_numbers),
            opaque=True,
            is_play=True,
            commit=commits.pop() if len(commits) == 1 else "",
        )
        apart[binaries[0]] = (whole, [*sources, *binaries])
        taken = {*sources, *binaries[1:]}
        return [each for at, each in enumerate(apart) if at not in taken]

    def _is_program(self, file: str) -> bool:
        paths = (each.files / file for each in (self._old, self._new) if each.files)
        if is_library(file) or file.endswith((".exe", ".dll", ".jar", ".class")):
            return True
        return any(path.is_file() and is_compiled(path) for path in paths)


def _is_compiled_source(file: str) -> bool:
    return file.endswith(_COMPILED_SOURCES) or PurePosixPath(file).name in _BUILD_FILES


def _chained(parts: list[Edit], of: Callable[[Edit], tuple[_T, ...]]) -> tuple[_T, ...]:
    return tuple(dict.fromkeys(each for part in parts for each in of(part)))


def _merged(all_lines: Iterable[Lines]) -> Lines:
    return by_file((file, n) for lines in all_lines for file in lines for n in lines[file])


def _opaque(name: str, place: str, text: str, words: tuple[str, ...] = ()) -> Edit:
    return Edit(name, "", 0, place, text, (), {}, {}, {}, words, (), (), (), opaque=True)


def _dependency_edit(old: Plan, new: Plan) -> Edit | None:
    before, after = (
        {each.name.lower(): each.version for each in distributions(path=list(plan.dependencies))}
        for plan in (old, new)
    )
    names = sorted(name for name in before | after if before.get(name) != after.get(name))
    if not names:
        return None
    parts = [f"{n} {before.get(n, '(none)')} became {after.get(n, '(none)')}" for n in names]
    more = f", and {len(parts) - 2} more" if len(parts) > 2 else ""
    text = f"dependencies: {', '.join(parts[:2])}{more}"
    return _opaque(short_id(parts), "dependencies", text, tuple(names))


def _lacks_entry(plan: Plan, folder: Path) -> bool:
    """Whether the file that the plan starts from is not among these."""
    entries = plan.command if plan.kind == "exec" else (plan.target,)
    base = Path(plan.cwd if plan.kind == "exec" else "")
    own = (base / each for each in entries if os.path.lexists(Path(plan.pristine, base, each)))
    return not all(os.path.lexists(folder / each) for each in own)


def _link(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # The cache of releases may be on another disk.
        shutil.copy2(source, target)


def _write(root: Path, file: str, content: bytes | Path | None, model: Path) -> None:
    path = root / file
    if content is None:
        # An empty folder would still import, as a namespace package.
        for folder in PurePosixPath(file).parents[:-1]:
            for empty in (root / folder / "__pycache__", root / folder):
                with suppress(OSError):
                    empty.rmdir()
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        path.write_bytes(content)
        shutil.copymode(model, path)
    elif content.is_symlink():
        path.symlink_to(content.readlink())
        return
    else:
        shutil.copy(content, path)
    # Newer than anything that was made from it, but not so new that wiping would miss a write.
    os.utime(path, (time.time() - 2,) * 2)
