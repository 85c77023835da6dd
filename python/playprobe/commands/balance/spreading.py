"""Has a cluster's workers each play blocks of matches of their own."""

import time
from collections.abc import Sequence
from dataclasses import replace

from playprobe import _core
from playprobe.agents.choice import AgentChoice
from playprobe.cluster.connection import connect
from playprobe.cluster.parcel import pack, unpacked
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.jobs.preparing.opening import job_options
from playprobe.jobs.running import run_job
from playprobe.options.groups import AgentRunOptions
from playprobe.options.limits import usable_cores
from playprobe.versions.workspace.subject import Subject

_SHARE_OF_CLUSTER = 0.6  # Of the budget. The rest is for this machine, which finds the edits.
_BLOCKS_APART = 1_000_000  # This machine's are numbered from 0.


def play_on_cluster(
    settings: AgentRunOptions,
    subjects: Sequence[Subject],
    agent: AgentChoice,
    options: _core.JobOptions,
    briefing: Briefing,
) -> list[bytes]:
    """`options` are left with the rest of the budget."""
    start = time.monotonic()
    with connect(settings.cluster or "") as cluster:
        workers = len(cluster.ready_workers())
        plan = run_job(lambda control: _core.balance_share([*subjects], options, control, [], 0))
        own = settings.without_objects()
        if settings.steps:
            own = replace(own, steps=int(_SHARE_OF_CLUSTER * settings.steps / workers) + 1)
        else:
            own = replace(own, budget=_SHARE_OF_CLUSTER * options.seconds)
        sent = replace(agent, file=agent.file.absolute() if agent.file else None)
        parcel = cluster.share(pack(subjects, [sent.file] if sent.file else []))
        shares = {n: (parcel, own, sent, plan, n * _BLOCKS_APART) for n in range(1, workers + 1)}
        played = dict(cluster.run_all(_play, shares))
    briefing.cluster_seconds = time.monotonic() - start
    briefing.notices.append(f"The cluster played matches on {workers} workers.")
    options.seconds *= 1 - _SHARE_OF_CLUSTER
    options.steps = settings.steps and int((1 - _SHARE_OF_CLUSTER) * settings.steps) + 1
    return [played[number] for number in sorted(played)]


def _play(
    content: bytes, settings: AgentRunOptions, agent: AgentChoice, plan: bytes, first_block: int
) -> bytes:
    with unpacked(content) as parcel:
        own = replace(settings, jobs=min(settings.jobs, usable_cores()))
        options = job_options(own, *parcel.subjects)
        options.shapes = False
        replace(agent, file=parcel.place_file(agent.file)).apply(options, parcel.subjects[-1].game)
        return _core.balance_share(parcel.subjects, options, _core.Control(), [plan], first_block)
