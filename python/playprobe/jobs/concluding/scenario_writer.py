"""Writes the scenarios of findings, verdicts and aimed tests into the `--out` folder."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import TESTS_FILE, Finding, as_json
from playprobe.formats.scenario import Expect, OtherWay, Scenario, Turn, scenario_text
from playprobe.jobs.concluding.explaining import Explained, edit_fields
from playprobe.jobs.concluding.measured import (
    balance_terms,
    cost_entry,
    memory_terms,
    milliseconds_allowed,
)
from playprobe.notes import Note
from playprobe.options.game_kinds import is_project
from playprobe.options.groups import AgentRunOptions, RunOptions, WorkerOptions
from playprobe.options.masks import TEXT
from playprobe.versions.workspace.subject import Subject

# All of `scenarios` passes on the old version, and all of `tests` on the new. The rest lies apart.
_FOLDERS = {False: "scenarios", True: "known-faults"}
_KINDS_THAT_PRINT = ("file", "gym", "pickle", "library")  # Besides the text that they return.


class ScenarioWriter:
    def __init__(
        self,
        settings: AgentRunOptions,
        subjects: dict[str, Subject],
        out: OutFolder,
        masks: Collection[str] = (),
    ) -> None:
        self._out = out
        self._settings = settings
        self._new = next(reversed(subjects.values()))
        self._line_masks = [mask for mask in masks if mask.startswith(f"{TEXT} ")]
        self._prints = self._new.plan.kind in _KINDS_THAT_PRINT
        self._renames = settings.renames if "old" in subjects else {}
        self._versions = {role: subject.version for role, subject in subjects.items()}
        self._scenario = partial(scenario_of, self._new, settings)
        self._written: dict[str, str] = {}  # The name that each file got.
        self._tests: dict[str, dict[str, Any]] = {}  # By file, in the KLPEG paper's form.

    def write(self, finding: Explained, notes: Sequence[Note]) -> Finding:
        found = finding.shown
        file = f"{_FOLDERS[found.in_both]}/{found.kind}-{finding.id}.yaml"
        way = found.old_script
        scenario = self._scenario(
            name=found.summary,
            description=self._description(finding),
            seed=found.script.seed,
            renames=self._renames,
            known_facts=tuple(found.unshown_facts),
            ignore_invariants=tuple(found.other_invariants),
            turns=_turns(found),
            other_way=OtherWay(way.seed, tuple(way.actions)) if way else None,
            saved=found.saved,
            balance=found.balance and balance_terms(found.balance, self._settings),
            memory=found.cost and memory_terms(found.cost),
            **self._terms_of(found.text, found.unmasked),
        )
        cost = cost_entry(found, found.cost, self._new, self._settings) if found.cost else None
        file = add_scenario(self._out, file, scenario)
        return Finding(
            id=finding.id,
            kind=found.kind,
            declared=finding.declared,
            summary=found.summary,
            scenario=file,
            steps=len(found.script.actions),
            detail=found.detail.strip(),
            cost=cost,
            differences=[_difference(each, *found.nones) for each in found.facts],
            after_other_change=found.after_other_change,
            needs_undo=found.needs_undo,
            **edit_fields(finding, notes),
        )

    def write_proof(self, name: str, proof: _core.Proof, *, holds: bool = True) -> str:
        """A test that passes on the new version, or else one that expects what a note says."""
        actions = proof.script.actions
        turns = [Turn(action) for action in actions] or [Turn(None)]
        expect = Expect(facts=proof.facts, text=proof.text, actions=proof.actions)
        key = hashlib.sha256(repr((proof.script.seed, actions, expect)).encode()).hexdigest()[:6]
        file = f"tests/test-{key}.yaml" if holds else f"contradicted/note-{key}.yaml"
        if file in self._written:
            return self._written[file]
        new = self._versions["new"]
        scenario = self._scenario(
            name=name,
            description=f"Passes with `--at {new}`." if holds else "Fails until the note is true.",
            seed=proof.script.seed,
            known_facts=tuple(fact for fact, value in proof.facts.items() if not value),
            ignore_invariants=tuple(proof.other_invariants),
            turns=(*turns[:-1], replace(turns[-1], expect=expect)),
            **self._terms_of(proof.text),
        )
        self._written[file] = add_scenario(self._out, file, scenario)
        file = self._written[file]
        if actions and holds:
            self._tests[file] = {"Test_Objective": name, "Action_Steps": actions}
        return file

    def list_tests(self) -> None:
        tests = [test | {"scenario": file} for file, test in self._tests.items()]
        self._out.add(TESTS_FILE, as_json({"tests": tests}))

    def _terms_of(self, text: str | None, unmasked: str = "") -> dict[str, Any]:
        """Those under which an expected text was seen."""
        masks = tuple(mask for mask in self._line_masks if mask != unmasked)
        return {} if text is None else {"prints": self._prints, "mask": masks}

    def _description(self, finding: Explained) -> str:
        if "old" not in self._versions:
            return "Fails until the fault is fixed."
        old, new = self._versions["old"], self._versions["new"]
        if finding.shown.in_both:
            return f"A fault of both `{old}` and `{new}`."
        if finding.shown.needs_undo:
            undo = ",".join(edit.id for edit in finding.edits)
            return (
                f"Fails with `--at {new}`, and passes if `--undo {undo}` is added. Other edits "
                f"keep it from playing on `{old}`."
            )
        return f"Passes with `--at {old}` and fails with `--at {new}`."


def _difference(found: _core.Difference, old_nones: set[str], nones: set[str]) -> dict[str, Any]:
    return {
        "fact": found.fact,
        "old": None if found.fact in old_nones else found.old,
        "new": None if found.fact in nones else found.new,
    }


def _tolerance(differences: Sequence[_core.Difference]) -> float | None:
    """One that tells the versions apart, if the usual one does not."""
    gaps = [
        abs(each.new - each.old)
        for each in differences
        if not isinstance(each.old, str) and not isinstance(each.new, str)
        if _core.same(each.old, each.new)
    ]
    return float(f"{min(gaps) / 2:.2g}") if gaps else None


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number


def _turns(found: _core.Finding) -> tuple[Turn, ...]:
    # To refuse a step is one way to mend these.
    any_step = bool(found.at_least or found.at_most or found.can_finish)
    turns = [
        Turn(action, skip_if_unavailable=any_step or step == found.unavailable_step)
        for step, action in enumerate(found.script.actions)
    ] or [Turn(None)]
    if (after := found.reload_after) is not None:
        turns = turns if turns[0].input is None else [Turn(None), *turns]
        turns[after] = replace(turns[after], reload=True)
    expect = Expect(
        facts={difference.fact: difference.old for difference in found.facts},
        tolerance=_tolerance(found.facts),
        text=found.text,
        actions=found.actions,
        legal=found.legal,
        fault=found.fault,
        at_least={name: _plain(bound) for name, bound in found.at_least.items()},
        at_most={name: _plain(bound) for name, bound in found.at_most.items()},
        can_finish=tuple(sorted(found.can_finish)),
        within_ms=milliseconds_allowed(found.cost) if found.cost else None,
    )
    return (*turns[:-1], replace(turns[-1], expect=expect))


def add_scenario(out: OutFolder, name: str, scenario: Scenario) -> str:
    """Returns the name that its file gets."""
    return out.add(name, scenario_text(scenario), "nothing")


def scenario_of(subject: Subject, settings: RunOptions, **fields: Any) -> Scenario:
    """A limit that is not the default is part of what makes a scenario pass or fail."""
    limits = {
        option: getattr(settings, option)
        for option in ("step_timeout", "memory_limit")
        if getattr(settings, option) != getattr(WorkerOptions, option)
    }
    game = _portable(subject.game, settings.out)
    return Scenario(game=game, build=subject.build, **limits | fields)


def _portable(game: str, out: Path) -> str:
    """Relative to the project if scenario and game both lie in it, so that it can be committed."""
    project = Path.cwd()
    if Path(game).is_relative_to(project) and out.resolve().is_relative_to(project):
        return str(Path(game).relative_to(project)) + "/" * is_project(game)
    return game
