"""Writes out the files of a commit without touching the repository's work tree or index."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.copying import VERSION_LIMIT, TooLarge
from playprobe.versions.workspace.environment import inherited

# Git sets these for a hook, where they would tie every command to the commit in progress.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "core.splitIndex=false",
)
_LINK, _SUBMODULE = "120000", "160000"
_ATTRIBUTES = ".gitattributes"
_MESSAGE_FORMAT = "--format=%H%n%s%n%b"


class Commit(NamedTuple):
    commit: str
    subject: str
    body: str


class _Entry(NamedTuple):
    mode: str
    object: str
    size: int
    path: str


def find_repositories(*folders: Path) -> list[Path]:
    """The tops of the repositories that hold these folders. There is at least one."""
    results = [_run(folder, "rev-parse", "--show-toplevel") for folder in folders]
    tops = [os.fsdecode(each.stdout).removesuffix("\n") for each in results if not each.returncode]
    if tops:
        return [Path(top).resolve() for top in dict.fromkeys(tops)]
    places = " or ".join(dict.fromkeys(map(str, folders)))
    raise PlayprobeError(
        f"a git: version needs a repository, and there is none at {places} "
        f"({_reason(results[0])}). Run playprobe inside the game's repository, or give the "
        "version as a folder"
    )


def find_commit(repositories: Sequence[Path], ref: str) -> tuple[Path, str]:
    """The first of the repositories that knows the name, and the commit that it means there."""
    for repository in repositories:
        # In two steps, because a suffix would become part of a search such as `:/fix`.
        found = _resolve(repository, ref)
        if commit := found and _resolve(repository, f"{found}^{{commit}}"):
            return repository, commit
    listed = ("for-each-ref", "--count=8", "--sort=-creatordate", "--format=%(refname:short)")
    recent = os.fsdecode(_git(repositories[0], *listed)).split()
    choices = f" Its latest tags and branches: {', '.join(recent)}." if recent else ""
    raise PlayprobeError(
        f"version git:{ref}: the repository {repositories[0]} has no such commit, tag or branch."
        f"{choices} In a shallow clone, run `git fetch --unshallow --tags` first"
    )


def answer(folder: Path, *arguments: str) -> str:
    """What a git command prints, or "" if it fails."""
    result = _run(folder, *arguments)
    return "" if result.returncode else os.fsdecode(result.stdout).removesuffix("\n")


def has_folder(repository: Path, commit: str, folder: Path) -> bool:
    return folder == Path() or bool(_resolve(repository, f"{commit}:{folder.as_posix()}"))


def export(
    repository: Path, commit: str, folder: Path, target: Path, name: str, say: Callable[[str], None]
) -> None:
    """Writes `folder` of the commit to `target / folder`, as a checkout would have it.

    `git archive` would not do: it drops and rewrites files as `.gitattributes` tells it to.
    """
    everything = _list(repository, commit)
    prefix = "" if folder == Path() else f"{folder.as_posix()}/"
    entries = [entry for entry in everything if f"{entry.path}/".startswith(prefix)]
    if any(entry.mode == _LINK for entry in entries):
        entries = everything  # The link may lead to another part of the repository.
    if VERSION_LIMIT.exceeded_by(len(entries), sum(entry.size for entry in entries)):
        raise TooLarge(name, VERSION_LIMIT)

    (target / folder).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="playprobe-index-") as private:
        index = Path(private) / "index"
        paths = b"".join(os.fsencode(entry.path) + b"\0" for entry in entries)
        _git(repository, "read-tree", commit, index=index)
        checkout = ("checkout-index", "--force", "-z", "--stdin", f"--prefix={target}/")
        tree = _without_attributes(repository, entries, Path(private) / "tree")
        _git(repository, *checkout, index=index, stdin=paths, tree=tree)

    for entry in entries:
        if entry.mode != _SUBMODULE:
            continue
        inner = repository / entry.path
        if (inner / ".git").exists() and _resolve(inner, f"{entry.object}^{{commit}}"):
            export(inner, entry.object, Path(), target / entry.path, name, say)
        else:
            say(
                f"{name} is played without its submodule {entry.path}, whose commit is not here. "
                "`git submodule update --init` fetches it."
            )


def _without_attributes(repository: Path, entries: Sequence[_Entry], tree: Path) -> Path:
    """Links to all else in the work tree, where a filter may have its script.

    With no .gitattributes in its work tree, git takes those of the index.
    """
    folders = {folder for entry in entries for folder in Path(entry.path).parents}
    holders = [each for each in folders if (repository / each / _ATTRIBUTES).exists()]
    made = {Path(), *holders, *(up for each in holders for up in each.parents)}
    for folder in sorted(made):
        (tree / folder).mkdir()
        for path in (repository / folder).iterdir():
            if path.name not in (_ATTRIBUTES, ".git") and folder / path.name not in made:
                (tree / folder / path.name).symlink_to(path)
    return tree


def ignored(folder: Path, *, private: bool = False) -> list[str]:
    """The files and folders below it that git ignores, relative to it.

    A folder that is in no repository, or is itself ignored, has none. For `private` its own
    .gitignore and those above it count all the same, and so does any `.env` that is not tracked.
    """
    listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    listing += ["--exclude=.env"] * private
    if _run(folder, "check-ignore", "--quiet", ".").returncode == 1:
        found = _names(_git(folder, *listing))
        for row in _names(_git(folder, "ls-files", "-z", "--stage")):
            path = row.partition("\t")[2]
            if row.startswith(_SUBMODULE) and (folder / path / ".git").exists():
                found += [f"{path}/{each}" for each in ignored(folder / path, private=private)]
        return [each for each in found if each != "."]
    if not private:
        return []
    listing += [f"--exclude-from={file}" for file in _ignore_files_above(folder)]
    with tempfile.TemporaryDirectory(prefix="playprobe-index-") as empty:
        _git(Path(empty), "init", "--quiet", "--bare")
        return _names(_git(folder, f"--git-dir={empty}", *listing, tree=folder))


def _ignore_files_above(folder: Path) -> list[Path]:
    """From the repository's top down, but for those that would leave nothing of the folder."""
    top = next((each for each in folder.parents if (each / ".git").exists()), None)
    above = [each for each in reversed(folder.parents) if top and each.is_relative_to(top)]
    files = filter(Path.is_file, (each / ".gitignore" for each in above))
    return [file for file in files if not {b"*", b"/*", b"**"} & set(file.read_bytes().split())]


