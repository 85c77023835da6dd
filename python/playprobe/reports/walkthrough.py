"""Scenarios step by step, with each version's side of every step."""

import json
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.formats.scenario import Scenario
from playprobe.options.masks import is_masked, renamed_fact
from playprobe.versions.workspace.child import Child
from playprobe.versions.workspace.plan import Workspace
from playprobe.versions.workspace.subject import Subject

Value = int | float | str | None


@dataclass
class StepView:
    """What one version showed after one step."""

    text: str
    faults: list[str]
    changes: dict[str, Value]
    picture: str = ""  # A PNG, in base 64.
    # The facts that this step changed in either version, and left unlike.
    unlike: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    number: int
    action: str | None
    sides: list[StepView | None]  # None where that version did not get so far.

    @property
    def differs(self) -> bool:
        seen = [side and (side.text, side.faults) for side in self.sides]
        return any(side and side.unlike for side in self.sides) or seen[0] != seen[-1]


@dataclass(frozen=True)
class Terms:
    seconds: float  # What has not been played by then is left out.
    renames: Mapping[str, str]
    masks: Collection[str]
    hangs: Collection[str]  # The scenarios whose last step is not to be played.


def walk(
    scenarios: Mapping[str, Scenario], subjects: Sequence[Subject], terms: Terms
) -> dict[str, list[Step]]:
    if not scenarios:
        return {}
    renames = [terms.renames, {}][-len(subjects) :]
    with ThreadPoolExecutor() as pool:
        played = list(pool.map(partial(_play, scenarios, terms=terms), subjects, renames))
    return {
        name: _steps(scenario.inputs, [each[name] for each in played])
        for name, scenario in scenarios.items()
        if all(name in each for each in played)
    }


def _play(
    scenarios: Mapping[str, Scenario], subject: Subject, renames: Mapping[str, str], terms: Terms
) -> dict[str, list[StepView]]:
    olds = {new: old for old, new in renames.items()}
    scripts = []
    for name, scenario in scenarios.items():
        actions = [olds.get(action, action) for action in scenario.inputs]
        if name not in terms.hangs or actions:
            safe = actions[:-1] if name in terms.hangs else actions
            scripts.append({"name": name, "seed": scenario.seed, "actions": safe})
    launch = subject.set_up(replay_samples=False).launch("playprobe.workers.walkthrough")
    workspace = Workspace(launch.log.parent)
    workspace.script.write_text(json.dumps(scripts))
    workspace.steps.touch()
    child = Child(launch, launch.argv, {})
    try:
        finished = child.wait(terms.seconds) is not None
        lines = _whole_lines(workspace.steps)
    finally:
        child.end()
    if not finished and lines and not lines[-1]["drawn"]:  # It would seem to have stopped there.
        lines = [line for line in lines if line["script"] != lines[-1]["script"]]
    return _sides(lines, renames, terms.masks)


def _whole_lines(file: Path) -> list[dict[str, Any]]:
    lines = []
    for line in file.read_text().splitlines():
        with suppress(ValueError):
            lines.append(json.loads(line))
    return lines


def _sides(
    lines: list[dict[str, Any]], renames: Mapping[str, str], masks: Collection[str]
) -> dict[str, list[StepView]]:
    masked = cache(lambda fact: is_masked(fact, masks))
    plain: dict[str, list[StepView]] = {}
    drawn: dict[str, list[StepView]] = {}
    for line in lines:
        named = ((renamed_fact(fact, renames), v) for fact, v in line.get("changes", {}).items())
        changes = {fact: value for fact, value in named if not masked(fact)}
        text = _core.masked_text(line.get("text", ""), list(masks))
        side = StepView(text, line["faults"], changes, line.get("picture", ""))
        (drawn if line["drawn"] else plain).setdefault(line["script"], []).append(side)
    for name, sides in drawn.items():
        for own, again in zip(plain.get(name, ()), sides, strict=False):
            if own.changes != again.changes:  # From here on it pictures another game.
                break
            own.picture = again.picture
    return plain


def _steps(actions: list[str], versions: list[list[StepView]]) -> list[Step]:
    facts: list[dict[str, Value]] = [{} for _ in versions]
    steps = []
    for number, action in enumerate([None, *actions]):
        sides = [own[number] if number < len(own) else None for own in versions]
        present = [(side, own) for side, own in zip(sides, facts, strict=True) if side]
        for side, own in present:
            own |= side.changes
        if len(present) == 2:
            for fact in sorted({name for side, _ in present for name in side.changes}):
                if facts[0].get(fact, 0) != facts[1].get(fact, 0):
                    for side, own in present:
                        side.unlike[fact] = own.get(fact, 0)
        steps.append(Step(number, action, sides))
    return steps
