"""Judges, by the files that the games opened, whether each version was played as itself."""

import filecmp
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from playprobe.errors import PlayprobeError, some_of
from playprobe.installation import PACKAGE, kit_files
from playprobe.versions.provenance.node_packages import check_borrowed
from playprobe.versions.provenance.opened_files import changed_files, noting_opened, refuse_opened
from playprobe.versions.resolving import git
from playprobe.versions.workspace.copying import CACHE_MARK, holds_tools
from playprobe.versions.workspace.environment import counterpart
from playprobe.versions.workspace.journal import Journal

if TYPE_CHECKING:
    from playprobe.versions.workspace.subject import Subject

_MAX_COMPARED_BYTES = 4 << 20


@contextmanager
def guarding_originals(subjects: Sequence["Subject"]) -> Iterator[None]:
    """For the time of play. It stands in for the watch, should a game escape that."""
    folders = [subject.files for subject in subjects if subject.files]
    changed = changed_files(*folders) if len(folders) == 2 else ()
    with noting_opened(subjects[-1].plan.originals, changed) as opened:
        yield
    if any(Journal(subject.journal).escaped for subject in subjects):
        refuse_opened(opened, "the game")


def check_provenance(subjects: Sequence["Subject"]) -> list[str]:
    """Raises an error if any was not. Returns notices."""
    journals = {subject: Journal(subject.journal) for subject in subjects if subject.files}
    for subject, journal in journals.items():
        plan = subject.plan
        check_entered(journal, plan.originals, Path(plan.pristine), f"version {subject.version}")
    notices = []
    if len(journals) == 2:
        changed = changed_files(*(subject.files or Path() for subject in journals))
        for subject, journal in journals.items():
            _check_adapter(subject, journal)
            _check_caches(subject, journal, changed)
            _check_twins(subject, journal, changed, subjects)
            _check_siblings(subject, journal)
            check_borrowed(subject.plan, journal)
            if sought := journal.sought(subject.plan.ignored):
                _check_products(subject, sought, changed, journals.values())
                notices.append(
                    f"The game looked for {some_of(sought)}, which git ignores. Both versions were "
                    "played without, as a commit has no such files."
                )
    if any(journal.escaped for journal in journals.values()):
        notices.append(
            "The game's files could not be watched, so what it wrote to an absolute path went "
            "there. The watch needs Linux 5.9 with seccomp and ptrace, and a 64-bit program that "
            "is no snap."
        )
    return notices


def explain_failure(message: str, subjects: Sequence["Subject"]) -> str:
    """Adds which files of the user's the game went without, if the message may be about them."""
    for subject in subjects:
        plan, journal = subject.plan, Journal(subject.journal)
        named = (each for each in plan.ignored if mentions(message, each))
        if ignored := sorted({*journal.sought(plan.ignored), *named}):
            return (
                f"{message}\nBeside a commit, version {plan.version} is played without what git "
                f"ignores, such as {some_of(ignored)}. Commit that, say how to make it with "
                "--build, or give both versions as folders"
            )
        for path in (Path(folder, each) for folder in plan.originals for each in journal.missed):
            if str(path) in message and path.is_file():
                return (
                    f"{message}\n{path} means each version's own copy, and {plan.version} has "
                    "none. If it only serves the adapter, move both to a folder of their own"
                )
    return message


def check_entered(journal: Journal, originals: Collection[str], files: Path, who: str) -> None:
    """The watch cannot swap a program that is started, or a folder that is gone into."""
    for path in journal.entered:
        own = counterpart(path, originals, files)
        if not path.exists() or (own and own.is_file() and not _starts_alike(path, own)):
            raise PlayprobeError(
                f"{who} ran or went into {path}, and not its own copy of that. Give the path "
                "relative to the working folder"
            )


def mentions(message: str, path: str) -> bool:
    """As a path or a module, and not as a word such as `build`."""
    name, module = Path(path).name, Path(path).name.partition(".")[0] or Path(path).name
    forms = rf"[/'\".]({re.escape(name)}|{re.escape(module)})[/'\"]"
    return bool(re.search(forms, message)) or ("." in name and name in message)


def _starts_alike(program: Path, own: Path) -> bool:
    with program.open("rb") as theirs, own.open("rb") as ours:
        # A script's interpreter opens it again, and then gets the copy.
        if (line := theirs.readline(256)).startswith(b"#!"):
            return line == ours.readline(256)
    return filecmp.cmp(program, own, shallow=False)


