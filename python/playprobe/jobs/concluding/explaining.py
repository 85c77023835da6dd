"""Makes one finding of all that an edit does, holds it against the notes, and keeps the ledger."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, cast

from playprobe import _core
from playprobe.edits.describing import short_id
from playprobe.edits.edit import Edit
from playprobe.jobs.preparing.targets import Targets
from playprobe.notes import Note
from playprobe.notes.matching import topics
from playprobe.notes.matching.declaring import Change, Effect, declare, says_play_changed
from playprobe.notes.matching.drafting import Draft, Measurement, Quantity, draft

_LARGEST_EXPONENT = 700  # Of a float.
_DETAILS = {
    "moves_chance": "Seeds give other luck, and no odds differed in the trials.",
    "undecided": "Its experiments failed or ran out of time, or the game traces no lines.",
}


@dataclass
class Explained:
    """One finding of the report, as the core's findings that it is made of."""

    id: str
    effects: list[_core.Finding]
    edits: list[Edit]
    notes: list[frozenset[int]] = field(default_factory=list)  # That declare each effect.
    likeliest_note: int | None = None

    @property
    def declared(self) -> bool:
        return all(self.notes)

    @property
    def shown(self) -> _core.Finding:
        """The effect that its scenario shows: an undeclared one, on the real old version."""
        pairs = zip(self.effects, self.notes, strict=True)
        return min(pairs, key=lambda pair: (bool(pair[1]), pair[0].needs_undo))[0]

    @property
    def all_notes(self) -> list[int]:
        return sorted(frozenset[int]().union(*self.notes))


@dataclass
class Explanation:
    findings: list[Explained]
    edits_of: Sequence[Sequence[int]] = ()  # By note.
    contradicted: dict[int, Explained] = field(default_factory=dict)  # Notes that deny a change.
    notices: list[str] = field(default_factory=list)


def explain(
    result: _core.JobResult,
    edits: Sequence[Edit],
    notes: Sequence[Note],
    accepted: Collection[str],
) -> Explanation:
    findings = _grouped(result.findings, edits)
    changes = [each for each in findings if each.shown.kind == "change"]
    open_to_view = [each for each in changes if _is_undoable(each.edits)]
    verdicts = [each.kind.name for each in result.verdicts]
    refuted = {at for at, each in enumerate(verdicts) if each == "contradicted"}
    judged = {at for at, each in enumerate(verdicts) if each in ("confirmed", "contradicted")}
    declarations = declare(
        notes,
        edits,
        [Change(tuple(c.shown.edits), tuple(map(_effect, c.effects))) for c in open_to_view],
        {action for listed in result.actions for action in listed},
        {fact for coverage in result.coverage for fact in coverage.facts},
        unjudged=set(range(len(notes))) - judged,
        accepted=[at for at, change in enumerate(open_to_view) if change.id in accepted],
    )
    for change, declaration in zip(open_to_view, declarations.changes, strict=True):
        change.notes, change.likeliest_note = list(declaration.notes), declaration.likeliest
    # A change that was traced to no edit may be any edit's, and words alone cannot say whose.
    is_all_opaque = all(edit.opaque for edit in edits if edit.is_play)
    for change in changes:
        if not _is_undoable(change.edits) and (change.edits or is_all_opaque):
            change.notes = [_declaring_by_words(change, notes)]
    refuted |= {*declarations.contradicted}
    believed = {at: note for at, note in enumerate(notes) if at not in refuted}
    shifts = sum(each.shown.kind == "balance" for each in findings)

    def owning_up(finding: Explained, effect: _core.Finding) -> frozenset[int]:
        if effect.kind == "slowdown":
            return topics.on_slowdown(believed, finding.edits, effect.script.actions[-1:])
        if effect.kind == "save" and effect.saved is None:
            return frozenset()
        if effect.kind == "save":
            return topics.on_old_saves(believed) | _declaring_consequence(effect, changes)
        own = {at: edits[at] for at in effect.edits}
        told = topics.on_shift(believed, own, declarations.edits_of, is_alone=shifts == 1)
        return told | _declaring_consequence(effect, changes)

    for finding in findings:
        if finding.shown.kind in ("balance", "save", "slowdown"):
            finding.notes = [owning_up(finding, effect) for effect in finding.effects]
    contradicted = {note: open_to_view[at] for note, at in declarations.contradicted.items()}
    return Explanation(findings, declarations.edits_of, contradicted, declarations.notices)


def _declaring_consequence(effect: _core.Finding, changes: Sequence[Explained]) -> frozenset[int]:
    """A declared change excuses the odds that it shifts, and its own facts in an old save."""
    own = [each for each in changes if {*each.shown.edits} & {*effect.edits}]
    covered = {at for each in own for at in each.shown.edits} >= {*effect.edits}
    changed = {fact for each in own for found in each.effects for fact, *_ in found.effect.facts}
    lost = {each.fact for each in effect.facts}
    follows = effect.kind == "balance" or bool(lost and lost <= changed)
    if not (follows and covered and all(each.declared for each in own)):
        return frozenset()
    return frozenset(note for each in own for note in each.all_notes)


