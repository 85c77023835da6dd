"""Scores what each method made of a seeded update."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from regressions import Result

from .baselines import PEERS
from .edit import Edit, new_lines
from .naming import share

SECONDS = 60
ALONE_SECONDS = 10


@dataclass(frozen=True)
class Outcome:
    edits: list[Edit]
    run: Result | None  # Of `check`.
    findings: list[tuple[Result, set[Edit]]]  # Each with the seeded edits that it names.
    whole: dict[str, Result]  # By baseline.
    alone: dict[Edit, dict[str, Result]]  # By method.

    @property
    def silent(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.changes and not edit.note]

    def named(self, declared: bool | None = None) -> set[Edit]:
        chosen = (edits for f, edits in self.findings if declared in (None, f["declared"]))
        return set().union(*chosen)

    def shown(self) -> set[Edit]:
        """The silent edits that any method shows."""
        named = self.named()
        return {
            edit
            for edit in self.silent
            if edit in named
            or any("seconds" in r or r.get("findings") for r in self.alone[edit].values())
        }

    def missing(self) -> int:
        return sum(peer not in self.alone[edit] for edit in self.silent for peer in PEERS)

    def wrong_excuses(self) -> Iterator[tuple[str, Result]]:
        for finding, edits in self.findings:
            for note in finding["notes"] if finding["declared"] else ():
                if not any(_is_about(note, edit) for edit in edits):
                    yield note, finding

    def counts(self) -> Counter[str]:
        kinds = Counter(edit.kind for edit in self.edits)
        counts = Counter(updates=1, edits=len(self.edits), rewrites=kinds["rewrite"])
        counts.update(draws=kinds["draw"], silent=len(self.silent), shown=len(self.shown()))
        counts.update(noted=sum(bool(edit.note) for edit in self.edits), missing=self.missing())
        counts["untried"] = sum("check" not in self.alone[e] for e in {*self.silent} - self.shown())
        for peer in PEERS:
            counts[f"{peer} whole"] = "seconds" in self.whole.get(peer, {})
            for edit, results in self.alone.items():
                if (seconds := results.get(peer, {}).get("seconds")) is not None:
                    group = "silent" if edit.changes else "draws"
                    counts[f"{peer} alone {group}"] += 1
                    counts[f"{peer} fair {group}"] += seconds <= SECONDS / len(self.edits)
        return counts + self._counts_of_check()

    def _counts_of_check(self) -> Counter[str]:
        if self.run is None:
            return Counter()
        findings, named = self.run["findings"], self.named()
        declared = {
            edit
            for finding, edits in self.findings
            for edit in edits
            if finding["declared"] and any(_is_about(note, edit) for note in finding["notes"])
        }
        return Counter(
            checked=1,
            failed=self.run["status"] == 2,
            named=len(self.named(declared=False) & {*self.silent}),
            listed=len(self.run["edits"]),
            not_reached=sum(edit["status"] == "not_reached" for edit in self.run["edits"]),
            findings=len(findings),
            right=sum(any(edit.changes for edit in edits) for _, edits in self.findings),
            rewrites_blamed=sum(edit.kind == "rewrite" for edit in named),
            draws_blamed=sum(edit.kind == "draw" for edit in named),
            wrong_excuses=len({note for note, _ in self.wrong_excuses()}),
            noted_found=sum(bool(edit.note) for edit in named),
            declared=len(declared),
            replayed=sum("holds" in finding for finding in findings),
            holding=sum(finding.get("holds", False) for finding in findings),
            needs_undo=sum(finding["needs_undo"] for finding in findings),
        )

    def line(self, counts: Counter[str]) -> str:
        text = f"{counts['edits']} edits, {counts['silent']} silent, {counts['shown']} shown"
        if self.run is None:
            return text
        ended = f"status {self.run['status']} in {self.run.get('wall', 0):.0f} s"
        return f"{text}, {counts['named']} named; {ended}"

    def mistakes(self) -> Iterator[str]:
        if self.run is None:
            return
        shown, undeclared = self.shown(), self.named(declared=False)
        for edit in self.edits:
            where = f"{edit.file}:{new_lines(edit, self.edits)[-1][0]} ({edit.variety})"
            if edit in shown - undeclared:
                yield f"missed: {where}"
            elif not edit.changes and edit in self.named():
                yield f"blamed: {where}"
            elif edit.note and edit in undeclared - self.named(declared=True):
                yield f"not declared: {where} by {edit.note!r}"
        for note, finding in self.wrong_excuses():
            yield f"wrongly excused: {finding['summary']} by {note!r}"
        for finding, edits in self.findings:
            if not edits:
                yield f"names no edit: {finding['summary']}"
            if finding.get("holds") is False:
                yield f"does not replay: {finding['scenario']}"


def summarise(half: str, n: Counter[str]) -> None:
    print(f"{half}: {n['updates']} updates, with {n['edits']} edits: {n['rewrites']} rewrites,")
    print(f"  {n['draws']} extra draws, {n['noted']} changes with a note, {n['silent']} without")
    print(f"  Silent edits that any method shows: {share(n['shown'], n['silent'])}")
    if n["missing"] or n["untried"]:
        print(f"  NOT FINAL: {n['missing']} runs of the baselines are still to do, and")
        print(f"  {n['untried']} edits that nothing showed have not been checked alone")
    print(f"check, on {n['checked']} updates, of which {n['failed']} ended with status 2")
    print(f"  Silent edits named, of those shown: {share(n['named'], n['shown'])}")
    print(f"  Silent edits named, of all: {share(n['named'], n['silent'])}")
    print(f"  Edits that it lists as not reached: {share(n['not_reached'], n['listed'])}")
    print(f"  Findings that name a right edit: {share(n['right'], n['findings'])}")
    print(f"  Rewrites blamed: {share(n['rewrites_blamed'], n['rewrites'])}")
    print(f"  Extra draws blamed: {share(n['draws_blamed'], n['draws'])}")
    print(f"  Notes that excuse an edit they are not about: {n['wrong_excuses']}")
    print(f"  Noted edits declared, of those found: {share(n['declared'], n['noted_found'])}")
    print(f"  Scenarios that pass on old and fail on new: {share(n['holding'], n['replayed'])}")
    print(f"  Scenarios that need an edit undone: {n['needs_undo']}")
    for peer in PEERS:
        print(f"{peer}: says that something differs in {share(n[f'{peer} whole'], n['updates'])}")
        alone, fair = (share(n[f"{peer} {way} silent"], n["shown"]) for way in ("alone", "fair"))
        print(f"  Handed one edit, for {ALONE_SECONDS} s: shows {alone}")
        print(f"  Handed the edits, with {SECONDS} s among them: names {fair}")
        print(f"  Extra draws that it then blames: {share(n[f'{peer} fair draws'], n['draws'])}")


def _is_about(note: str, edit: Edit) -> bool:
    """`check` may give a note without its heading or its full stop."""
    given, own = (" ".join(re.findall(r"\w+", text.lower())) for text in (note, edit.note))
    return bool(given and own) and (given in own or own in given)
