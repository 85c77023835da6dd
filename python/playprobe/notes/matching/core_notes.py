"""Hands a note to the core as data, so that no English is read there."""

from dataclasses import asdict

from playprobe import _core
from playprobe.notes.claim import Claim, Measure, Note
from playprobe.notes.english import lexicon as lex
from playprobe.notes.matching import stance
from playprobe.notes.matching.meeting import Meeting

_HEALTH = "health hp life hitpoints hearts damage"
_FACT_NAMES: dict[Measure, str] = {
    "damage": _HEALTH,
    "health": _HEALTH,
    "reward": "reward score points pay paid",
}
_SCORE = lex.pattern(r"\b(?:reward|scor(?:e|ing)|point|pay|paid)(?:s|d|ed|ing)?\b")
_SPEED = lex.pattern(r"\b(?:faster|quicker|slower|sooner|speeds?)\b")
# How a note says that a number may go where it never did, or that a sum is no longer kept.
_FLOOR = lex.pattern(r"\b(?:negative|below (?:zero|0)|debts?|overdra\w+|on credit)\b")
_CAP = lex.pattern(
    r"\b(?:unlimited|uncapped|caps?|capped|limits?|max(?:imum)?|exceed\w*|overheal\w*)\b"
)
_SUM = lex.pattern(r"\b(?:fees?|tax(?:es|ed)?|rake|interest)\b")


def core_note(note: Note, meeting: Meeting, hints: list[str]) -> _core.Note:
    claims = list(map(_core_claim, note.claims))
    for claim, read, meant in zip(claims, note.claims, meeting.meant(note), strict=True):
        claim.edits, claim.named_in_edits = list(meant.edits), meant.is_named
        claim.has_no_edit = meeting.has_no_edit(read)
    return _core.Note(note.text, claims, hints)


def _core_claim(claim: Claim) -> _core.Claim:
    fields = asdict(claim) | {
        "kind": getattr(_core.ClaimKind, claim.kind),
        "measure": getattr(_core.ClaimMeasure, claim.measure or "none"),
        "at_start": claim.kind == "number" and lex.stem(claim.verb) in ("start", "begin"),
        "condition": claim.condition.removeprefix("during "),
        "looks": " ".join(stance.LOOKS.findall(claim.text)),
        "fact_names": _FACT_NAMES.get(claim.measure, ""),
        "of_wording": bool(stance.OWN_TEXT.search(claim.text)),
        "of_score": bool(_SCORE.search(claim.object if claim.kind == "number" else claim.text)),
        "of_floor": bool(_FLOOR.search(claim.text)),
        "of_cap": bool(_CAP.search(claim.text)),
        "of_sum": bool(_SUM.search(claim.text)),
        "of_speed": bool(_SPEED.search(claim.text)),
    }
    made = _core.Claim()
    for name, value in fields.items():
        setattr(made, name, value)
    return made
