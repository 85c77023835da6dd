"""One run of the KLPEG paper's protocol: a method tests each of a built-in game's updates."""

import json
import os
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, geometric_mean

from playprobe import _core
from playprobe._scoring import KEYS
from playprobe.commands.check.job import check_subjects, notes_of
from playprobe.commands.explore.job import explore_subject
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import TESTS_FILE, Report
from playprobe.formats.scenario import load_scenario
from playprobe.jobs.preparing.briefing import builtin_notes
from playprobe.options.commands.bench import ProtocolOptions
from playprobe.options.settings_file import NO_FILE
from playprobe.versions.workspace.plan import Plan
from playprobe.versions.workspace.subject import Subject
from playprobe.workers.refereeing import Tally, swapped, word_swaps

# The paper's limits on a baseline's episode.
_EPISODE_STEPS = {"kitchen": 100, "blockworld": 500}
_KINDS = ("crash", "invariant", "exploit", "softlock", "change")


@dataclass(frozen=True)
class Method:
    agent: str = "archive"
    teacher: str | None = None  # The agent whose play of the old version makes the graph.


METHODS = {
    "random": Method("random"),
    "ga": Method("ga"),
    "ppo": Method("ppo"),
    "no-graph": Method(),
    "ppo-graph": Method(teacher="ppo"),
    "ours": Method(teacher="archive"),
}


@dataclass(frozen=True)
class Score:
    """docs/reference/figures.md gives the meaning of each measure."""

    game: str
    method: str
    seed: int
    measures: dict[str, float]
    missed: list[str]  # The bugs that were not reported.
    doubtful: list[str]  # Findings that show no planted bug, and contradicted notes.


def _cpu_seconds() -> float:
    """With those of the workers that have ended."""
    return sum(os.times()[:4])


class ProtocolRun:
    def __init__(self, game: str, method: str, settings: ProtocolOptions) -> None:
        self._game, self._name, self._method = game, method, METHODS[method]
        self._key, self._settings = KEYS[game], settings
        self._swaps = word_swaps(game, settings.seed) if settings.scramble else {}
        self._back = {new: old for old, new in self._swaps.items()}
        self._tests = Tally()
        self._sums: Counter[str] = Counter()
        self._doubtful: list[str] = []
        self._seconds: list[float] = []
        self._steps_to_bugs: list[int] = []
        self._reported: dict[int, str] = {}  # The kind of finding, by bug.

    def score(self) -> Score:
        with tempfile.TemporaryDirectory(prefix="playprobe-") as folder:
            self._play(Path(folder))
            triggered, elements, steps, on_elements = Tally(Path(folder, "tally")).read()
        _, test_elements, test_steps, tests_on_elements = self._tests.read()
        oracles, sums = Counter(self._reported.values()), self._sums
        tests = max(sums["tests"], 1)
        measures = {
            "elements": len(elements),
            "interactions_in_play": 100 * on_elements / steps,
            "triggered": len(triggered),
            "steps_to_trigger": geometric_mean(self._steps_to_bugs),
            "reported": len(self._reported),
            **{f"by_{kind}": oracles[kind] for kind in _KINDS},
            "false_alarms": sums["false_alarms"],
            "confirmed": sums["confirmed"],
            "contradicted": sums["contradicted"],
            "cpu_seconds": fmean(self._seconds),
        }
        of_tests = {
            "tests": sums["tests"],
            "elements_in_tests": len(test_elements),
            "interactions": 100 * tests_on_elements / max(test_steps, 1),
            "commands": test_steps / tests,
            "key_presses": sums["key_presses"] / tests,
        }
        if self._method.agent == "archive":  # A baseline's tests are its play.
            measures |= of_tests
        bugs = enumerate(self._key.bugs)
        missed = [text for place, (text, _) in bugs if place not in self._reported]
        return Score(self._game, self._name, self._settings.seed, measures, missed, self._doubtful)

    def _play(self, folder: Path) -> None:
        method = self._method
        notes = folder / "notes.md"
        notes.write_text(swapped(builtin_notes(self._game).read_text(), self._swaps))
        settings = replace(
            self._settings,
            game=self._game,
            agent=method.agent,
            graph=bool(method.teacher),
            notes=notes,
            out=folder / "out",
            html=False,
            scenarios=(),
            accepted=NO_FILE,
            cluster=None,
        )
        if method.agent != "archive":
            settings = replace(settings, max_episode_steps=_EPISODE_STEPS[self._game], llm=None)

        def subject(version: int, tally: str) -> Subject:
            plan = Plan("builtin", self._game, str(version))
            plan = plan._replace(tally=str(folder / tally), swaps=self._swaps)
            return Subject(self._game, plan, folder)

        out, tally = OutFolder(settings.out, "protocol"), Tally(folder / "tally")
        for new in map(int, _core.builtin_versions(self._game)[1:]):
            # Each update starts from a graph that holds the teacher's play alone.
            settings = replace(settings, state=folder / f"state-{new}")
            start, steps_before = _cpu_seconds(), tally.read()[2]
            if method.teacher:
                teaching = replace(settings, agent=method.teacher)
                explore_subject(teaching, subject(new - 1, "uncounted"), out)
            both = [subject(new - 1, "uncounted"), subject(new, "tally")]
            report = check_subjects(settings, both, notes_of(settings, both), out)
            self._seconds.append(_cpu_seconds() - start)
            self._judge(report, new)
            self._steps_to_bugs += [
                (tally.first_step(place) or tally.read()[2]) - steps_before
                for place, (_, version) in enumerate(self._key.bugs)
                if version == new
            ]

    def _judge(self, report: Report, version: int) -> None:
        out = report.path.parent
        self._sums.update(note["verdict"] for note in report.notes)
        self._doubtful += [n["reason"] for n in report.notes if n["verdict"] == "contradicted"]
        for finding in (each for each in report.findings if not each.declared):
            script = self._script(out / finding.scenario)
            facts = [swapped(each["fact"], self._back) for each in finding.differences]
            shown = self._key.bugs_shown(version, script, finding.kind, facts)
            self._sums["false_alarms"] += not shown
            self._doubtful += [f"{version}: {finding.summary}"] * (not shown)
            for bug in (bug for bug in shown if self._key.bugs[bug][1] == version):
                self._reported.setdefault(bug, finding.kind)
        listed = out / TESTS_FILE
        for test in json.loads(listed.read_text())["tests"] if listed.exists() else []:
            script = self._script(out / test["scenario"])
            self._sums["key_presses"] += self._key.rehearse(version, script, self._tests.memory)
            self._sums["tests"] += 1

    def _script(self, file: Path) -> _core.Script:
        scenario = load_scenario(file)
        return _core.Script(
            scenario.seed, [swapped(t.input, self._back) for t in scenario.turns if t.input]
        )
