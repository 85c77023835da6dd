"""A team's stored scenarios in `check`: they lead the search, and then are judged."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.files.writing import write_whole
from playprobe.formats.scenario import Scenario, find_scenarios, load_scenario
from playprobe.formats.state import game_name
from playprobe.jobs.concluding.explaining import Explained
from playprobe.jobs.preparing.same_game import is_of
from playprobe.jobs.running import run_job
from playprobe.jobs.scenarios.expectations import Expectations
from playprobe.jobs.scenarios.repairs import repaired
from playprobe.jobs.scenarios.scenario_run import play_scenario, run_scenario
from playprobe.options.groups import RunOptions
from playprobe.options.masks import is_masked, renamed_fact
from playprobe.options.values import Paths
from playprobe.versions.workspace.subject import Subject

REPAIRS = "repairs"  # The folder.


def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


class StoredScenarios:
    def __init__(
        self, paths: Paths, settings: RunOptions, out: OutFolder, old: Subject, new: Subject
    ) -> None:
        self._settings, self._out, self._old, self._new = settings, out, old, new
        self._shown: set[str] = set()  # By either version, in the search.
        self.failures: list[str] = []  # Of those that could not be played.
        found = find_scenarios(paths) if paths else []
        out.give_up(each.path for each in found if each.path)
        self._scenarios = [
            each
            for each in found
            if is_of(each, new.game)
            and not (new.story or any(turn.expect.story for turn in each.turns))
        ]
        if found and not self._scenarios:
            raise PlayprobeError(
                f"no scenario under --scenarios is of {game_name(new.game)}, or all are of a text "
                "game: correct the path, or run them with `playprobe replay`"
            )
        left = len(found) - len(self._scenarios)
        self.notices = [f"Stored scenarios of other games were left out: {left}."] * bool(left)

    def scripts(self, changed: Sequence[str]) -> list[_core.Script]:
        """Those that name most of the words in `changed` come first."""
        words = _keys(changed)

        def affected(scenario: Scenario) -> int:
            names = [n for turn in scenario.turns for n in (*turn.expect.facts, *turn.expect.calls)]
            return len(words & _keys([*names, *scenario.inputs]))

        ordered = sorted((s for s in self._scenarios if s.is_only_play), key=affected, reverse=True)
        return [Expectations(s, {**self._settings.renames, **s.renames}).script() for s in ordered]

    def judge(self, result: _core.JobResult, findings: Sequence[Explained]) -> list[dict[str, Any]]:
        """The report's entries."""
        self._shown = set().union(*(coverage.facts for coverage in result.coverage))

        def judge_all(control: _core.Control) -> list[dict[str, Any]]:
            with ThreadPoolExecutor(self._settings.jobs) as pool:
                entries = [pool.submit(self._entry, s, findings, control) for s in self._scenarios]
            judged = []
            for entry in entries:
                try:
                    judged.append(entry.result())
                except PlayprobeError as error:
                    self.failures.append(f"A stored scenario was not run: {error}.")
            return judged

        return run_job(judge_all, grace=0) if self._scenarios else []

    def _entry(
        self, scenario: Scenario, findings: Sequence[Explained], control: _core.Control
    ) -> dict[str, Any]:
        settings, file = self._settings, scenario.path or Path()
        entry: dict[str, Any] = {
            "name": scenario.name,
            "scenario": os.path.relpath(file, settings.out),
            "sha256": digest(file),
            "result": "passed",
            "failures": self._failures(scenario, self._new, control),
            "declared_by": [],
            "repair": None,
        }
        if not entry["failures"]:
            return entry
        if self._failures(scenario, self._old, control):
            return entry | {"result": "failed_before"}
        old, new = (
            play_scenario(scenario, s, settings, control)[0] for s in (self._old, self._new)
        )
        causes = [_cause(*change, findings) for change in _changes(old, new, settings.mask)]
        if new.crash or not causes or not all(causes):
            return entry | {"result": "failed"}
        repair = self._propose(
            scenario, new, f"{REPAIRS}/repair-{entry['sha256'][:8]}.yaml", control
        )
        return entry | {"result": "outdated", "declared_by": sorted({*causes}), "repair": repair}

    def _failures(self, scenario: Scenario, subject: Subject, control: _core.Control) -> list[str]:
        # A fact that an update removed is a failure here, and no misspelling.
        renames = {**self._settings.renames, **scenario.renames}
        expected = (name for turn in scenario.turns for name in turn.expect.facts)
        shown = (name for name in expected if self._shown & {name, renamed_fact(name, renames)})
        known = replace(scenario, known_facts=(*scenario.known_facts, *shown))
        return run_scenario(known, subject, self._settings, control).failures

    def _propose(
        self, scenario: Scenario, played: _core.Episode, name: str, control: _core.Control
    ) -> str | None:
        """Only a repair that passes."""
        text = repaired(scenario, played, {**self._settings.renames, **scenario.renames})
        if not text:
            return None
        with tempfile.TemporaryDirectory(prefix="playprobe-") as folder:
            write_whole(file := Path(folder, name), text)
            failures = self._failures(load_scenario(file), self._new, control)
        return None if failures else self._out.add(name, text, "nothing")


def _keys(texts: Sequence[str]) -> set[str]:
    return set(map(_core.key_of, re.findall(r"[^\W\d_]+", " ".join(texts))))


def _changes(
    old: _core.Episode, new: _core.Episode, masks: Sequence[str]
) -> Iterator[tuple[str | None, set[str]]]:
    """Each step at which the versions moved further apart: its action, and the facts."""
    gaps: dict[str, object] = {}
    for step in range(min(old.length, new.length) + 1):
        was, now = old.facts(step), new.facts(step)
        pairs = {n: (was.get(n, 0), now.get(n, 0)) for n in {*was, *now} if not is_masked(n, masks)}
        before, gaps = gaps, {n: _gap(*pair) for n, pair in pairs.items() if not _core.same(*pair)}
        parted = {name for name, gap in gaps.items() if gap != before.get(name)}
        if parted or (not gaps and old.text(step) != new.text(step)):
            yield (old.action(step) if step else None), parted
    if old.length != new.length:
        yield "", set()  # One could not go on, which no note speaks for.


def _gap(old: int | float | str, new: int | float | str) -> object:
    return (old, new) if isinstance(old, str) or isinstance(new, str) else round(new - old, 6)


def _cause(action: str | None, facts: set[str], findings: Sequence[Explained]) -> str:
    """The id of the declared change that accounts for a step, if no undeclared one shows in it."""

    def shows(effect: _core.StepEffect) -> bool:
        names = {name for name, *_ in effect.facts}
        is_its_step = effect.action == (action or "") or bool(action and effect.any_action)
        return action != "" and is_its_step and bool(facts & names or not (facts or names))

    fitting = [each for each in findings if any(shows(found.effect) for found in each.effects)]
    return fitting[0].id if fitting and all(each.declared for each in fitting) else ""
