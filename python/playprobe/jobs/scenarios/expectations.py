"""Holds an episode against the scenario that it played."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.formats.scenario import Expect, FactValue, Scenario
from playprobe.formats.story_assertions import unmet
from playprobe.options.masks import renamed_fact
from playprobe.playtesting.played_scenes import PlayedScenes
from playprobe.playtesting.stage import Stage

Played = _core.Episode | PlayedScenes
Offer = _core.GameInfo | Stage
_PLUS = " + "


class Expectations:
    """The episode speaks in the new names of `renames`; the scenario may use either."""

    def __init__(self, scenario: Scenario, renames: Mapping[str, str]) -> None:
        self._scenario = scenario
        self._renames = renames

    def script(self) -> _core.Script:
        return _core.Script(self._scenario.seed, list(map(self._action, self._scenario.inputs)))

    def doubtful_facts(self) -> set[str]:
        """The expected facts that the game has to have shown."""
        expects = [turn.expect for turn in self._scenario.turns]
        expected = {name for each in expects for name in (*each.facts, *each.can_finish)}
        sums = (name for each in expects for name in (*each.at_least, *each.at_most))
        expected |= {name for each in sums for name in each.split(_PLUS)}
        doubtful = expected - set(self._scenario.known_facts)
        return {self._fact(name.removesuffix(" is None")) for name in doubtful}

    def failures(self, episode: Played, info: Offer) -> list[str]:
        """What went wrong on the first turn that failed."""
        turns = self._scenario.turns
        if turns[0].input is not None and (faults := self._faults(episode, 0)):
            return [f"at the start: {fault}" for fault in faults]
        for step, turn in enumerate(turns, start=0 if turns[0].input is None else 1):
            if step > episode.length:
                if turn.skip_if_unavailable:
                    return []
                problems = [self._why_unplayed(turn.input or "", episode, info)]
            else:
                problems = list(self._problems(turn.expect, episode, step, info))
            if problems:
                where = "at the start" if turn.input is None else f"step {step} (`{turn.input}`)"
                return [f"{where}: {problem}" for problem in problems]
        return []

    def open_tasks(self, steps: int) -> Iterator[tuple[_core.Script, set[str]]]:
        """The tasks that must still be possible, each with the play before, of at most `steps`."""
        script, turns = self.script(), self._scenario.turns
        for step, turn in enumerate(turns, start=0 if turns[0].input is None else 1):
            if turn.expect.can_finish and step <= steps:
                tasks = set(map(self._fact, turn.expect.can_finish))
                yield _core.Script(script.seed, script.actions[:step]), tasks

    def timed_steps(self, steps: int) -> Iterator[tuple[_core.Script, float]]:
        """The same for the steps that have to be quick, each with its milliseconds."""
        script, turns = self.script(), self._scenario.turns
        for step, turn in enumerate(turns, start=0 if turns[0].input is None else 1):
            if turn.expect.within_ms is not None and step <= steps:
                yield _core.Script(script.seed, script.actions[:step]), turn.expect.within_ms

    def _action(self, name: str) -> str:
        return self._renames.get(name, name)

    def _fact(self, name: str) -> str:
        return renamed_fact(name, self._renames)

    def _faults(self, episode: Played, step: int) -> list[str]:
        excused = {*self._scenario.ignore_invariants, *(episode.broken(step - 1) if step else ())}
        faults = [
            f"Invariant broken: {name}" for name in episode.broken(step) if name not in excused
        ]
        return [episode.crash, *faults] if episode.crash and step == episode.length else faults

    def _why_unplayed(self, action: str, episode: Played, info: Offer) -> str:
        if not _takes(info, self._action(action)):
            near = get_close_matches(action, info.actions, n=3)
            return "this version has no such action" + (
                f" (nearest: {', '.join(near)})" if near else ""
            )
        facts = episode.facts(episode.length)
        if episode.crash or facts.get("done") or facts.get("truncated"):
            return "the episode is already over"
        return "this action is not legal here"

    def _problems(self, expect: Expect, episode: Played, step: int, info: Offer) -> Iterator[str]:
        faults = self._faults(episode, step)
        unexpected = [f for f in faults if expect.fault is None or expect.fault not in f]
        if unexpected:
            yield from unexpected
            return
        if expect.fault is not None and not faults:
            yield f"no fault, expected {expect.fault!r}"

        if isinstance(episode, PlayedScenes):
            scene = episode.scenes[step]
            causes = "".join(f" ({error.message})" for error in scene.errors[:1])
            # A turn that the model did not answer has shown nothing, whatever holds of it.
            unanswered = [e.message for e in scene.errors if e.kind in ("timeout", "server")]
            yield from [problem + causes for problem in unmet(expect.story, scene)] or unanswered

        facts = episode.facts(step)
        for name, expected in expect.facts.items():
            value = facts.get(self._fact(name), 0)
            if not is_met(expected, value, expect.tolerance):
                shown = "None" if facts.get(f"{self._fact(name)} is None") else _show(value)
                yield f"{name} is {shown}, expected {_show(expected)}"
        for bounds, way, word in ((expect.at_least, -1, "least"), (expect.at_most, 1, "most")):
            for name, bound in bounds.items():
                parts = [facts.get(self._fact(each), 0) for each in name.split(_PLUS)]
                total = sum(each for each in parts if not isinstance(each, str))
                if any(isinstance(each, str) for each in parts):
                    yield f"{name} is text, expected a number of at {word} {_show(bound)}"
                elif not (way * total <= way * bound or is_met(bound, total, expect.tolerance)):
                    yield f"{name} is {_show(total)}, expected at {word} {_show(bound)}"
        masks = self._scenario.mask
        if expect.text is not None and episode.text(step) != _core.masked_text(expect.text, masks):
            yield f"printed {episode.text(step)!r}, expected {expect.text!r}"
        if expect.calls:
            entered = {stack[-1].name for stack in episode.calls(step)}
            entered |= {function.name for function, _ in episode.lines(step)}
            entered |= {name.rpartition(".")[2] for name in entered}
            yield from (f"{name} was not called" for name in expect.calls if name not in entered)

        legal = episode.legal(step)
        for name, expected in expect.actions.items():
            if (self._action(name) in info.actions) != expected:
                yield f"this version {'lacks' if expected else 'has'} the action `{name}`"
        for name, expected in expect.legal.items():
            if not _takes(info, self._action(name)):
                yield f"this version has no action `{name}`"
            elif (legal is None or self._action(name) in legal) != expected:
                yield f"`{name}` is {'not legal' if expected else 'legal'} here"


def is_met(expected: FactValue, value: FactValue, tolerance: float | None) -> bool:
    if tolerance is None or isinstance(expected, str) or isinstance(value, str):
        return _core.same(value, expected)
    return value == expected or abs(value - expected) <= tolerance


def never_shown(scenario: Scenario, fact: str, shown: set[str]) -> PlayprobeError:
    near = ", ".join(map(repr, get_close_matches(fact, sorted(shown), n=3)))
    return PlayprobeError(
        f"{scenario.path}: the game has never shown a fact called {fact!r}"
        f"{f' (nearest: {near})' if near else ''}. Correct the name, or list it under "
        "`known_facts` if it is right"
    )


def _show(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else repr(value)


def _takes(info: Offer, action: str) -> bool:
    if isinstance(info, _core.GameInfo):
        return info.takes(action)
    return info.free_text or action in info.actions
