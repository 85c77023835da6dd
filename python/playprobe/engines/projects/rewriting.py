"""Rewrites the scripts in a worker's private copy. Each distinct text is parsed once in a run."""

import hashlib
import json
import os
import pickle
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playprobe.engines.projects.engine import Start
from playprobe.engines.projects.marks import Mark

SETTINGS_FILE = "playprobe_settings.json"  # What the kit is told, in the project's folder.


@dataclass
class Rewritten:
    content: bytes  # Each mark's number counts from the start of this file.
    marks: list[Mark] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)  # That it names.


Rewriter = Callable[[Path, bytes], Rewritten]


@dataclass
class Scripts:
    # For each mark, its entry in the protocol's `calls`, as JSON.
    calls: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)


def rewrite_all(start: Start, files: Iterable[Path], rewrite: Rewriter) -> Scripts:
    scripts = Scripts()
    for file in files:
        inner = file.relative_to(start.folder)
        done = _cached(start.cache, inner, file.read_bytes(), rewrite)
        file.unlink()  # It may be a link to another.
        file.write_bytes(_numbered(done.content, len(scripts.calls)))
        name = (start.place / inner).as_posix()
        scripts.calls += (json.dumps([0, name, *mark]) for mark in done.marks)
        scripts.keys += done.keys
    return scripts


def write_settings(start: Start, **settings: Any) -> None:
    place = "" if start.place == Path() else f"{start.place.as_posix()}/"
    settings |= {"adapter": str(start.adapter or ""), "place": place}
    (start.folder / SETTINGS_FILE).write_text(json.dumps(settings, ensure_ascii=False))


def _numbered(content: bytes, first: int) -> bytes:
    return re.sub(rb"\0(\d+)\0", lambda found: b"%d" % (first + int(found[1])), content)


def _cached(cache: Path, file: Path, content: bytes, rewrite: Rewriter) -> Rewritten:
    kept = cache / hashlib.sha256(os.fsencode(file) + b"\0" + content).hexdigest()
    if kept.is_file():
        done: Rewritten = pickle.loads(kept.read_bytes())
        return done
    done = rewrite(file, content)
    cache.mkdir(exist_ok=True)
    own = kept.with_suffix(f".{os.getpid()}")
    own.write_bytes(pickle.dumps(done))
    own.replace(kept)
    return done
