"""Rewrites what a scenario expects to what a version showed, and nothing else in its file."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from playprobe import _core
from playprobe.files.yaml_file import Node, read_yaml
from playprobe.formats.scenario import Scenario
from playprobe.jobs.scenarios.expectations import is_met
from playprobe.options.masks import renamed_fact


def repaired(scenario: Scenario, played: _core.Episode, renames: Mapping[str, str]) -> str | None:
    """None if the file is not UTF-8, or has no value to change."""
    file = scenario.path or Path()
    try:
        text = file.read_bytes().decode()
    except UnicodeDecodeError:
        return None
    turns = read_yaml(file, "a scenario").mapping()["turns"].sequence()
    first = 0 if scenario.turns[0].input is None else 1
    edits = {
        node.span: json.dumps(value, ensure_ascii=False)
        for step, (turn, own) in enumerate(zip(turns, scenario.turns, strict=True), start=first)
        if step <= played.length and (expect := turn.mapping().get("expect"))
        for node, value in _outdated(expect.mapping(), played, step, renames, own.expect.tolerance)
    }
    for (start, end), value in sorted(edits.items(), reverse=True):
        end = start + len(text[start:end].rstrip())  # A block of text takes in its line ends.
        text = text[:start] + value + text[end:]
    return text if edits else None


def _outdated(
    expect: Mapping[str, Node],
    played: _core.Episode,
    step: int,
    renames: Mapping[str, str],
    tolerance: float | None,
) -> Iterator[tuple[Node, object]]:
    facts, legal = played.facts(step), played.legal(step)
    for name, node in (expect["facts"].mapping() if "facts" in expect else {}).items():
        was, value = node.scalar(), facts.get(renamed_fact(name, renames), 0)
        if not is_met(was, value, tolerance):
            yield node, bool(value) if isinstance(was, bool) and value in (0, 1) else value
    for name, node in (expect["legal"].mapping() if "legal" in expect else {}).items():
        if (allowed := legal is None or renames.get(name, name) in legal) != node.boolean():
            yield node, allowed
    if "text" in expect and expect["text"].text() != played.text(step):
        yield expect["text"], played.text(step)
