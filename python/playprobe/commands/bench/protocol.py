"""`bench --protocol`: the KLPEG paper's experiment, on the built-in games."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any

from playprobe.cluster.connection import connect
from playprobe.commands.bench.protocol_run import METHODS, ProtocolRun, Score
from playprobe.commands.compare.measures import Estimate
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.files.sheets import as_csv
from playprobe.formats.report import as_json, reading_result
from playprobe.jobs.preparing.opening import check_folders
from playprobe.jobs.running import log
from playprobe.options.builtin import game_names
from playprobe.options.commands.bench import ProtocolOptions
from playprobe.options.settings_file import resolve_settings

FILE_NAME = "protocol.json"

_STEPS = {"kitchen": 150_000, "blockworld": 100_000}  # For each update.
_RUNS = 20

_Key = tuple[str, str, int]  # Game, method and seed.


@dataclass(frozen=True)
class Protocol:
    means: dict[str, dict[str, dict[str, Estimate]]]  # By game, method and measure.
    scores: list[Score]
    path: Path
    csv: Path
    status: int = 0


def run_protocol(
    games: Sequence[str] | str | None = None, *, config: Path | None = None, **options: Any
) -> Protocol:
    """`agents` chooses among the methods. With `resume`, the runs finished there are kept."""
    settings = resolve_settings(ProtocolOptions, "bench", options, config, {"seeds": _RUNS})
    games = [games] if isinstance(games, str) else games or game_names()
    methods = list(settings.agents or METHODS)
    for names, known in ((games, game_names()), (methods, METHODS)):
        if unknown := [name for name in names if name not in known]:
            raise PlayprobeError(
                f"the protocol has no {unknown[0]}: choose from {', '.join(known)}"
            )
    if options.get("budget") is not None:
        raise PlayprobeError("the protocol gives each update the same steps: use --steps")
    if settings.resume and options.get("out") is None:
        settings = replace(settings, out=settings.resume)
    check_folders(settings)
    out = OutFolder(settings.out, "protocol")
    terms = {name: getattr(settings, name) for name in ("steps", "jobs", "scramble", "llm_model")}
    terms["llm"] = bool(settings.llm)
    scores = _finished(settings.resume / FILE_NAME, terms) if settings.resume else []

    wanted = [(g, m, seed) for seed in settings.seed_list() for g in games for m in methods]
    left = {
        (game, method, seed): (
            game,
            method,
            replace(settings.without_objects(), seed=seed, steps=settings.steps or _STEPS[game]),
        )
        for game, method, seed in wanted
        if not any(astuple(score)[:3] == (game, method, seed) for score in scores)
    }
    for (game, method, seed), score in _scored(left, settings.cluster):
        scores.append(score)
        _add_scores(out, terms, scores)
        out.commit(final=False)
        log.info("%s on %s, seed %d: done", method, game, seed)

    _add_scores(out, terms, scores)
    scores = [score for key in wanted for score in scores if astuple(score)[:3] == key]
    means = {
        game: {m: _means([s for s in scores if (s.game, s.method) == (game, m)]) for m in methods}
        for game in games
    }
    names = list(dict.fromkeys(name for score in scores for name in score.measures))
    rows: list[list[object]] = [
        [s.game, s.method, s.seed, *map(s.measures.get, names)] for s in scores
    ]
    csv = out.add("protocol.csv", as_csv(["game", "method", "seed", *names], rows))
    protocol = Protocol(means, scores, out.path / FILE_NAME, out.path / csv)
    out.commit(protocol)
    return protocol


def _add_scores(out: OutFolder, terms: dict[str, Any], scores: list[Score]) -> None:
    fields = {"command": "bench", "terms": terms, "runs": list(map(asdict, scores))}
    out.add(FILE_NAME, as_json(fields), "anything")


def _scored(
    runs: Mapping[_Key, tuple[str, str, ProtocolOptions]], address: str | None
) -> Iterator[tuple[_Key, Score]]:
    if address:
        with connect(address) as cluster:
            yield from cluster.run_all(_score, runs)
    else:
        yield from ((key, _score(*run)) for key, run in runs.items())


def _score(game: str, method: str, settings: ProtocolOptions) -> Score:
    return ProtocolRun(game, method, settings).score()


def _means(scores: list[Score]) -> dict[str, Estimate]:
    return {name: Estimate.of([s.measures[name] for s in scores]) for name in scores[0].measures}


def _finished(path: Path, terms: dict[str, Any]) -> list[Score]:
    missing = f"{path} is missing or damaged: give --resume the --out of an earlier protocol"
    with reading_result(path, missing) as stored:
        if stored["terms"] == terms:
            return [Score(**run) for run in stored["runs"]]
    raise PlayprobeError(f"{path} was run with {stored['terms']}: give the same, or no --resume")
