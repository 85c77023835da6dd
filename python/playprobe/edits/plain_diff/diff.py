"""Compares the files of two versions, for the code and the names that an update touched."""

import os
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import decode_source
from itertools import islice
from pathlib import Path

import charset_normalizer

from playprobe.edits.plain_diff import script_lines
from playprobe.edits.plain_diff.code_lines import CodeText, changed_lines
from playprobe.edits.plain_diff.leaves import Leaf, data_leaves, python_leaves

MAX_FILES = 50_000
MAX_FILE_BYTES = 1 << 20
# The limits are sizes and not seconds, so that no result depends on the clock.
MAX_READ_BYTES = 512 << 20
MAX_PARSED_BYTES = 4 << 20
MAX_NAMES = 2000

_FEW_LINES = 10
_SKIPPED_FOLDERS = ("__pycache__", "node_modules", "playprobe-out", "CMakeFiles")
_CODE_SUFFIXES = (".py", *script_lines.SUFFIXES)
_PROSE_SUFFIXES = (".md", ".markdown", ".rst", ".lock", ".log", ".html", ".svg", ".ipynb", ".pyi")
_PROSE_NAMES = ("readme", "change", "news", "history", "license", "notes", "patch", "release")


@dataclass
class SourceDiff:
    # By path within the new version: lines of code that are new or changed.
    lines: dict[str, set[int]] = field(default_factory=dict)
    playable: dict[str, set[int]] = field(default_factory=dict)  # Those of them in functions.
    functions: dict[str, set[str]] = field(default_factory=dict)
    # The words that lead to each changed value, such as "make stone_sword uses stone".
    names: list[str] = field(default_factory=list)
    # The names around each changed line of Python, in a file that has only a few.
    surroundings: list[str] = field(default_factory=list, compare=False)
    notices: list[str] = field(default_factory=list)


def diff_versions(
    old_folder: Path, new_folder: Path, compiled: Mapping[str, Mapping[int, str]] | None = None
) -> SourceDiff:
    """`compiled` has, for each file of the new version's library, the function of each line."""
    diff = SourceDiff()
    paths = {
        *islice(source_files(old_folder), MAX_FILES),
        *islice(source_files(new_folder), MAX_FILES),
    }
    read = parsed = 0
    skipped = []
    for path in sorted(paths, key=lambda path: (path.suffix not in _CODE_SUFFIXES, path)):
        old, new = (
            (_read(old_folder / path), _read(new_folder / path))
            if read <= MAX_READ_BYTES
            else (b"", b"")
        )
        read += len(old) + len(new)
        size = max(len(old), len(new))
        if old == new:
            continue
        if size > MAX_FILE_BYTES or parsed + size > MAX_PARSED_BYTES:
            skipped.append(path)
            continue
        parsed += size
        if path.suffix == ".py":
            _add_python(diff, path.as_posix(), old, new)
        elif path.suffix in script_lines.SUFFIXES:
            _add_script(diff, path, old, new, (compiled or {}).get(path.as_posix(), {}))
        else:
            leaves = (data_leaves(path.suffix.lower(), _text(content)) for content in (old, new))
            diff.names += _changed_names(*leaves)
    untraced = [
        f for f in diff.lines if f.endswith((".c", ".cc", ".cpp")) and f not in (compiled or {})
    ]
    if compiled and untraced:
        diff.notices.append(
            f"{len(untraced)} changed source file(s), such as {untraced[0]}, have no traced code. "
            "If they are part of the game, build them with its flags."
        )
    diff.names = list(dict.fromkeys(diff.names))[:MAX_NAMES]
    if skipped or read > MAX_READ_BYTES or len(paths) >= MAX_FILES:
        such = f", such as {skipped[0].as_posix()}" if skipped else ""
        diff.notices.append(f"the versions are too large to compare every file{such}")
    return diff


def functions_by_line(file: Path) -> dict[int, str]:
    """For the lines of a Python or GDScript file that can run in play."""
    if file.suffix == ".gd":
        return script_lines.gdscript_functions(script_lines.code_by_line(".gd", _text(_read(file))))
    source = _source(_read(file) if file.suffix == ".py" else b"")
    with suppress(SyntaxError, RecursionError), warnings.catch_warnings(action="ignore"):
        owners = source.owners()
        return {line: owners[line] for line in source.lines_of_functions() & owners.keys()}
    return {}


def source_files(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        is_foreign = not {"pyvenv.cfg", "CMakeCache.txt"}.isdisjoint(names) and Path(folder) != root
        kept = (name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS)
        folders[:] = [] if is_foreign else sorted(kept)
        for name in [] if is_foreign else sorted(names):
            path = Path(folder, name)
            is_notes = path.suffix in ("", ".txt") and name.lower().startswith(_PROSE_NAMES)
            if name[0] != "." and not is_notes and path.suffix.lower() not in _PROSE_SUFFIXES:
                yield path.relative_to(root)


def _read(path: Path) -> bytes:
    """Nothing for a file that is missing, unreadable or binary."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                start = file.read(4096)
                if b"\0" not in start or start.startswith((b"\xff\xfe", b"\xfe\xff")):
                    return start + file.read(MAX_FILE_BYTES)
    return b""


def _text(content: bytes) -> str:
    return str(charset_normalizer.from_bytes(content).best() or "")


def _source(content: bytes) -> CodeText:
    """A file that does not parse holds no code that could run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return CodeText(decode_source(content))
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return CodeText("")


def _add_python(diff: SourceDiff, name: str, old_content: bytes, new_content: bytes) -> None:
    old, new = _source(old_content), _source(new_content)
    if lines := changed_lines(old.code, new.code):
        diff.lines[name] = lines
        if functions := new.functions_at(lines):
            diff.functions[name] = functions
            with suppress(SyntaxError, RecursionError), warnings.catch_warnings(action="ignore"):
                diff.playable[name] = lines & new.lines_of_functions()
                if len(few := diff.playable[name]) <= _FEW_LINES:
                    diff.surroundings += [" ".join(new.words_at(line)) for line in sorted(few)]
    with suppress(RecursionError, ValueError):  # An expression too deep, or a number too long.
        diff.names += _changed_names(python_leaves(old.tree), python_leaves(new.tree))


def _add_script(
    diff: SourceDiff, path: Path, old: bytes, new: bytes, functions: Mapping[int, str]
) -> None:
    before, after = (script_lines.code_by_line(path.suffix, _text(each)) for each in (old, new))
    if path.suffix == ".gd":
        functions = script_lines.gdscript_functions(after)
    if lines := changed_lines(before, after):
        name = path.as_posix()
        diff.lines[name] = lines
        if playable := script_lines.playable_lines(lines, functions):
            diff.playable[name] = playable
            diff.functions[name] = {functions[line] for line in playable}
    diff.names += _changed_names(*(data_leaves("", _tables(code)) for code in (before, after)))


def _tables(code: Mapping[int, str]) -> str:
    return "\n".join(line.removeprefix("# define") for line in code.values())


def _changed_names(old: Iterable[Leaf], new: Iterable[Leaf]) -> list[str]:
    before, after = (Counter(map(_comparable, leaves)) for leaves in (old, new))
    changed = (after - before) + (before - after)
    return [name for name, _ in islice(changed, 2 * MAX_NAMES) if name]


def _comparable(leaf: Leaf) -> tuple[str, str]:
    path, value = leaf
    is_name = isinstance(value, str) and value[:1].isalpha() and value not in path
    words = (*path, str(value)[:80]) if is_name else path
    return " ".join(filter(None, words))[:300], repr(value)
