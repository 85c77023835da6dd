"""Lists, reads and patches a project's source files."""

import os
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tree_sitter

from playprobe.edits.languages import Language, grammar


class Patch(NamedTuple):
    start: int
    end: int
    text: str


def files_in(folder: Path, suffixes: Collection[str] | None = None) -> list[Path]:
    """Sorted, and without hidden folders, packages and playprobe's own files."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [n for n in folders if not n.startswith((".", "playprobe", "node_modules"))]
        if Path(parent) != folder and {".gdignore", "pyvenv.cfg"} & {*names}:
            folders.clear()
            continue
        files = (Path(parent, name) for name in names if not name.startswith((".", "playprobe")))
        found += [file for file in files if suffixes is None or file.suffix.lower() in suffixes]
    return sorted(filter(Path.is_file, found))


def text_of(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace")


def parsed(content: bytes, language: Language) -> tree_sitter.Node:
    return tree_sitter.Parser(grammar(language)).parse(content).root_node


def nodes_of(root: tree_sitter.Node, language: Language, pattern: str) -> list[tree_sitter.Node]:
    """What a pattern matches, or else what it captures as `@found`, in the order of the text."""
    query = _query(language, pattern if "@found" in pattern else f"{pattern} @found")
    found = tree_sitter.QueryCursor(query).captures(root).get("found", [])
    return sorted(found, key=lambda node: (node.start_byte, -node.end_byte))


@cache
def _query(language: Language, pattern: str) -> tree_sitter.Query:
    return tree_sitter.Query(grammar(language), pattern)


def ancestors(node: tree_sitter.Node) -> Iterator[tree_sitter.Node]:
    while parent := node.parent:
        yield (node := parent)


def spelling(node: tree_sitter.Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def patched(content: bytes, patches: Iterable[Patch]) -> bytes:
    """Patches at one place keep their order, but for a replacement, which comes last."""
    parts, copied = [], 0
    for start, end, text in sorted(patches, key=lambda patch: (patch.start, patch.end)):
        parts += [content[copied:start], text.encode()]
        copied = max(copied, end)
    return b"".join([*parts, content[copied:]])
