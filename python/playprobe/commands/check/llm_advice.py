"""Asks the LLM about an update, and adds what it proposes to the briefing."""

from dataclasses import asdict

from playprobe import _core
from playprobe.files.out_folder import OutFolder
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.jobs.preparing.opening import job_options
from playprobe.jobs.running import log, run_job
from playprobe.knowledge.llm_tools import LlmTools
from playprobe.knowledge.store import Store
from playprobe.llm.advice import advise
from playprobe.llm.opening import open_llm
from playprobe.options.groups import RunOptions
from playprobe.versions.workspace.subject import Subject


def consult(
    briefing: Briefing,
    settings: RunOptions,
    store: Store | None,
    out: OutFolder,
    old: Subject,
    new: Subject,
) -> None:
    """The model gets as long again as the budget, so that a slow one takes nothing from play."""
    assert settings.llm
    if not briefing.notes:
        briefing.notices.append("The LLM was not asked, because there are no notes: give --notes.")
        return
    reset, options = _core.Script(settings.seed, []), job_options(settings, old, new)
    _, info = run_job(lambda control: _core.play_fresh(new, reset, options, control))
    version, mined = None, _core.MinedRules([])
    if store:
        version, mined = store.nearest_rules([new.version, old.version])
    tools = LlmTools(store, version, mined, info.actions) if store else None
    with (
        out.growing("llm.jsonl") as calls,
        open_llm(
            settings.llm,
            model=settings.llm_model,
            timeout=settings.llm_timeout,
            log=calls,
            cache=settings.state / "llm-cache",
            say=log.info,
        ) as client,
    ):
        texts = [note.text for note in briefing.notes]
        advice = advise(client, texts, info.actions, tools, seconds=settings.budget)
        roles = {role: asdict(stats) for role, stats in client.stats().items()}

    briefing.hints = advice.elements
    briefing.proposals = [_core.Script(settings.seed, list(t.steps)) for _, t in advice.tests]
    briefing.notices += advice.notices
    briefing.llm = {"roles": roles, "tests_proposed": len(advice.tests)}
    if tools:
        briefing.edges = tools.edits
