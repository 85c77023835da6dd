"""The words in which every format tells of a report's edits, and of the edits behind a finding."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from playprobe.formats.report import Finding, Report

EditEntry = Mapping[str, Any]  # One of a report's `edits`.


class Status(NamedTuple):
    label: str
    of_one: str  # After "1".
    of_many: str


# Those that ask most of the reader come first.
STATUSES = {
    "changes_play": Status("changes play", "changes play", "change play"),
    "not_reached": Status("not reached", "not reached", "not reached"),
    "undecided": Status("undecided", "undecided", "undecided"),
    "moves_chance": Status("moves chance", "only moves chance", "only move chance"),
    "no_effect": Status("no effect", "ran without effect", "ran without effect"),
    "not_play": Status("not play", "is not part of play", "are not part of play"),
}
# A large update has hundreds of these, so they are listed by place and get no row.
QUIET = ("no_effect", "not_play")
FEW = 3  # Remarks of each sort under a row, where room is short.

_COMMIT_DIGITS = 7


class Remark(NamedTuple):
    """A line under a row. The `lead` is ours, and the `text` may be the user's."""

    lead: str
    text: str

    def __str__(self) -> str:
        return f"{self.lead}: {self.text}"


def location(file: str, line: int) -> str:
    """Empty for an update with no files, such as a built-in game's."""
    return f"{file}:{line}" if file and line else file


def location_of(edit: EditEntry) -> str:
    return location(edit["file"], edit["line"])


def with_commit(text: str, commit: str) -> str:
    return f"{text} (commit {commit[:_COMMIT_DIGITS]})" if commit else text


def tally(edits: Sequence[EditEntry]) -> str:
    """Counts all edits by status. It says how many were not reached even if that is none."""
    if not edits:
        return ""
    counts = Counter(edit["status"] for edit in edits)
    parts = [
        f"{counts[name]:,} {status.of_one if counts[name] == 1 else status.of_many}"
        for name, status in STATUSES.items()
        if counts[name] or name == "not_reached"
    ]
    return f"{_edits(len(edits))}: {', '.join(parts)}."


def with_gaps(all_clear: str, edits: Sequence[EditEntry]) -> str:
    """A sentence that would read as a clean bill, with what the run could not vouch for."""
    if not edits:
        return all_clear
    counts = Counter(edit["status"] for edit in edits)
    missed, undecided = counts["not_reached"], counts["undecided"]
    gaps = f"{missed:,} of {_edits(len(edits))} not reached"
    gaps += f", {undecided:,} undecided" * bool(undecided)
    return f"{all_clear}, but {gaps}" if missed or undecided else f"{all_clear} ({gaps})"


def _edits(number: int) -> str:
    return f"{number:,} edit{'s' * (number != 1)}"


def without_findings(report: Report) -> list[EditEntry]:
    """The edits that no finding's row stands for."""
    blamed = {each for finding in report.findings for each in finding.edits}
    return [e for e in report.edits if e["status"] != "changes_play" or e["id"] not in blamed]


def locations(edits: Sequence[EditEntry], status: str) -> list[str]:
    """Of the edits that have this status. Outside play, the file says enough."""
    own = [edit for edit in edits if edit["status"] == status]
    if status == "not_play":
        return list(dict.fromkeys(edit["file"] or edit["text"] for edit in own))
    return [location_of(edit) or edit["text"] for edit in own]


def note_reason(note: Mapping[str, Any], edits: Mapping[str, EditEntry]) -> str:
    """A contradicted note's reason leads with the edit that it is about."""
    reason: str = note["reason"]
    places = [location_of(edits[each]) for each in note.get("edits", ()) if each in edits]
    place = next(filter(None, places), "")
    # A note that declares nothing may only resemble the edit that it was given.
    is_its_edit = note["verdict"] == "contradicted" and note.get("declares")
    if not is_its_edit or any(each and each in reason for each in places):
        return reason
    return f"{place}: {reason}" if place else reason


def remarks_on(
    finding: Finding, edits: Mapping[str, EditEntry], most: int | None = None
) -> list[Remark]:
    """Its edits, its other effects and its notes: at `most` so many of each. `edits` are by id."""
    return [
        *(
            [Remark("most is taken by", finding.cost["function"])]
            if finding.cost and finding.cost["function"]
            else []
        ),
        *_first(most, _causes(finding, edits), "edit"),
        *_first(most, _other_effects(finding), "effect"),
        *_first(most, _excuses(finding), "note"),
        *_advice(finding),
    ]


def _first(most: int | None, remarks: list[Remark], noun: str) -> list[Remark]:
    if most is None or len(remarks) <= most + 1:
        return remarks
    return [*remarks[:most], Remark("in the report", f"{len(remarks) - most:,} more {noun}s")]


def _causes(finding: Finding, edits: Mapping[str, EditEntry]) -> list[Remark]:
    own = [edits[each] for each in finding.edits if each in edits]
    # A built-in's one edit would only repeat the two versions under every finding.
    if not own or (not own[0]["file"] and own[0]["place"] == "version"):
        return []
    named = (finding.file, finding.line, finding.text)
    first = next(
        (edit["id"] for edit in own if (edit["file"], edit["line"], edit["text"]) == named),
        own[0]["id"],
    )
    return [Remark(f"edit {first}", with_commit(finding.text, finding.commit))] + [
        Remark(
            f"with edit {edit['id']}",
            with_commit(f"{location_of(edit)} {edit['text']}".strip(), edit["commit"]),
        )
        for edit in own
        if edit["id"] != first
    ]


def _other_effects(finding: Finding) -> list[Remark]:
    others = [each for each in finding.effects if each["summary"] != finding.summary]
    return [
        Remark("also" + ", declared" * (each["declared"] and not finding.declared), each["summary"])
        for each in sorted(others, key=lambda each: each["declared"])
    ]


def _excuses(finding: Finding) -> list[Remark]:
    lead = "declared by" if finding.declared else "declared in part by"
    return [Remark(lead, note) for note in finding.notes]


def _advice(finding: Finding) -> list[Remark]:
    advice = []
    if finding.needs_fixing and finding.likeliest_note:
        advice.append(Remark("likeliest note", finding.likeliest_note))
        if finding.file and finding.edits:
            tags = " ".join(f"[edit {each}]" for each in finding.edits)
            advice.append(Remark("if that note means this, write in it", tags))
    if finding.needs_fixing and finding.proposed_note:
        tag = f" [edit {', '.join(finding.edits)}]" * bool(finding.edits)
        advice.append(Remark("a note for it", finding.proposed_note["text"] + tag))
    if finding.needs_undo:
        lead = "other edits keep its scenario from playing on the old version, so replay it with"
        advice.append(Remark(lead, " ".join(undo_option(finding))))
    return advice


def undo_option(finding: Finding) -> list[str]:
    return ["--undo", ",".join(finding.edits)]
