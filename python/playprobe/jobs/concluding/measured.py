"""What was measured of balance, speed and memory, as scenarios and reports hold it."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from playprobe import _core
from playprobe.edits.edit import Edit
from playprobe.formats.release_terms import Balance, Memory
from playprobe.options.groups import AgentRunOptions
from playprobe.versions.workspace.child import Child
from playprobe.versions.workspace.plan import Workspace
from playprobe.versions.workspace.subject import Subject

_SAMPLES_PER_SECOND = 4000
_SECONDS_TO_SAMPLE = 20  # At the most, with the start of a worker.


def _between(old: float, new: float, middle: float) -> float:
    """`middle`, with as few digits as keep it well inside."""
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 16))
    slack = min(abs(middle - old), abs(middle - new)) / 4
    return next((each for each in rounded if abs(each - middle) <= slack), middle)


def milliseconds_allowed(cost: _core.Cost) -> float | None:
    old, new = (1000 * seconds for seconds in cost.amount)
    return None if cost.random_steps else _between(old, new, math.sqrt(old * new))


def memory_terms(cost: _core.Cost) -> Memory | None:
    old, new = cost.amount
    return Memory(cost.random_steps, round((old + new) / 2)) if cost.random_steps else None


def balance_terms(test: _core.BalanceTest, settings: AgentRunOptions) -> Balance:
    (old, new), lineup = test.value, test.lineup
    bound = _between(old, new, (old + new) / 2)
    agent = model = None
    if lineup.skill.name == "agent":
        own = "".join(f":{name}={value}" for name, value in settings.agent_options.items())
        agent = getattr(settings.agent, "__name__", str(settings.agent)) + own
        model = str(settings.model) if settings.model else None
    return Balance(
        statistic=test.statistic.kind.name,
        seat=test.statistic.seat,
        of=test.statistic.name or None,
        at_least=bound if new < old else None,
        at_most=bound if new >= old else None,
        players=lineup.skill.name,
        agent=agent,
        model=model,
        blocks=test.blocks,
        matches=lineup.matches,
        practice=lineup.practice or None,
        simulations=lineup.simulations or None,
        max_episode_steps=settings.max_episode_steps,
    )


def balance_entries(result: _core.JobResult, edits: Sequence[Edit]) -> list[dict[str, Any]]:
    return [_standings(each, result.actions, edits) for each in result.balance]


def _standings(
    standings: _core.Standings, actions: Sequence[Sequence[str]], edits: Sequence[Edit]
) -> dict[str, Any]:
    def known(amount: float) -> float | None:
        return amount if math.isfinite(amount) else None

    statistics = [
        {
            "statistic": shift.statistic.kind.name,
            "seat": shift.statistic.seat,
            "of": shift.statistic.name,
            "is_share": shift.statistic.is_share,
            "old": shift.value[0],
            "new": shift.value[1],
            "old_margin": known(shift.margin[0]),
            "new_margin": known(shift.margin[1]),
            "shift_margin": known(shift.shift_margin),
            "could_see": known(shift.could_see),
            "moved": shift.is_significant,
            "edits": [edits[at].id for at in shift.edits],
        }
        for shift in standings.shifts
    ]
    picks = {each["of"]: each for each in statistics if each["statistic"] == "picks"}
    return {
        "players": standings.lineup.skill.name,
        "matches": standings.matches,
        "practice": standings.lineup.practice,
        "simulations": standings.lineup.simulations,
        "statistics": statistics,
        "never_used": {
            role: [name for name in listed if name not in picks or not picks[name][role]]
            for role, listed in zip(("old", "new"), actions, strict=True)
            if picks
        },
    }


def cost_entry(
    found: _core.Finding, cost: _core.Cost, new: Subject, settings: AgentRunOptions
) -> dict[str, Any]:
    return {
        "unit": "megabytes" if cost.random_steps else "seconds",
        "old": cost.amount[0],
        "new": cost.amount[1],
        "function": _taker(found.script, cost.random_steps, new, settings.max_episode_steps),
    }


def _taker(script: _core.Script, random_steps: int, new: Subject, episode_steps: int) -> str:
    """The function that took most of it, if the game is of a kind that can be sampled."""
    if not (
        new.plan.kind in ("file", "gym", "pickle") or (new.can_be_sampled and not random_steps)
    ):
        return ""
    sampled = new.profiled(_SAMPLES_PER_SECOND) if new.can_be_sampled else new
    launch = sampled.launch("playprobe.workers.sampling")
    workspace = Workspace(launch.log.parent)
    workspace.script.write_text(
        json.dumps([script.seed, script.actions, random_steps, episode_steps])
    )
    child = Child(launch, launch.argv, {})
    try:
        child.wait(_SECONDS_TO_SAMPLE)
        with suppress(OSError):
            return workspace.steps.read_text()
    finally:
        child.end()
    return ""
