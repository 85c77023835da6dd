"""Checks one seeded update from several seeds, to see whether an edit's finding keeps its id."""

from argparse import Namespace
from functools import partial

from regressions import kept

from .checking import check_edits
from .generator import updates
from .naming import named, share

SEEDS = 5
SECONDS = 10
GAME = "seaquest"  # Its edits are soon found, so most seeds find the same ones.


def ids(options: Namespace) -> None:
    name = GAME if GAME in options.games else options.games[0]
    update = next(updates("study", [name], options.out))
    found: dict[object, dict[int, set[str]]] = {}
    for seed in range(SEEDS):
        out = options.out / "ids" / name / options.run / str(seed)
        run = partial(check_edits, budget=options.budget or SECONDS, seed=seed)
        result = kept(out / "check.json", run, update.workshop, update.edits, out, update.notes)
        print(f"{update}, seed {seed}: {len(result['findings'])} findings", flush=True)
        for finding, edits in named(result, update.edits):
            for edit in edits:
                by_seed = found.setdefault((edit, finding["kind"]), {})
                by_seed.setdefault(seed, set()).add(finding["id"])
    repeated = [[*by_seed.values()] for by_seed in found.values() if len(by_seed) > 1]
    same = sum(all(each == seen[0] for each in seen) for seen in repeated)
    print(f"Edits and kinds found from several seeds, with one id: {share(same, len(repeated))}")
    print(f"  {sum(len(seen) == SEEDS for seen in repeated)} were found from all {SEEDS}")
