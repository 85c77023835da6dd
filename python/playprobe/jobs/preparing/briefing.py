"""Gathers what is known before play: the notes, the diff, the graph, and an LLM's advice."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.edits.chance import may_move_chance
from playprobe.edits.edit import Edit
from playprobe.edits.plain_diff.diff import SourceDiff, diff_versions
from playprobe.errors import PlayprobeError
from playprobe.jobs.preparing.targets import Targets
from playprobe.knowledge.impact import impact_of
from playprobe.knowledge.store import Store
from playprobe.notes import Note, Notes
from playprobe.notes.matching.core_notes import core_note
from playprobe.notes.matching.meeting import Meeting
from playprobe.options.game_kinds import is_library
from playprobe.versions.hybrids import Update
from playprobe.versions.workspace.subject import Subject

# How much a thing matters to the search, by where it was named. Each hop in the graph halves it.
_IN_NOTES = 1.0
_IN_DIFF = 0.8
_NEAR_CHANGED_CODE = 0.4


@dataclass
class Briefing:
    notes: list[Note] = field(default_factory=list)
    source: str = ""  # Of the notes.
    update: Update | None = None
    diff: SourceDiff = field(default_factory=SourceDiff)
    targets: Targets = field(default_factory=Targets)  # In a comparison, one for each edit.
    old_targets: Targets = field(default_factory=Targets)
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # Notices that make the status 2.
    accepted: dict[str, str] = field(default_factory=dict)  # Reasons, by a finding's id.
    survey_masks: dict[str, str] = field(default_factory=dict)  # Why the survey added each mask.
    stored: list[dict[str, Any]] = field(default_factory=list)  # Scenarios, once they are judged.
    cluster_seconds: float = 0
    proposals: list[_core.Script] = field(default_factory=list)  # To be played first.
    # From an LLM.
    hints: dict[int, list[str]] = field(default_factory=dict)  # Elements, by the note's place.
    edges: list[_core.Edge] = field(default_factory=list)
    llm: dict[str, Any] = field(default_factory=dict)

    @property
    def edits(self) -> list[Edit]:
        return self.update.edits if self.update else []

    def core_edits(self) -> list[_core.Edit]:
        return [_core_edit(edit) for edit in self.edits]

    def hybrid(self, undone: list[int]) -> Subject | None:
        """None if it does not build."""
        assert self.update
        made = self.update.attempt(undone)
        return None if isinstance(made, PlayprobeError) else made

    def core_notes(self) -> list[_core.Note]:
        meeting = Meeting(self.edits if self.notes else [])
        return [
            core_note(note, meeting, self.hints.get(at, [])) for at, note in enumerate(self.notes)
        ]

    def aims(self, store: Store, versions: list[str]) -> _core.Aims:
        """`versions` are those whose stored rules would serve best."""
        version, mined = store.nearest_rules(versions)
        named = [note.text for note in self.notes]
        named += [name for names in self.hints.values() for name in names]
        focus = dict.fromkeys(self.diff.names, _IN_DIFF) | dict.fromkeys(named, _IN_NOTES)
        functions = {name for names in self.diff.functions.values() for name in names}
        changed = [*_core.elements_in(mined, list(focus)), *sorted(functions)]
        for impact in impact_of(store.graph, changed, version):
            if impact.kind == "element":
                focus.setdefault(impact.name, _IN_NOTES / 2**impact.hops)
        aims = _core.Aims()
        aims.focus = dict.fromkeys(self.diff.surroundings, _NEAR_CHANGED_CODE) | focus
        aims.changed_lines = self.diff.playable
        aims.changed_functions = functions
        aims.targets = [each.for_core() for each in self.targets.all]
        aims.old_targets = [each.for_core() for each in self.old_targets.all]
        aims.constants = self.targets.constants()
        aims.recall(mined)
        return aims

    def changed_functions(self, store: Store | None, versions: list[str]) -> list[_core.Function]:
        """Those in the diff, and those that ran when a thing in the notes changed."""
        changed = [(name, file) for file, names in self.diff.functions.items() for name in names]
        if store and self.notes:
            version, mined = store.nearest_rules(versions[::-1])
            elements = _core.elements_in(mined, [note.text for note in self.notes])
            near = impact_of(store.graph, elements, version, hops=1)
            changed += [(each.name, "") for each in near if each.kind == "function"]
        return [_core.Function(*each) for each in sorted(changed)]


def brief(old: Subject, new: Subject, notes: Notes | None) -> Briefing:
    briefing = Briefing()
    if notes:
        briefing = Briefing(notes.entries, notes.source, notices=notes.notices)
    briefing.update = Update(old, new)
    briefing.notices += briefing.update.notices
    briefing.old_targets, briefing.targets = map(Targets, briefing.update.folders)
    for edit in briefing.edits:
        briefing.targets.add(edit.runs, edit.near, edited=True)
        briefing.old_targets.add(edit.old_runs, edited=True)
    if old.files and new.files:
        briefing.diff = diff_versions(old.files, new.files, new.library_lines)
        briefing.notices += briefing.diff.notices
    return briefing


def builtin_notes(game: str) -> Path:
    return Path(_core.__file__).with_name("changelogs") / f"{game.removesuffix(':keys')}.md"


def _core_edit(edit: Edit) -> _core.Edit:
    return _core.Edit(
        runs={file: set(lines) for file, lines in edit.runs.items()},
        near={file: set(lines) for file, lines in edit.near.items()},
        words=[*edit.words, *edit.context],
        is_play=edit.is_play,
        numbers=list(zip(edit.old_numbers, edit.new_numbers, strict=False)),
        may_move_chance=may_move_chance(edit),
        opaque=edit.opaque,
        always_runs=edit.opaque and (not edit.file or is_library(edit.file)),
    )
