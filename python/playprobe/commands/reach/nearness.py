"""Says how near play came to a target that it did not reach."""

import re
from pathlib import Path

from playprobe import _core
from playprobe.commands.reach.targets import Code, Target

_CALLS_SHOWN = 3


def nearness(
    target: Target, code: Code, coverage: _core.Coverage, files: Path | None, need: str
) -> str:
    """`need` is the condition that stood in the way, if that is known."""
    entered = coverage.functions.get(target.file, set())
    if target.line in coverage.lines.get(target.file, ()) or (
        not target.line and target.function in entered
    ):
        return "play got there, but only in a step that crashes or does not replay"
    if need:
        return f"it {need}"
    if target.line and target.function in entered:
        return _within(target, code, coverage)
    calls = _calls_of(target, code, files) if files else []
    calls.sort(key=lambda call: call.function not in coverage.functions.get(call.file, ()))
    if calls:
        return "; ".join(
            f"{call} calls {target.function}, and {_within(call, code, coverage)}"
            for call in calls[:_CALLS_SHOWN]
        )
    if entered:
        return f"in {target.file}, play entered {', '.join(sorted(entered))}"
    return f"play entered nothing in {target.file}"


def _within(place: Target, code: Code, coverage: _core.Coverage) -> str:
    if place.function not in coverage.functions.get(place.file, ()):
        return f"play never entered {place.function}"
    reached = coverage.lines.get(place.file, set())
    own = (line for line, name in code.lines[place.file].items() if name == place.function)
    before = [line for line in own if line in reached and line <= place.line]
    return (
        f"play got as far as line {max(before)} of {place.function}"
        if before
        else f"play entered {place.function}"
    )


def _calls_of(target: Target, code: Code, files: Path) -> list[Target]:
    """By the text alone."""
    name = re.split(r"\.|::", target.function)[-1]
    call = re.compile(rf"\b{re.escape(name)}\s*\(")
    return [
        Target(file, functions[number], number)
        for file, functions in code.lines.items()
        if (files / file).is_file()
        for number, text in enumerate((files / file).read_text("latin-1").split("\n"), start=1)
        if functions.get(number, target.function) != target.function and call.search(text)
    ]
