"""`replay --undo`: finds the update that a scenario is about, and takes edits out of it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from playprobe.errors import PlayprobeError, some_of
from playprobe.formats.report import FILE_NAME, reports_in
from playprobe.versions.workspace.subject import Subject

_IDS_SHOWN = 20


@dataclass(frozen=True)
class LastCheck:
    """What the report beside or above a scenario says of its update."""

    old: str | None = None
    new: str | None = None
    edits_by_finding: Mapping[str, Sequence[str]] = field(default_factory=dict)


def edit_ids(undo: str | Iterable[str]) -> list[str]:
    """From a list, from text with commas, or from a list of such texts."""
    items = [undo] if isinstance(undo, str) or not isinstance(undo, Iterable) else list(undo)
    if not all(isinstance(item, str) for item in items):
        raise PlayprobeError(f"--undo must be ids of edits, as text, not {undo!r}")
    ids = [word for item in items for word in item.lower().replace(",", " ").split()]
    if not ids:  # An unset shell variable must not quietly play the new version.
        raise PlayprobeError("--undo needs the id of an edit, such as e41c07: see the report")
    return list(dict.fromkeys(ids))


def last_check(scenario: Path, home: Path | None) -> LastCheck:
    """`home` is the folder in which the scenario's game was found, if that is a relative path."""
    for file in (each for folder in scenario.absolute().parents for each in reports_in(folder)):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            report = json.loads(file.read_bytes())
            names = [report["versions"][role]["name"] for role in ("old", "new")]
            old, new = _from_here(names, [*filter(None, [home]), Path(), *file.parent.parents])
            edits = {each["id"]: each.get("edits", []) for each in report["findings"]}
            return LastCheck(old, new, edits)
    return LastCheck()


def _from_here(versions: list[str], places: Sequence[Path]) -> list[str]:
    """A report names folders as they were typed, in a working folder that may not be today's."""
    folders = [each for each in versions if not each.startswith(("git:", "pip:"))]
    for place in places:
        if all((place / each).is_dir() for each in folders):
            return [str(place / each) if each in folders else each for each in versions]
    return versions


def versions_to_undo_between(
    old: str | None, new: str | None, last: LastCheck
) -> tuple[str, str | None]:
    if (old := old or last.old) is None:
        raise PlayprobeError(
            f"--undo needs the version before the update, and no {FILE_NAME} of a check lies "
            "beside or above the scenario: give --old, or put it in playprobe.toml"
        )
    return old, new or last.new


def without_edits(old: Subject, new: Subject, ids: Sequence[str], last: LastCheck) -> Subject:
    from playprobe.versions.hybrids import Update  # Its parsers are slow to import.

    update = Update(old, new)
    places = {edit.id: place for place, edit in enumerate(update.edits)}
    for each in ids:
        if each not in places:
            raise PlayprobeError(
                f"{each} is no edit of the update from {old.version} to {new.version}. "
                + _what_was_meant(last.edits_by_finding.get(each, ()), list(places))
                + f". The report is of --old {last.old}" * (last.old not in (None, old.version))
            )
    return update.hybrid({places[each] for each in ids})


def _what_was_meant(of_finding: Sequence[str], ids: Sequence[str]) -> str:
    if of_finding:
        return f"It is a finding: give its edits, as in --undo {','.join(of_finding)}"
    return f"Its edits: {some_of(ids, _IDS_SHOWN) or 'none'}"
