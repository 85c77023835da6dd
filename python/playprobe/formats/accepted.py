"""The committed file of findings that a team has seen, and does not want a run to fail on."""

import io
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from playprobe.files.writing import printable, write_whole
from playprobe.files.yaml_file import read_yaml
from playprobe.formats.report import Finding

FILE_NAME = "playprobe-accepted.yaml"
FORMAT = 1

_ID = re.compile("[0-9a-f]{6,}")
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*")
_NEW_FILE = f"# Findings that do not fail a run: id, then why.\nformat: {FORMAT}\naccepted:\n"


class _AsTyped(VersionedResolver):
    """An id such as 001e10 or 012345 must not be read, and written back, as a number."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return super().resolve(kind, value, (False, False) if value else implicit)


def accepted_file(given: Path | None) -> Path | None:
    """One that is named has to exist, and the default need not."""
    return given or (Path(FILE_NAME) if Path(FILE_NAME).is_file() else None)


def read_accepted(path: Path | None) -> dict[str, str]:
    """The reasons, by id."""
    if path is None:
        return {}
    root = read_yaml(path, "a file of accepted findings")
    root.check_format(FORMAT)
    entries = root.record(("format", "accepted"), homes={})["accepted"]
    if entries.is_list:
        pairs = [(item.name(), item, "") for item in entries.sequence()]
    else:
        pairs = [(key, why, why.text() if why else "") for key, why in entries.mapping().items()]
    for key, node, _ in pairs:
        if not _ID.fullmatch(key.lower()):
            raise node.error(f"`{key}` is no id of a finding, such as 3fa9c1: see the report")
    return {key.lower(): reason for key, _, reason in pairs}


def add_accepted(path: Path, reasons: Mapping[str, str]) -> None:
    """Keeps the file's comments."""
    known = read_accepted(path if path.exists() else None)
    yaml = YAML(typ="rt", pure=True)
    yaml.Resolver = _AsTyped
    yaml.preserve_quotes, yaml.width = True, 2**31
    document = yaml.load(path) if path.exists() else None
    typed = path.read_text("utf-8-sig", "replace") if path.exists() else ""
    # The library keeps no comment of an empty document, nor of a list that is replaced.
    loose = "" if document and not isinstance(document.get("accepted"), list) else typed
    document = document or yaml.load(_NEW_FILE)
    fresh = {key: printable(why) for key, why in reasons.items() if key not in known}
    if not isinstance(document.get("accepted"), dict):
        document["accepted"], fresh = {}, known | fresh
    for key, why in fresh.items():
        document["accepted"][DoubleQuotedScalarString(key)] = DoubleQuotedScalarString(why)
    text = io.StringIO()
    yaml.dump(document, text)
    lost = [each for each in _COMMENT.findall(loose) if each not in text.getvalue()]
    write_whole(path, "".join(f"{each}\n" for each in lost) + text.getvalue())


def stale_entries(
    accepted: Mapping[str, str], findings: Sequence[Finding], known: Collection[str]
) -> list[str]:
    """Notices of the entries that match no id of this run: no finding's, and none in `known`.

    An entry whose reason tells of a present finding is only pointed out. A finding's id changes
    with its edit, and whether the new edit is as welcome as the old is for the user to say.
    """
    notices, unmet = [], []
    for entry in sorted(accepted.keys() - {*known, *(finding.id for finding in findings)}):
        alike = [each for each in findings if _tells_of(accepted[entry], each)]
        if again := [each.id for each in alike if each.id not in accepted and not each.declared]:
            notices.append(
                f"Accepted {entry} matches no finding, but reads like {', '.join(again)}. If that "
                f"is the same change, accept it again: playprobe accept {' '.join(again)}"
            )
        else:
            unmet.append(entry)
    if unmet:
        notices.append(
            f"Accepted, but not found in this run: {', '.join(unmet)}. Remove an id once its "
            "change is in the old version, declared, or accepted under another id."
        )
    return notices


def _tells_of(reason: str, finding: Finding) -> bool:
    """Whole words and numbers only: "gold 1, was 2" is not in "gold 1, was 20"."""
    summaries = {finding.summary, *(effect["summary"] for effect in finding.effects)}
    return any(
        re.search(rf"(?<!\w){re.escape(printable(summary))}(?!\w|[.,]\d)", reason)
        for summary in summaries
        if summary
    )
