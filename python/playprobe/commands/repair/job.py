"""`repair`: applies the repairs that the last report proposes to stored scenarios."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.files.writing import write_whole
from playprobe.formats.report import FILE_NAME
from playprobe.jobs.last_report import listed
from playprobe.jobs.scenarios.stored import digest
from playprobe.jobs.written_files import Edits
from playprobe.options.groups import FolderOptions
from playprobe.options.settings_file import resolve_settings


def repair(names: Sequence[str] | str = (), *, config: Path | None = None, **options: Any) -> Edits:
    """Applies the repairs that the report in `out` proposes: all, or those of these scenarios."""
    out = resolve_settings(FolderOptions, "check", options, config).out
    stored = listed(out, "stored_scenarios")
    proposed = {(out / each["scenario"]).resolve(): each for each in stored if each["repair"]}
    chosen = {} if names else proposed
    for name in [names] if isinstance(names, str) and names else names:
        own = {
            file: each
            for file, each in proposed.items()
            if name in (each["name"], file.stem) or Path(name).resolve() == file
        }
        if not own:
            raise PlayprobeError(f"{out / FILE_NAME} proposes no repair for {name}")
        chosen |= own
    repairs = {file: (out / each["repair"]).read_bytes() for file, each in chosen.items()}
    for file, each in chosen.items():
        if digest(file) != each["sha256"] and file.read_bytes() != repairs[file]:
            raise PlayprobeError(f"{file} has been edited since the check: run that again")
    for file, content in repairs.items():
        write_whole(file, content)
    messages = [f"Repaired {each['name']}" for each in chosen.values()]
    return Edits(messages or ["The report proposes no repairs."], list(chosen))
