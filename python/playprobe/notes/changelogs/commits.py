"""Reads the commits between two versions as their notes."""

import re
from collections.abc import Iterator
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.notes.changelogs.reading import MAX_NOTES, as_notes, too_many
from playprobe.notes.changelogs.releases import Entry
from playprobe.notes.changelogs.ties import split_ties
from playprobe.notes.claim import Notes
from playprobe.versions.resolving import git

_BODY_BULLET = re.compile(r"^ {0,3}[-*\u2022] +(.+(?:\n +(?![-*\u2022 ]).+)*)", re.MULTILINE)


def notes_from_git(folder: Path, old: str, new: str) -> Notes | None:
    """None unless `old` is a commit of the repository at `folder`, and `new` a commit or a part."""
    if not old.startswith("git:") or new.startswith("pip:"):
        return None
    try:
        repositories = git.find_repositories(folder)
        repository, first = git.find_commit(repositories, old.removeprefix("git:"))
        is_commit = new.startswith("git:")
        _, last = git.find_commit(repositories, new.removeprefix("git:") if is_commit else "HEAD")
    except PlayprobeError:
        return None
    part = repository if is_commit else Path(new).expanduser().resolve()
    if not part.is_dir() or not part.is_relative_to(repository):
        return None

    # Beside a folder of the repository a commit means that folder, so other commits are not its.
    paths = [] if part == repository else [f":(literal){part.relative_to(repository).as_posix()}"]
    messages = git.messages(repository, f"{first}..{last}", paths, MAX_NOTES + 1)
    source = f"git log {old.removeprefix('git:')}..{new.removeprefix('git:') if is_commit else ''}"
    if len(messages) > MAX_NOTES:
        raise too_many(source, f"{MAX_NOTES:,} commits")
    notes = as_notes(_entries(messages), source)
    if not notes.entries:
        notes.notices.append(
            f"`{source}` lists no commit, so there are no notes. Give --notes FILE"
        )
    return notes


def _entries(messages: list[git.Commit]) -> Iterator[Entry]:
    for commit, subject, body in messages:
        bullets = _BODY_BULLET.findall(body)
        # A marker in the body's prose, which is no note, ties the subject.
        ties = split_ties(_BODY_BULLET.sub("", body))[1]
        yield Entry(subject + "".join(f" [edit {each}]" for each in ties), "", commit)
        for text in bullets:
            yield Entry(text, "", commit)