def _check_adapter(subject: "Subject", journal: Journal) -> None:
    """A file that the command names and the version lacks is an adapter, unless it is the game."""
    theirs = [
        word
        for word in subject.command
        if word in journal.read
        and any(map(Path(word).is_relative_to, subject.plan.originals))
        and not any(map(holds_tools, Path(word).parents))
    ]
    if theirs and all(path.startswith("/") for path in journal.read):
        raise PlayprobeError(
            f"version {subject.version} ran {theirs[0]}, which it does not have, and read none of "
            "its own files. If that is the game, add it to the version or make it with --build"
        )


def _check_caches(subject: "Subject", journal: Journal, changed: Sequence[str]) -> None:
    """Such a folder, like Cargo's `target`, often holds what was built from one version."""
    for path in map(Path, sorted(journal.read) if changed else ()):
        holder = max(filter(path.is_relative_to, subject.plan.originals), key=len, default=None)
        folders = [each for each in path.parents if holder and Path(holder) in each.parents]
        if any((each / CACHE_MARK).exists() for each in folders) and not any(
            map(holds_tools, folders)
        ):
            raise PlayprobeError(
                f"version {subject.version} read {path}, from a folder that copies leave out for "
                f"its {CACHE_MARK}, so every version plays this one file. Say how to make it with "
                "--build, or move it out of the version if all are to share it"
            )


def _check_twins(
    subject: "Subject", journal: Journal, changed: Sequence[str], subjects: Sequence["Subject"]
) -> None:
    """An installed copy, or a third checkout, may have been read in place of an edited file."""
    unread: dict[str, list[str]] = {}
    for file in changed:
        if file not in journal.read and Path(subject.plan.pristine, file).is_file():
            unread.setdefault(Path(file).name, []).append(file)
    for path in _read_elsewhere(subject, journal):
        for file in unread.get(path.name, ()):
            if any(_is_like(path, Path(each.plan.pristine, file)) for each in subjects):
                raise PlayprobeError(
                    f"version {subject.version} read {path} and never its own {file}, which the "
                    "update changes. Have the game read its files from its own folder. For an "
                    "installed copy, uninstall it, or install the game as editable"
                )


def _check_siblings(subject: "Subject", journal: Journal) -> None:
    """A commit stands for one folder, and the game may read the work tree's other folders."""
    plan = subject.plan
    if not plan.commit:
        return
    repository = Path(plan.repository)
    files = [
        path.relative_to(repository)
        for path in _read_elsewhere(subject, journal)
        if path.is_relative_to(repository)
        and not any(map(path.is_relative_to, filter(None, (*plan.originals, plan.adapter_folder))))
    ]
    if file := git.first_changed(repository, plan.commit, files):
        raise PlayprobeError(
            f"version {subject.version} read {repository / file}, which lies outside its folder "
            f"and has changed since that commit. Give a folder that holds both, such as "
            f"{repository}, as the other version"
        )


def _read_elsewhere(subject: "Subject", journal: Journal) -> Iterator[Path]:
    """Outside the version, but for playprobe's own files and an adapter."""
    ours = (subject.scratch, PACKAGE.resolve(), kit_files.FOLDER.resolve())
    for path in map(Path, sorted(journal.read - {subject.plan.target, *subject.command})):
        if path.is_absolute() and not any(map(path.is_relative_to, ours)):
            yield path


def _is_like(one: Path, other: Path) -> bool:
    """Whether they are the same, or have most of their lines in common."""
    if not (one.is_file() and other.is_file() and one.stat().st_size):
        return False
    if max(one.stat().st_size, other.stat().st_size) > _MAX_COMPARED_BYTES:
        return filecmp.cmp(one, other, shallow=False)
    ours, theirs = (set(each.read_bytes().splitlines()) for each in (one, other))
    return len(ours & theirs) > len(ours | theirs) / 2


def _check_products(
    subject: "Subject", sought: Sequence[str], changed: Sequence[str], journals: Collection[Journal]
) -> None:
    """An edit that reaches play only through an ignored file would seem to have no effect.

    As for `make`, a file may have been made from those that are no newer than it.
    """
    if subject.build or not subject.files:
        return
    read = {file for journal in journals for file in journal.read}
    unread = [file for file in changed if file not in read and (subject.files / file).is_file()]
    for entry in sought:
        product = Path(subject.plan.original, entry)
        files = [each for each in (product, *product.rglob("*")) if each.is_file()]
        if product.name.startswith(".") or not files:  # Settings, such as `.env`.
            continue
        made = max(each.stat().st_mtime for each in files)
        for file in unread:
            if (subject.files / file).stat().st_mtime <= made:
                raise PlayprobeError(
                    f"the game looked for {entry}, which git ignores, and never read {file}, which "
                    "the update changes. If the one is made from the other, say how with --build, "
                    f"or give both versions as folders. If not, move {entry} away"
                )
