"""The committed file of findings that a team has seen, and does not want a run to fail on."""

import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from playprobe.writing import printable, write_whole
from playprobe.yaml_file import read_yaml

FILE_NAME = "playprobe-accepted.yaml"
FORMAT = 1

_ID = re.compile("[0-9a-f]{6,}")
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
    document = (yaml.load(path) if path.exists() else None) or yaml.load(_NEW_FILE)
    fresh = {key: printable(why) for key, why in reasons.items() if key not in known}
    if not isinstance(document.get("accepted"), dict):
        document["accepted"], fresh = {}, known | fresh
    for key, why in fresh.items():
        document["accepted"][DoubleQuotedScalarString(key)] = DoubleQuotedScalarString(why)
    text = io.StringIO()
    yaml.dump(document, text)
    write_whole(path, text.getvalue())
