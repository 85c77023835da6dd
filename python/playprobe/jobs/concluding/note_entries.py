"""Puts each note's verdict, impact and tests into the report and the `--out` folder."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from playprobe import _core
from playprobe.formats.report import Finding
from playprobe.jobs.concluding.explaining import Explanation
from playprobe.jobs.concluding.scenario_writer import ScenarioWriter
from playprobe.jobs.preparing.briefing import Briefing
from playprobe.knowledge.impact import impact_of
from playprobe.knowledge.store import Store

_MAX_IMPACTS = 40


def note_entries(
    briefing: Briefing,
    result: _core.JobResult,
    explanation: Explanation,
    findings: Sequence[Finding],
    writer: ScenarioWriter,
    store: Store | None,
    version: str,
) -> list[dict[str, Any]]:
    entries = []
    verdicts, reaches = result.verdicts, result.reaches
    for place, note in enumerate(briefing.notes):
        verdict, reason, proofs = "not_reached", "the run ended before it was judged", []
        measured: list[int] = []
        if verdicts:
            own = verdicts[place]
            verdict, reason, proofs = own.kind.name, own.reason, own.proofs
            measured = own.edits
        elements, tests = (reaches[place].elements, reaches[place].tests) if reaches else ([], [])
        impact = impact_of(store.graph, elements, version) if store else []
        holds = verdict != "contradicted"
        title = f"Reaches, without judging: {note.text}" if verdict == "exercised" else note.text
        scenarios = [writer.write_proof(title, proof, holds=holds) for proof in proofs]
        steps = max((len(proof.script.actions) for proof in proofs), default=0)
        edits = [briefing.edits[at].id for at in sorted({*explanation.edits_of[place], *measured})]
        if not holds and not scenarios:  # No one step could show the note true, so show the change.
            shown = [x for x in findings if x.kind == "change" and set(x.edits) & set(edits)][:1]
            scenarios, steps = [x.scenario for x in shown], sum(x.steps for x in shown)
        declared = [each.id for each in explanation.findings if place in each.all_notes]
        # A new thing changes the list of actions, whether or not play ever gets it to work.
        is_addition = any(claim.kind == "added" for claim in note.claims)
        if declared and not is_addition and verdicts and verdict in ("not_reached", "not_testable"):
            verdict, reason = "exercised", "its edit changes play, but its words cannot be judged"
        if denied := explanation.contradicted.get(place):
            change = next(each for each in findings if each.id == denied.id)
            verdict, reason = "contradicted", f"{change.file}:{change.line}: {change.summary}"
            scenarios, steps = [change.scenario], change.steps
        entries.append(
            {
                "text": note.text,
                "verdict": verdict,
                "reason": reason,
                "scenarios": scenarios,
                "steps": steps,
                "edits": edits,
                "declares": declared,
                "elements": elements,
                "affected_tasks": [each.name for each in impact if each.kind == "task"],
                "impact": [asdict(i) for i in impact if i.kind != "event"][:_MAX_IMPACTS],
                "tests": [writer.write_proof(test.objective, test.proof) for test in tests],
            }
        )
    return entries
