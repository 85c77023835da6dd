"""Two small versions on disk, and their edits."""

import itertools
import textwrap
from pathlib import Path

import pytest

from playprobe.edits.splitting import Split


@pytest.fixture
def versions(tmp_path):
    """Writes an old and a new folder. A text alone is the content of `file`."""
    count = itertools.count()

    def versions(old, new, file="game.py"):
        folders = [tmp_path / f"{side}{next(count)}" for side in ("old", "new")]
        for folder, files in zip(folders, (old, new), strict=True):
            folder.mkdir()
            for name, text in (files if isinstance(files, dict) else {file: files}).items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                content = text if isinstance(text, bytes) else textwrap.dedent(text).encode()
                (folder / name).write_bytes(content)
        return folders

    return versions


class Update:
    def __init__(self, old, new, file):
        self.split, self.new, self.file = Split(old, new), new, file
        self.edits = self.split.edits
        self.texts = [edit.text for edit in self.edits]

    def without(self, *undone, file=None):
        """The text of a file with those edits undone, or None if it is then absent."""
        file = file or self.file
        content = self.split.contents(undone).get(file, self.new / file)
        if isinstance(content, Path):
            content = content.read_bytes() if content.exists() else None
        return content if content is None else content.decode()


@pytest.fixture
def update(versions):
    return lambda old, new, file="game.py": Update(*versions(old, new, file), file)