def _names(listing: bytes) -> list[str]:
    return [name.removesuffix("/") for name in os.fsdecode(listing).split("\0")[:-1]]


def _list(repository: Path, commit: str) -> list[_Entry]:
    entries = []
    for line in _git(repository, "ls-tree", "-r", "-l", "-z", commit).split(b"\0")[:-1]:
        details, path = os.fsdecode(line).split("\t", 1)
        mode, _, name, size = details.split()
        entries.append(_Entry(mode, name, int(size) if size.isdigit() else 0, path))
    return entries


def _resolve(repository: Path, name: str) -> str:
    result = _run(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
    return result.stdout.decode().strip() if result.returncode == 0 else ""


def messages(repository: Path, commits: str, paths: list[str], limit: int) -> list[Commit]:
    """Newest first, merges left out."""
    options = ("--no-merges", "--no-show-signature", "--encoding=UTF-8", "-z", _MESSAGE_FORMAT)
    log = _git(repository, "log", *options, f"--max-count={limit}", commits, "--", *paths)
    return [Commit(*each.split("\n", 2)) for each in log.decode(errors="replace").split("\0")[:-1]]


def writers(repository: Path, since: str, until: str, file: Path) -> dict[int, str]:
    """The commit of each line written after `since`, or "" if it has none yet.

    With no `until`, the lines are the work tree's.
    """
    found = _blame(repository, file, f"^{since}", *filter(None, [until]))
    return {line: commit if commit.strip("0") else "" for line, commit in found if commit[0] != "^"}


def removers(repository: Path, since: str, until: str, file: Path) -> dict[int, str]:
    """For each line that the file had at `since`, the commit that took it away."""
    listed = _run(repository, "rev-list", "--first-parent", "--parents", f"{since}..{until}")
    rows = map(str.split, listed.stdout.decode().splitlines())
    # Blame marks the oldest commit with a caret, in place of its last digit.
    following = {row[1][:32]: row[0] for row in rows if len(row) > 1}
    found = _blame(repository, file, "--reverse", "--first-parent", f"{since}..{until}")
    return {line: following.get(commit.lstrip("^")[:32], "") for line, commit in found}


def last_change(repository: Path, since: str, until: str, file: Path) -> str:
    """The latest commit after `since` to change the file, or "" if the work tree has."""
    path = f":(literal){file.as_posix()}"
    if not until and _run(repository, "diff-index", "-p", "HEAD", "--", path).stdout:
        return ""
    found = _run(repository, "rev-list", "-1", f"{since}..{until or 'HEAD'}", "--", path)
    return found.stdout.decode().strip()


def first_changed(repository: Path, commit: str, files: Sequence[Path]) -> Path | None:
    """The first of the work tree's tracked files that the commit has otherwise, or not at all."""
    listing = ("diff-index", "--name-only", "-z", commit)
    touched = set(map(Path, _names(_git(repository, *listing)))) if files else set()
    for file in filter(touched.__contains__, files):
        if _git(repository, "diff-index", "-p", commit, "--", f":(literal){file.as_posix()}"):
            return file
    return None


def _blame(repository: Path, file: Path, *arguments: str) -> list[tuple[int, str]]:
    """Nothing for a file that git does not know."""
    options = ("-l", "-s", "-w", "--root", "--no-textconv")
    rows = _run(repository, "blame", *options, *arguments, "--", file.as_posix()).stdout
    commits = (row.partition(b" ")[0].decode() for row in rows.split(b"\n")[:-1])
    return [(line, commit or "^") for line, commit in enumerate(commits, 1)]


def _git(
    folder: Path,
    *arguments: str,
    index: Path | None = None,
    stdin: bytes = b"",
    tree: Path | None = None,
) -> bytes:
    options = [f"--work-tree={tree}"] if tree else []
    result = _run(folder, *options, *arguments, index=index, stdin=stdin)
    if result.returncode != 0:
        raise PlayprobeError(f"git {arguments[0]} failed in {folder}: {_reason(result)}")
    return result.stdout


def _run(
    folder: Path, *arguments: str, index: Path | None = None, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    env = {name: value for name, value in inherited().items() if name not in _HOOK_VARIABLES}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    settings = [part for setting in _SETTINGS for part in ("-c", setting)]
    command = ["git", "-C", str(folder), *settings, *arguments]
    try:
        return subprocess.run(command, env=env, input=stdin, capture_output=True, check=False)
    except FileNotFoundError:
        raise PlayprobeError(
            "git: versions and --cluster need the program git: install it"
        ) from None


def _reason(result: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(result.stderr.decode(errors="replace").split())[:500]
