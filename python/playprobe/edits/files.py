"""Lists and reads the files of one version."""

import filecmp
import os
import re
from functools import cached_property
from pathlib import Path, PurePosixPath

from playprobe.edits.languages import BY_SUFFIX
from playprobe.edits.parsing import MAX_FILE_BYTES, parse
from playprobe.edits.tree import Source

WORD = re.compile(r"[^\W\d]\w*")

_NOT_PLAY = re.compile(
    r"(^|/)(docs?|tests?|testing|\.github|\.circleci|\.vscode|\.idea|[^/]*\.egg-info)/"
    r"|(^|/)(readme|changelog|changes|news|history|licen[sc]e|copying|authors|contributing"
    r"|notes|(patch|release)[-_]?notes)(\.(txt|html))?$"
    r"|(^|/)(test_[^/]*\.py|[^/]*_test\.\w+|conftest\.py|setup\.(py|cfg)|pyproject\.toml"
    r"|playprobe-accepted\.yaml|playprobe\.toml|manifest\.in|tox\.ini|requirements[^/]*\.txt"
    r"|package-lock\.json"
    r"|\.git\w+|\.gitlab-ci\.yml|\.travis\.yml|\.pre-commit-config\.yaml|\.editorconfig|py\.typed)$"
    r"|\.(md|markdown|rst|lock|pyi|ipynb)$",
    re.IGNORECASE,
)


def is_play(file: str) -> bool:
    """False for docs, tests and packaging."""
    return not _NOT_PLAY.search(file)


class Folder:
    """A version's files, each parsed at most once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._sources: dict[str, Source | None] = {}

    @cached_property
    def files(self) -> frozenset[str]:
        found = []
        for folder, folders, names in os.walk(self.root):
            folders[:] = [name for name in folders if name != "__pycache__"]
            links = [name for name in folders if Path(folder, name).is_symlink()]
            inner = Path(folder).relative_to(self.root)
            found += [(inner / name).as_posix() for name in (*names, *links)]
        return frozenset(found)

    def has_same(self, file: str, other: "Folder") -> bool:
        if file not in self.files or file not in other.files:
            return False
        ours, theirs = self.root / file, other.root / file
        if ours.is_symlink() or theirs.is_symlink():
            return ours.is_symlink() == theirs.is_symlink() and ours.readlink() == theirs.readlink()
        return filecmp.cmp(ours, theirs, shallow=False)

    def read(self, file: str) -> bytes | None:
        """None for a file that is absent, a link, binary or too large, or that ink compiled."""
        path = self.root / file
        if file not in self.files or path.is_symlink() or path.stat().st_size > MAX_FILE_BYTES:
            return None
        content = path.read_bytes()
        return None if b"\0" in content or b'"inkVersion"' in content[:32] else content

    def text(self, file: str) -> str:
        return (self.read(file) or b"").decode(errors="replace").replace("\r\n", "\n")

    def source(self, file: str) -> Source | None:
        if file not in self._sources:
            content = self.read(file)
            self._sources[file] = None if content is None else parse(file, content)
        return self._sources[file]

    @cached_property
    def code_with(self) -> dict[str, list[str]]:
        """For each word, the code files that hold it. Far cheaper than parsing them all."""
        found: dict[str, list[str]] = {}
        for file in sorted(filter(is_code, self.files)):
            for word in set(WORD.findall(self.text(file))) if is_play(file) else ():
                found.setdefault(word, []).append(file)
        return found

    def has_name(self, name: str) -> bool:
        sources = map(self.source, self.code_with.get(name, ()))
        return any(source is None or name in source.names for source in sources)


def is_code(file: str) -> bool:
    language = BY_SUFFIX.get(PurePosixPath(file).suffix.lower())
    return language is not None and not language.is_data
