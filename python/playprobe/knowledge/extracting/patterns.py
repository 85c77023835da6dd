"""The extractor that is a JSON file of regular expressions."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import regex

from playprobe.errors import PlayprobeError, did_you_mean
from playprobe.knowledge.extracting.extractor import Extractor, TextKind, Triple, as_triple, brief

MATCH_SECONDS = 1.0
MAX_LETTERS = 100_000  # Of all patterns together, which then take a few seconds to compile.

_SOURCES: tuple[TextKind, ...] = get_args(TextKind)
_FIELD = re.compile(r"\{(\w+)\}")
# A bare pattern links the whole match to each group.
_BARE: dict[TextKind, tuple[str, str]] = {
    "logs": ("associated_with", "event_element"),
    "tasks": ("depends_on", "task_dependency"),
    "actions": ("associated_with", "action_element"),
    "facts": ("associated_with", "event_element"),
}


class PatternExtractor(Extractor):
    def __init__(self, path: Path, content: bytes) -> None:
        self.name = path.name
        self._rules: dict[TextKind, list[_Rule]] = {}
        document = _record(_parse(path, content), (*_SOURCES, "description"), str(path))
        lists = (each for each in document.values() if isinstance(each, list))
        patterns = (e.get("pattern") if isinstance(e, dict) else e for each in lists for e in each)
        if sum(len(each) for each in patterns if isinstance(each, str)) > MAX_LETTERS:
            raise PlayprobeError(f"{path} has over {MAX_LETTERS:,} letters of patterns: split it")
        for source in _SOURCES:
            entries = document.get(source, [])
            if not isinstance(entries, list):
                raise PlayprobeError(f"{path}: `{source}` is {brief(entries)}. Make it an array")
            self._rules[source] = [
                _Rule(entry, source, f"{path}: {source}[{index}]")
                for index, entry in enumerate(entries)
            ]
        self.sources = frozenset(source for source in _SOURCES if self._rules[source])
        if not self.sources:
            raise PlayprobeError(f"{path} has no pattern. Put some under {', '.join(_SOURCES)}")

    def from_text(self, source: TextKind, text: str) -> list[Triple]:
        return [triple for rule in self._rules[source] for triple in rule.apply(text)]


class _Rule:
    def __init__(self, entry: object, source: TextKind, place: str) -> None:
        self._place = place
        keys = ("pattern", "triples", "description")
        given = {"pattern": entry} if isinstance(entry, str) else _record(entry, keys, place)
        self._pattern = _compile(given.get("pattern"), place)
        if "triples" in given:
            self._templates = self._read_templates(given["triples"])
        elif self._pattern.groups:
            relation, kind = _BARE[source]
            groups = range(1, self._pattern.groups + 1)
            self._templates = [Triple("{0}", relation, f"{{{each}}}", kind) for each in groups]
        else:
            raise PlayprobeError(
                f"{place}: the pattern {brief(self._pattern.pattern)} yields nothing. Put a "
                "group (in round brackets) around the element, or give `triples`"
            )

    def apply(self, text: str) -> list[Triple]:
        try:
            matches = list(self._pattern.finditer(text, timeout=MATCH_SECONDS))
        except (TimeoutError, MemoryError):
            raise PlayprobeError(
                f"{self._place}: the pattern {brief(self._pattern.pattern)} took over "
                f"{MATCH_SECONDS:g} s on {brief(text)}. Take out repeats of repeats, like (a+)+"
            ) from None
        filled = (_fill(template, match) for match in matches for template in self._templates)
        return [triple for triple in filled if triple]

    def _read_templates(self, given: object) -> list[Triple]:
        if not isinstance(given, list) or not given or isinstance(given[0], str):
            raise PlayprobeError(
                f"{self._place}: `triples` is {brief(given)}. Make it an array of triples, such "
                'as [["{1}", "mines", "{2}"]]'
            )
        templates = [as_triple(each, self._place) for each in given]
        groups = [*map(str, range(self._pattern.groups + 1)), *self._pattern.groupindex]
        for name in _FIELD.findall(" ".join(part for each in templates for part in each)):
            if name not in groups:
                raise PlayprobeError(
                    f"{self._place}: the pattern {brief(self._pattern.pattern)} has no group "
                    f"{{{name}}}. Its groups are {', '.join(groups)}"
                )
        return templates


def _fill(template: Triple, match: regex.Match[str]) -> Triple | None:
    """None if the template uses a group that took no part in the match."""
    values = {
        name: (match[int(name) if name.isdigit() else name] or "").strip()
        for name in _FIELD.findall(" ".join(template))
    }
    if not all(values.values()):
        return None
    return Triple(*(_FIELD.sub(lambda field: values[field[1]], part) for part in template))


def _parse(path: Path, content: bytes) -> object:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        record: dict[str, object] = {}
        for key, value in pairs:
            if key in record:
                raise PlayprobeError(f"{path}: `{key}` is given twice in one object. Join the two")
            record[key] = value
        return record

    try:
        return json.loads(content, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        near = error.doc[max(error.pos - 20, 0) : error.pos + 20]
        raise PlayprobeError(
            f"{path}:{error.lineno}:{error.colno}: not valid JSON: {error.msg}, near {near!r}. "
            "JSON needs each backslash doubled, and no comma before a closing bracket"
        ) from None
    except RecursionError:
        raise PlayprobeError(f"{path} is nested too deeply to be an extractor") from None
    except ValueError as error:
        raise PlayprobeError(f"{path}: not valid JSON: {error}. Save it as UTF-8 text") from None


def _record(value: object, keys: Sequence[str], place: str) -> dict[str, object]:
    listed = ", ".join(keys)
    if not isinstance(value, dict):
        raise PlayprobeError(f"{place} is {brief(value)}. Make it an object with the keys {listed}")
    for key in value:
        if key not in keys:
            hint = did_you_mean(key.lower(), keys, "Did you mean `{}`? ")
            raise PlayprobeError(f"{place}: unknown key `{key}`. {hint}The keys here are {listed}")
    return value


def _compile(pattern: object, place: str) -> regex.Pattern[str]:
    if not isinstance(pattern, str) or not pattern:
        raise PlayprobeError(f"{place}: `pattern` is {brief(pattern)}. Give a regular expression")
    if "\b" in pattern:
        raise PlayprobeError(
            f"{place}: the pattern {brief(pattern)} holds a backspace, which is what \\b means in "
            "JSON. Write \\\\b"
        )
    try:
        return regex.compile(pattern)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise PlayprobeError(
            f"{place}: {brief(pattern)} is not a regular expression: {error}. Put a backslash "
            "before punctuation that is meant as itself"
        ) from None