def _is_undoable(edits: Sequence[Edit]) -> bool:
    return bool(edits) and not any(edit.opaque for edit in edits)


def _grouped(found: Sequence[_core.Finding], edits: Sequence[Edit]) -> list[Explained]:
    groups: dict[tuple[str, bool], Explained] = {}
    for each in found:
        own = [edits[at] for at in each.edits]
        # However little is known of an edit, its shifts in balance are one story.
        by_edits = _is_undoable(own) or bool(own and each.balance)
        name = short_id(each.kind, sorted(e.id for e in own)) if by_edits else each.id
        while not by_edits and (name, each.in_both) in groups:
            name = short_id(name)
        group = groups.setdefault((name, each.in_both), Explained(name, [], own))
        if all(each.summary != earlier.summary for earlier in group.effects):
            group.effects.append(each)
            group.notes.append(frozenset())

    def order(group: Explained) -> tuple[bool, int, list[int]]:
        first = group.effects[0]
        return first.kind in ("change", "balance"), len(first.script.actions), first.edits

    return sorted(groups.values(), key=order)


def _declaring_by_words(change: Explained, notes: Sequence[Note]) -> frozenset[int]:
    """An opaque edit has no names of its own, so the core went by the words of the effect."""
    ids = {edit.id for edit in change.edits}
    tied = {at for at, note in enumerate(notes) if ids.intersection(note.ties)}
    return frozenset(tied | {at for at in change.shown.notes if says_play_changed(notes[at])})


def _effect(found: _core.Finding) -> Effect:
    effect = found.effect
    removed, added = effect.lone_actions
    return Effect(
        effect.action,
        tuple(effect.facts),
        tuple(effect.moved),
        *effect.text,
        tuple(sorted(added)),
        tuple(sorted(removed)),
        effect.fixed_fault,
        effect.any_action,
        (found.rates.rate[0], found.rates.rate[1]) if found.rates else None,
    )


def _drafted(finding: Explained) -> Draft:
    open_effects = [x for x, notes in zip(finding.effects, finding.notes, strict=True) if not notes]
    measurements = [
        Measurement(cast(Quantity, each.kind.name), each.action, each.fact, *each.value)
        for found in open_effects
        for each in found.measurements
        # An amount that any action may bring is not that action's price.
        if each.written
        and each.is_whole
        and not (found.effect.any_action and each.kind.name == "amount")
    ]
    return draft(finding.edits, [*map(_effect, open_effects)], measurements)


def edit_fields(finding: Explained, notes: Sequence[Note]) -> dict[str, Any]:
    """Those of a report's Finding that say where it comes from, and what the notes make of it."""
    fields: dict[str, Any] = {
        "edits": [edit.id for edit in finding.edits],
        "effects": [
            {"summary": effect.summary, "declared": bool(own)}
            for effect, own in zip(finding.effects, finding.notes, strict=True)
        ],
        "notes": [notes[at].text for at in finding.all_notes],
    }
    if finding.edits:
        first = finding.edits[0]
        others = [f"{edit.file}:{edit.line} {edit.text}" for edit in finding.edits[1:]]
        text = ", together with ".join([first.text, *others])
        fields |= {"file": first.file, "line": first.line, "commit": first.commit, "text": text}
    if finding.likeliest_note is not None:
        fields["likeliest_note"] = notes[finding.likeliest_note].text
    if finding.shown.kind == "change" and not finding.declared:
        proposed = _drafted(finding)
        fields["proposed_note"] = {"heading": proposed.heading, "text": proposed.sentence}
    if rates := next((each.rates for each in finding.effects if each.rates), None):
        fields["rates"] = {
            "event": rates.event,
            "old": rates.rate[0],
            "new": rates.rate[1],
            "tries": rates.tries,
            "first_seed": rates.first_seed,
            "trials": rates.trials,
            "e_value": math.exp(min(rates.log_e_value, _LARGEST_EXPONENT)),
        }
    return fields


def ledger(
    edits: Sequence[Edit], result: _core.JobResult, findings: Sequence[Explained], targets: Targets
) -> list[dict[str, Any]]:
    found: Mapping[str, list[str]] = defaultdict(list)
    for finding in findings:
        for edit in finding.edits:
            found[edit.id].append(finding.id)
    coverage = result.coverage[-1]

    def detail(place: int, status: str) -> str:
        if status == "not_reached" and (need := targets.why_not(place, coverage)):
            return f"It {need}."
        return (
            targets.untested(place, coverage) if status == "no_effect" else _DETAILS.get(status, "")
        )

    return [
        {
            **{key: getattr(edit, key) for key in ("id", "file", "line")},
            "status": status,
            **{key: getattr(edit, key) for key in ("place", "text", "commit")},
            "detail": detail(place, status),
            "findings": found[edit.id],
            "pieces": [asdict(piece) for piece in edit.pieces],
        }
        for place, (edit, status) in enumerate(zip(edits, result.edits, strict=True))
    ]
