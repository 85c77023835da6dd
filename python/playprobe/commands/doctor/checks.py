"""Puts into words what `doctor` has seen of a game."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from playprobe import _core
from playprobe.errors import some_of

_SLOW_STEPS_PER_SECOND = 200
_some = partial(some_of, most=8)  # As many names as fit a line.


@dataclass(frozen=True)
class Check:
    name: str
    result: Literal["ok", "warning", "problem"]
    message: str


def checks_of(seen: _core.DoctorResult, idle: list[str]) -> list[Check]:
    checks = [_repeatable(seen), _resets(seen), _snapshots(seen), _speed(seen)]
    return [*checks, _actions(seen, idle), _facts(seen), _code(seen), _faults(seen)]


def _repeatable(seen: _core.DoctorResult) -> Check:
    if not seen.unrepeatable:
        played = f"{seen.episodes_vetted} episodes ({seen.steps_vetted:,} steps)"
        return Check("repeatable", "ok", f"{played} came out the same in two processes")
    varying = f" Facts that differ: {_some(sorted(seen.varying))}." if seen.varying else ""
    return Check(
        "repeatable",
        "problem",
        f"not repeatable: two processes differ at {seen.unrepeatable}.{varying} Draw all chance "
        "from the seed given to reset(), and keep clocks and the order of sets out of the game",
    )


def _resets(seen: _core.DoctorResult) -> Check:
    if seen.leak:
        return Check(
            "resets",
            "problem",
            f"state leaks from one episode to the next ({seen.leak}), seen within "
            f"{seen.resets_tried + seen.episodes_vetted} episodes. Until reset() clears it, "
            "each episode needs a new process, which is slow",
        )
    if seen.unrepeatable:
        return Check("resets", "warning", "cannot be judged until the game is repeatable")
    tried = seen.resets_tried + seen.episodes_vetted
    if tried >= _core.RESETS_FOR_RARE_LEAK:
        return Check("resets", "ok", f"no state leaked from one to the next in {tried} episodes")
    return Check(
        "resets",
        "warning",
        f"no state leaked in {tried} episodes, but it takes {_core.RESETS_FOR_RARE_LEAK} to see a "
        "leak on 2% of resets. Raise --budget",
    )


def _snapshots(seen: _core.DoctorResult) -> Check:
    advice = "States are regained by replay; add snapshot() and restore() for a faster search"
    if seen.inexact and not seen.info.automatic_snapshots:
        message = (
            f"play from a snapshot differs ({seen.inexact}). Save the whole state in snapshot()"
        )
        return Check("snapshots", "problem", message)
    if seen.inexact:
        return Check(
            "snapshots", "warning", f"pickling misses some state ({seen.inexact}). {advice}"
        )
    if not seen.has_snapshots and not seen.info.automatic_snapshots:
        return Check("snapshots", "ok", "the game gives none, so states are regained by replay")
    if not seen.has_snapshots:
        return Check("snapshots", "warning", f"the game cannot be pickled. {advice}")
    if seen.unrepeatable or seen.leak:
        return Check("snapshots", "warning", "cannot be judged until episodes repeat")
    return Check("snapshots", "ok", f"replay exactly, at {seen.snapshot_bytes:,} bytes each")


def _speed(seen: _core.DoctorResult) -> Check:
    message = (
        f"{seen.steps_per_second:,.0f} steps/s in one worker's search; "
        f"the first reset takes {seen.reset_seconds * 1000:,.1f} ms"
    )
    if seen.steps_per_second >= _SLOW_STEPS_PER_SECOND:
        return Check("speed", "ok", message)
    return Check("speed", "warning", f"{message}. Turn off drawing and waiting, or raise --budget")


def _actions(seen: _core.DoctorResult, idle: list[str]) -> Check:
    listed, tried = seen.info.actions, seen.coverage.actions
    untried = [action for action in listed if action not in tried]
    parts = [
        f"{len(names):,} of {len(listed):,} {what}: {_some(names)}"
        for what, names in (("never changed a fact", idle), ("were never legal or tried", untried))
        if names
    ]
    if parts:
        return Check("actions", "warning", "; ".join(parts))
    return Check("actions", "ok", f"each of the {len(listed):,} changed some fact")


def _facts(seen: _core.DoctorResult) -> Check:
    own = sorted(seen.coverage.facts - {"reward", "done", "truncated"})
    if not own:
        return Check(
            "facts", "warning", "there are none but reward and done, so few changes can show"
        )
    return Check("facts", "ok", f"{len(own):,} shown: {_some(own)}")


def _code(seen: _core.DoctorResult) -> Check:
    functions = seen.coverage.functions
    if not functions:
        return Check(
            "tracing",
            "warning",
            "none of the game's code was traced. A Python game needs its folder named with --at; "
            "an exec: game may send `calls`",
        )
    count = sum(map(len, functions.values()))
    return Check("tracing", "ok", f"{count:,} functions reached in {_some(sorted(functions))}")


def _faults(seen: _core.DoctorResult) -> Check:
    if not seen.faults:
        return Check("faults", "ok", "none met")
    return Check(
        "faults", "warning", f"{_some(seen.faults)}. `playprobe explore` writes their scenarios"
    )
