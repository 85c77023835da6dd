"""The same few random plays of each version, kept as the course of every fact."""

import json
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from playprobe.versions.workspace.child import Child
from playprobe.versions.workspace.plan import Workspace
from playprobe.versions.workspace.subject import Subject

Value = int | float | str
Course = list[tuple[int, Value]]  # Each step at which a fact changed, with its new value.


class Play(NamedTuple):
    seed: int
    policy: int
    steps: int = 30


# Three ways to play one seed, another seed, and the first play again.
PLAYS = (Play(0, 0), Play(0, 1), Play(0, 2), Play(1, 3), Play(0, 0))
OF_ONE_SEED = slice(0, 3)


@dataclass
class Survey:
    # For each fact that was ever not zero, its course in each of the plays.
    courses: dict[str, list[Course]] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)  # There from the first reset, if only as zero.
    lengths: list[int] = field(default_factory=lambda: [0] * len(PLAYS))

    @property
    def facts(self) -> set[str]:
        return self.declared | self.courses.keys()

    def of(self, fact: str) -> list[Course]:
        return self.courses.get(fact) or [[] for _ in PLAYS]


def surveys_of(subjects: Sequence[Subject]) -> list[Survey]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(_survey_of, subjects))


def _survey_of(subject: Subject) -> Survey:
    """What goes wrong here is left for the job to meet, and to report."""
    launch = subject.launch("playprobe.workers.survey")
    workspace = Workspace(launch.log.parent)
    workspace.script.write_text(json.dumps(PLAYS))
    workspace.steps.touch()
    child = Child(launch, launch.argv, {})
    try:
        written, patience = -1, subject.plan.setup.reset_seconds
        while (
            written < (written := workspace.steps.stat().st_size) and child.wait(patience) is None
        ):
            patience = subject.plan.setup.step_seconds
        lines = workspace.steps.read_text().split("\n")[:-1]
    finally:
        child.end()
    survey = Survey()
    courses: dict[str, list[Course]] = defaultdict(lambda: [[] for _ in PLAYS])
    for line in map(json.loads, lines):
        play = line["play"]
        for fact, value in line["changes"].items():
            courses[fact][play].append((survey.lengths[play], value))
        survey.declared.update(line["declared"])
        survey.lengths[play] += 1
    survey.courses = dict(courses)
    return survey
