"""Writes a file whose name the user gave, such as an export, without losing one by that name."""

import json
import logging
import os
from contextlib import suppress
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.files.manifest import digest_of
from playprobe.files.out_folder import kept_name
from playprobe.files.writing import drafted, write_whole

# In `--state`, since the file may lie among the user's own, where a manifest would be litter.
_DIGESTS = "exports.json"


def write_named(path: Path, content: str | bytes, state: Path) -> None:
    """Replaces only what it wrote itself, and nobody has changed since."""
    path = path.resolve() if path.is_symlink() else path
    if path.is_dir():
        raise PlayprobeError(f"cannot write {path}: it is a folder. Name a file")
    digests, key = {}, os.path.realpath(path)
    with suppress(OSError, ValueError, KeyError, TypeError):
        digests = dict(json.loads((state / _DIGESTS).read_bytes())["files"])
    with drafted(path, content) as draft:
        digest = digest_of(draft)
        if path.exists() and digest_of(path) not in (digest, digests.get(key)):
            kept = path.rename(kept_name(path))
            logging.getLogger("playprobe").warning("Kept the earlier %s as %s", path, kept)
        draft.replace(path)
    with suppress(PlayprobeError):  # Without the record, the next write keeps one copy too many.
        write_whole(state / _DIGESTS, json.dumps({"format": 1, "files": digests | {key: digest}}))
