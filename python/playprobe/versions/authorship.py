"""Finds the commit that made each edit."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from playprobe.edits.edit import Edit, Piece
from playprobe.errors import PlayprobeError
from playprobe.versions.resolving import git
from playprobe.versions.workspace.plan import Plan


def with_commits(edits: list[Edit], old: Plan, new: Plan) -> list[Edit]:
    """For an old version that is a commit, and a new one that is a commit or its work tree."""
    if not old.version.startswith("git:") or new.version.startswith("pip:") or not new.originals:
        return edits
    folder = Path(new.originals[-1])
    try:
        existing = next(each for each in (folder, *folder.parents) if each.is_dir())
        repository, since = git.find_commit(git.find_repositories(existing), old.version[4:])
        until = ""
        if new.version.startswith("git:"):
            until = git.find_commit([repository], new.version[4:])[1]
    except PlayprobeError:
        return edits
    inner = folder.relative_to(repository)

    @cache
    def writers(file: str) -> dict[int, str]:
        return git.writers(repository, since, until, inner / file)

    @cache
    def removers(file: str) -> dict[int, str]:
        return git.removers(repository, since, until or "HEAD", inner / file)

    def commit_of(piece: Piece) -> str:
        if not piece.old and not piece.new:
            return git.last_change(repository, since, until, inner / piece.file)
        found: list[str | None] = []
        if piece.new:
            lines = range(piece.line, piece.line + piece.new.count("\n") + 1)
            found = [writers(piece.file).get(line) for line in lines]
        if not any(each is not None for each in found) and piece.old:
            lines = range(piece.old_line, piece.old_line + piece.old.count("\n") + 1)
            found = [removers(piece.file).get(line) for line in lines]
        counts = Counter(each for each in found if each is not None)
        return counts.most_common(1)[0][0] if counts else ""

    return [replace(edit, commit=commit_of(edit.pieces[0])) for edit in edits]
