"""Line coverage in the format that genhtml and CI services read."""

from collections.abc import Mapping

from playprobe import _core
from playprobe.edits.plain_diff.diff import functions_by_line
from playprobe.versions.workspace.subject import Subject

FILE_NAME = "coverage.info"

# For each file, the function of each line that play could reach.
Playable = Mapping[str, Mapping[int, str]]


def playable_code(subject: Subject, coverage: _core.Coverage) -> Playable:
    """Of a library, all. Otherwise only the files that play entered are known to be the game's."""
    if subject.library_lines or not subject.files:
        return subject.library_lines
    return {file: functions_by_line(subject.files / file) for file in coverage.lines}


def as_lcov(playable: Playable, coverage: _core.Coverage) -> str:
    """A line or a function counts 1 if it was reached, however often."""
    reached_lines, reached_functions = coverage.lines, coverage.functions
    text = []
    for file in sorted({*playable, *reached_lines}):
        reached, functions = reached_lines.get(file, set()), playable.get(file, {})
        starts = {name: line for line, name in sorted(functions.items(), reverse=True)}
        entered = starts.keys() & reached_functions.get(file, set())
        lines = sorted({*functions, *reached})
        text += ["TN:", f"SF:{' '.join(file.splitlines())}"]
        text += [f"FN:{line},{name}" for name, line in reversed(starts.items())]
        text += [f"FNDA:{int(name in entered)},{name}" for name in reversed(starts)]
        text += [f"FNF:{len(starts)}", f"FNH:{len(entered)}"]
        text += [f"DA:{line},{int(line in reached)}" for line in lines]
        text += [f"LF:{len(lines)}", f"LH:{len(reached)}", "end_of_record"]
    return "".join(f"{line}\n" for line in text)
