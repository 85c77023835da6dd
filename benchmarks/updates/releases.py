"""Runs `check` and the baselines on the real pairs of releases of one half."""

import ast
import re
from argparse import Namespace
from collections import Counter
from functools import partial
from pathlib import Path

from regressions import Result, kept

from playprobe.versions.resolving.pip import install

from .baselines import PEERS, compare
from .checking import check, stored
from .games import GAMES
from .naming import NEAR, pieces, share
from .pairs import PAIRS, Change, Pair
from .release_notes import notes_of

SECONDS = 30


def releases(options: Namespace) -> None:
    n: Counter[str] = Counter()
    for pair in PAIRS:
        if pair.half != options.half or pair.name not in options.games:
            continue
        folder = options.out / "releases" / str(pair)
        old, new = (install(release, print) for release in pair.releases)
        if options.baselines:
            for peer in PEERS:
                details = (pair.game, (old, new), SECONDS, GAMES[pair.name].subject.worlds)
                kept(folder / f"{peer}.json", compare, peer, *details)
        elif not options.summary:
            try:
                notes = notes_of(pair, new.package, options.notes or options.out / "notes")
            except LookupError as missing:
                print(f"{pair} is left out: {missing}")
                continue
            out, versions = folder / options.run, [f"pip:{each}" for each in pair.releases]
            run = partial(check, budget=options.budget or SECONDS)
            kept(out / "check.json", run, pair.game, versions, out, notes)
        n.update(pairs=1, passing=pair.status == 0)
        said = [f"should {('pass', 'fail')[pair.status]}"]
        for peer, result in stored(folder, *PEERS).items():
            differs = "seconds" in result
            n.update({peer: 1, f"{peer} right": differs == pair.status})
            n[f"{peer} changes"] += differs == bool(pair.changes)
            said.append(f"{peer} {'differs' if differs else 'is the same'}")
        for result in stored(folder / options.run, "check").values():
            n += (own := _counts(pair, result, new.package))
            said.append(f"check has status {result['status']}, names {own['named']}")
            said[-1] += f" of {own['changes']} changes, and {own['stray']} other findings"
            said.append(f"{own['confirmed']} of {own['notes']} notes on play are confirmed")
        print(f"{pair}: {'; '.join(said)}", flush=True)
    _summarise(options.half, n)


def _counts(pair: Pair, run: Result, release: Path) -> Counter[str]:
    naming = {c: [f for f in run["findings"] if _names(f, run, c, release)] for c in pair.changes}
    expected = [finding for findings in naming.values() for finding in findings]
    # A run that could not do its job has no notes.
    confirmed = [note["text"] for note in run.get("notes", ()) if note["verdict"] == "confirmed"]
    return Counter(
        checked=1,
        right=run["status"] == pair.status,
        failing=pair.status,
        false_passes=(run["status"], pair.status) == (0, 1),
        notes=len(pair.play_notes),
        confirmed=sum(any(words in text for text in confirmed) for words in pair.play_notes),
        changes=len(naming),
        named=sum(map(bool, naming.values())),
        labelled=sum({f["declared"] for f in found} == {c.declared} for c, found in naming.items()),
        stray=sum(finding not in expected for finding in run["findings"]),
    )


def _names(finding: Result, run: Result, change: Change, release: Path) -> bool:
    lines = [line for file, line in pieces(finding, run) if file == change.file]
    spans = spans_of(change, release)
    return any(first - NEAR <= line <= last + NEAR for line in lines for first, last in spans)


def spans_of(change: Change, release: Path) -> list[tuple[int, int]]:
    text, spans = (release / change.file).read_text(), []
    if change.file.endswith(".yaml"):
        for key in re.finditer(r"^(\w+):.*(?:\n .*)*", text, re.MULTILINE):
            if key[1] in change.names.split():
                first, last = (text.count("\n", 0, place) + 1 for place in key.span())
                spans.append((first, last))
        return spans
    for node in ast.walk(ast.parse(text)):
        match node:
            case (
                ast.ClassDef(name=name)
                | ast.FunctionDef(name=name)
                | ast.Name(id=name, ctx=ast.Store())
                | ast.keyword(arg="id", value=ast.Constant(value=name))
            ) if name in change.names.split():
                spans.append((node.lineno, node.end_lineno))
    return spans


def _summarise(half: str, n: Counter[str]) -> None:
    print(f"{half}: {n['pairs']} pairs, of which {n['passing']} should pass")
    print(f"check: right pass or fail in {share(n['right'], n['checked'])}")
    print(f"  False passes: {n['false_passes']} of {n['failing']} that should fail")
    print(f"  True notes on reachable play confirmed: {share(n['confirmed'], n['notes'])}")
    print(f"  Changes named: {share(n['named'], n['changes'])}")
    print(f"  Of those, rightly declared or undeclared: {share(n['labelled'], n['named'])}")
    print(f"  Findings that name no expected change: {n['stray']}")
    for peer in PEERS:
        print(f"{peer}: right pass or fail in {share(n[f'{peer} right'], n[peer])}")
        print(f"  Right on whether play changes: {share(n[f'{peer} changes'], n[peer])}")
