"""How often the claims read from real patch notes are those that a careful reader gets.

./run python benchmarks/note_claims.py LABELS.jsonl [--misses]

Each line of LABELS has a note's `text`, `section` and `claims`, with the fields of a Claim.
The notes belong to their studios, so none is kept here. docs/reference/figures.md gives the method.
"""

import argparse
import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

from playprobe.notes import Claim, parse_claims
from playprobe.notes.changelogs.tidying import tidy
from playprobe.notes.matching.terms import terms_of

Label = dict[str, Any]
NUMBERS = ("old", "new", "by", "times")
VAGUE = ("changed", "detail")  # These never get a verdict of their own.


def has_subject(claim: Claim, label: Label) -> bool:
    """A reader may take the tool, the thing or the deed for the subject."""
    wanted = terms_of(label.get("subject", ""))
    # A fixed crash is looked for by all the names in its sentence.
    names = (
        [claim.text] if claim.kind == "crash_fixed" else [claim.subject, claim.verb, claim.object]
    )
    return not wanted or bool(wanted & terms_of(*names))


def conflicts(claim: Claim, label: Label) -> bool:
    """Whether a verdict on the claim could be wrong about what the label says."""
    if claim.kind.replace("does_now", "can_now") != label["kind"] or not has_subject(claim, label):
        return True
    if claim.kind != "number":
        return False
    given = {name: getattr(claim, name) for name in NUMBERS if getattr(claim, name) is not None}
    return (
        any(not math.isclose(given[x], label.get(x, math.nan), rel_tol=1e-3) for x in given)
        or claim.direction * label.get("direction", 0) < 0
        or claim.measure not in ("", label.get("measure", ""))
    )


def is_right(claim: Claim, label: Label) -> bool:
    if label["kind"] == "changed":
        return claim.kind in VAGUE
    whole = all(getattr(claim, name) is not None for name in NUMBERS if name in label)
    return not conflicts(claim, label) and whole and claim.measure == label.get("measure", "")


def outcome(claims: tuple[Claim, ...], labels: list[Label]) -> str:
    decisive = [each for each in claims if each.kind not in VAGUE]
    if any(all(conflicts(claim, label) for label in labels) for claim in decisive):
        return "wrong"
    return "right" if all(any(is_right(c, label) for c in claims) for label in labels) else "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("--misses", action="store_true", help="for the half that is studied")
    options = parser.parse_args()
    counts = {"All notes": Counter[str](), "Those that say more than `changed`": Counter[str]()}
    for note in map(json.loads, options.labels.read_text().splitlines()):
        claims = parse_claims(tidy(note["text"]), note.get("section", ""))
        result = outcome(claims, note["claims"])
        is_definite = any(label["kind"] != "changed" for label in note["claims"])
        for count in list(counts.values())[: 1 + is_definite]:
            count[result] += 1
        if options.misses and result != "right":
            found = [{k: v for k, v in vars(c).items() if v and k != "text"} for c in claims]
            print(f"{result}: {note['text']}\n  label {note['claims']}\n  found {found}")
    for name, count in counts.items():
        shares = (f"{count[x]} {x} ({count[x] / count.total():.0%})" for x in sorted(count))
        print(f"{name}, {count.total()}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
