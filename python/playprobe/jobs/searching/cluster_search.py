"""The cluster's part of `check` and `explore`: legs of search, each from the results before it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from playprobe import _core
from playprobe.agents.choice import AgentChoice
from playprobe.cluster.connection import Cluster, connect, outcome_of
from playprobe.cluster.parcel import pack, unpacked
from playprobe.errors import PlayprobeError
from playprobe.jobs.preparing.opening import job_options
from playprobe.jobs.running import log
from playprobe.options.groups import AgentRunOptions
from playprobe.options.limits import usable_cores
from playprobe.versions.workspace.subject import Subject

_MOST_LEGS = 4
_SHORTEST_LEG = 15.0  # Seconds. Each starts and vets its workers anew.
_LEGS_BY_STEPS = 2
_PATIENCE = 30.0  # Seconds that a leg may take beyond twice its length.
_JUDGING_SECONDS, _JUDGING_SHARE = 30.0, 0.2  # The larger is kept for this machine, up to half.


@dataclass(frozen=True)
class ClusterResult:
    earlier: list[_core.SearchResult]
    rest: AgentRunOptions  # With what is left of the budget, for searching and judging here.
    notices: list[str]
    seconds: float


@dataclass(frozen=True)
class _Order:
    """What JobOptions and Aims hold, in a form that can be sent."""

    settings: AgentRunOptions
    agent: AgentChoice
    aims: dict[str, Any] | None
    plays: dict[str, list[tuple[int, list[str]]]]  # The aims that are scripts.
    mined: bytes


def search_in_legs(
    settings: AgentRunOptions,
    subjects: Sequence[Subject],
    agent: AgentChoice,
    aims: _core.Aims | None,
    mined: _core.MinedRules,
) -> ClusterResult:
    if subjects[-1].story:
        raise PlayprobeError("a story is told by one model, so leave out --cluster")
    start, budget = time.monotonic(), settings.budget or 0
    kept = min(budget / 2, max(_JUDGING_SECONDS, budget * _JUDGING_SHARE))
    legs = _LEGS_BY_STEPS if settings.steps else int((budget - kept) // _SHORTEST_LEG)
    legs = min(max(legs, 1), _MOST_LEGS)
    names: tuple[str, ...] = ("focus", "changed_lines", "changed_functions", "planning")
    names += ("targets", "old_targets", "constants")
    order = _Order(
        settings.without_objects(),
        replace(agent, goals=(), file=agent.file.absolute() if agent.file else None),
        {name: getattr(aims, name) for name in names} if aims else None,
        {
            name: [(each.seed, each.actions) for each in getattr(aims, name, ())]
            for name in ("openings", "deepest")
        },
        _core.SearchResult(mined).pack(),
    )
    earlier: list[bytes] = []
    used: set[str] = set()
    lost = 0
    notices: list[str] = []
    with _sparing(earlier, notices), connect(settings.cluster or "") as cluster:
        parcel = cluster.share(pack(subjects, [agent.file] if agent.file else []))
        for leg in range(legs):
            if leg == 0 or not settings.steps:  # Steps are dealt out the same, whoever dies.
                workers = cluster.ready_workers()
            used.update(workers)
            log.info("Leg %d of %d, on %d of the cluster's workers", leg + 1, legs, len(workers))
            if settings.steps:
                own = replace(
                    order.settings, steps=settings.steps // (legs * len(workers) + 1) or 1
                )
            else:
                left = budget - kept - (time.monotonic() - start)
                own = replace(order.settings, budget=max(left / (legs - leg), 1.0))
            found = _run_leg(cluster, workers, parcel, replace(order, settings=own), earlier, leg)
            lost += len(workers) - len(found)
            earlier += found

    seconds, whole = time.monotonic() - start, [*map(_core.SearchResult, earlier)]
    if settings.steps:
        rest = replace(settings, steps=max(settings.steps - sum(h.steps for h in whole), 1))
    else:
        rest = replace(settings, budget=max(budget - seconds, kept / 2))
    notice = f"The cluster played {sum(h.steps for h in whole):,} steps on {len(used)} workers."
    notice += f" {lost} of its searches were lost with their workers." * bool(lost)
    return ClusterResult(whole, rest, [notice, *notices], seconds)


@contextmanager
def _sparing(earlier: list[bytes], notices: list[str]) -> Iterator[None]:
    """Once there are search results, the job goes on from them without the cluster."""
    try:
        yield
    except PlayprobeError as error:
        if not earlier:
            raise
        notices.append(f"The cluster was given up, and search went on here: {error}")


def _run_leg(
    cluster: Cluster, workers: list[str], parcel: Any, order: _Order, earlier: list[bytes], leg: int
) -> list[bytes]:
    settings, tasks = order.settings, {}
    for place, worker in enumerate(workers):
        seed = (settings.seed + 1_000_003 * (1 + leg + _MOST_LEGS * place)) % 2**32
        own = replace(order, settings=replace(settings, seed=seed))
        on = None if settings.steps else worker
        tasks[worker] = cluster.submit(_search, parcel, own, tuple(earlier), on=on)
    end = time.monotonic() + (2 * settings.budget + _PATIENCE if settings.budget else float("inf"))
    while waiting := [worker for worker, task in tasks.items() if not task.done()]:
        alive = cluster.ready_workers() if settings.steps else cluster.workers()
        if time.monotonic() > end or not (settings.steps or set(waiting) & set(alive)):
            break
        time.sleep(0.1)
    found = []
    for task in tasks.values():
        if task.done():
            with suppress(TimeoutError):  # Its worker died before the search result was fetched.
                found.append(outcome_of(task, None if settings.steps else 10))
        task.cancel()
    return found


def _search(content: bytes, order: _Order, packed: tuple[bytes, ...]) -> bytes:
    settings, earlier = order.settings, [*map(_core.SearchResult, packed)]
    jobs = min(settings.jobs, usable_cores())
    with unpacked(content) as parcel:
        options = job_options(replace(settings, jobs=jobs), *parcel.subjects)
        agent = replace(order.agent, file=parcel.place_file(order.agent.file))
        agent.apply(options, parcel.subjects[-1].game)
        if order.aims is not None:
            options.aims = _aims(order, order.aims, earlier)
        return _core.search_only(parcel.subjects, options, _core.Control(), earlier).pack()


def _aims(order: _Order, fields: dict[str, Any], earlier: list[_core.SearchResult]) -> _core.Aims:
    aims = _core.Aims()
    for name, value in fields.items():
        setattr(aims, name, value)
    for name, plays in order.plays.items():
        setattr(aims, name, [] if earlier else [_core.Script(*each) for each in plays])
    aims.recall((earlier[-1] if earlier else _core.SearchResult(order.mined)).mined[-1])
    return aims
