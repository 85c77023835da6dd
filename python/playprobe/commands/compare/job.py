"""`compare_agents`: lets agents explore the same games on the same seeds, each from nothing."""

import io
import os
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from playprobe import _core
from playprobe.agents.choice import AgentChoice, choose_agent
from playprobe.agents.learning import LEARNERS
from playprobe.cluster.connection import connect
from playprobe.cluster.parcel import pack, unpacked
from playprobe.commands.compare import plots, tables
from playprobe.commands.compare.measures import Run, Standing, measure, standings
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import as_json, reading_result
from playprobe.formats.state import game_name
from playprobe.jobs.preparing.opening import (
    Game,
    check_folders,
    job_options,
    open_versions,
    required,
)
from playprobe.jobs.running import log
from playprobe.options.commands.compare import ComparisonOptions
from playprobe.options.settings_file import resolve_settings
from playprobe.options.values import Agent
from playprobe.versions.workspace.subject import Subject

FILE_NAME = "comparison.json"

_Key = tuple[str, str, int]  # Game, agent and seed.


class _Job(NamedTuple):
    subject: Subject
    settings: ComparisonOptions
    agent: AgentChoice

    def options(self) -> _core.JobOptions:
        options = job_options(self.settings, self.subject)
        options.measuring = True
        self.agent.apply(options, self.subject.game)
        return options

    def play(self, key: _Key, control: _core.Control) -> Run:
        try:
            result = _core.explore(self.subject, self.options(), control, [])
        except PlayprobeError as error:
            raise PlayprobeError(f"{key[1]} on {key[0]}, seed {key[2]}: {error}") from None
        return measure(*key, result, self.settings.elements)


@dataclass(frozen=True)
class Comparison:
    """docs/how-to/agents.md describes the measures, and the files beside `path`."""

    standings: list[Standing]
    runs: list[Run]
    path: Path
    csv: Path
    plots: list[Path]
    status: int = 0

    def __str__(self) -> str:
        return tables.as_text(self.standings)


def compare_agents(
    agents: Sequence[Agent] | Mapping[str, Agent] | str | None = None,
    games: Game | Sequence[Game] | None = None,
    *,
    config: Path | None = None,
    **options: Any,
) -> Comparison:
    """Gives each agent `steps`, or `budget` seconds, on one core, for each game and seed."""
    settings = resolve_settings(ComparisonOptions, "bench", {"agents": agents, **options}, config)
    if settings.resume and options.get("out") is None:
        in_place = settings.resume if settings.resume.is_dir() else settings.resume.parent
        settings = replace(settings, out=in_place)
    example = "playprobe bench kitchen --agents random,ga,ppo"
    entrants = required(settings.agents, "--agents", example)
    given = required(games or settings.game, "GAME", example)
    if options.get("model") is not None:
        raise PlayprobeError("in a comparison each agent starts from nothing: leave out the model")
    check_folders(settings)
    out = OutFolder(settings.out, "comparison")
    terms = _terms(settings)
    runs = _finished_runs(settings.resume, terms) if settings.resume else {}

    with ExitStack() as stack:
        several = [given] if callable(given) or isinstance(given, str | os.PathLike) else given
        jobs = _plan(settings, entrants, several, stack)
        if settings.resume and runs.keys() - jobs.keys():  # The new file will lack those.
            out.give_up([settings.resume, settings.resume / FILE_NAME])
        runs = {key: run for key, run in runs.items() if key in jobs}
        left = {key: job for key, job in jobs.items() if key not in runs}
        try:
            playing = _play_on_cluster if settings.cluster else _play
            for key, run in stack.enter_context(closing(playing(left, settings))):
                runs[key] = run
                _add_runs(out, terms, [runs[key] for key in jobs if key in runs])
                out.commit(final=False)
                log.info("%d of %d: %s, %s, seed %d", len(runs), len(jobs), *key)
        except (KeyboardInterrupt, PlayprobeError):
            if runs:
                log.warning("To go on from the finished runs, add --resume %s", settings.out)
            raise

    return _conclude(out, terms, [runs[key] for key in jobs])


def _conclude(out: OutFolder, terms: dict[str, Any], runs: list[Run]) -> Comparison:
    table = standings(runs)
    _add_runs(out, terms, runs)
    csv = out.add("comparison.csv", tables.standings_csv(table))
    out.add("runs.csv", tables.runs_csv(runs))
    pictures = {"comparison.png": io.BytesIO(), "coverage.png": io.BytesIO()}
    plots.plot_standings(pictures["comparison.png"], table)
    plots.plot_histories(pictures["coverage.png"], runs)
    files = [out.path / out.add(name, png.getvalue()) for name, png in pictures.items()]
    comparison = Comparison(table, runs, out.path / FILE_NAME, out.path / csv, files)
    out.commit(comparison)
    return comparison


def _terms(settings: ComparisonOptions) -> dict[str, Any]:
    """What runs must share to stand in one table."""
    names = ("at", "steps", "budget", "max_episode_steps", "curiosity", "observe")
    return {name: getattr(settings, name) for name in names} | {
        "mask": list(settings.mask),
        "elements": dict(settings.elements),
        "agent_options": dict(settings.agent_options),
    }


def _plan(
    settings: ComparisonOptions,
    agents: Mapping[str, Agent],
    games: Sequence[Game],
    stack: ExitStack,
) -> dict[_Key, _Job]:
    """Everything that can be refused is refused here, before the first run."""
    alone = replace(settings, model=None, jobs=1)
    jobs = {}
    for game in games:
        [subject] = stack.enter_context(open_versions(game, [settings.at], settings))
        for label, agent in agents.items():
            choice = stack.enter_context(choose_agent(_settings_of(agent, alone), subject.game))
            for seed in settings.seed_list():
                key = (game_name(subject.game), label, seed)
                if key in jobs:
                    raise PlayprobeError(f"two of the games are called {key[0]}: rename one")
                jobs[key] = _Job(subject, replace(alone, seed=seed), choice)
                jobs[key].options()
    return jobs


def _settings_of(agent: Agent, settings: ComparisonOptions) -> ComparisonOptions:
    """Settings that are given for the whole comparison are for the agents that learn."""
    if isinstance(agent, str) and agent.partition(":")[0] in LEARNERS:
        return replace(settings, agent=agent)
    return replace(
        settings, agent=agent, agent_options={}, curiosity=None, observe=None, network=None
    )


def _play(
    jobs: Mapping[_Key, _Job], settings: ComparisonOptions
) -> Generator[tuple[_Key, Run], None, None]:
    """Seed by seed, so that a change in the machine's load falls on all agents alike."""
    controls = {key: _core.Control() for key in jobs}
    threads = ThreadPoolExecutor(settings.jobs)
    ordered = sorted(jobs, key=lambda key: key[2])
    running = {threads.submit(jobs[key].play, key, controls[key]): key for key in ordered}
    try:
        for done in as_completed(running):
            yield running.pop(done), done.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for control in controls.values():
            control.abort()
        threads.shutdown()


def _play_on_cluster(
    jobs: Mapping[_Key, _Job], settings: ComparisonOptions
) -> Generator[tuple[_Key, Run], None, None]:
    with connect(settings.cluster or "") as cluster:
        parcels: dict[tuple[str, str], object] = {}
        tasks = {}
        for key in sorted(jobs, key=lambda key: key[2]):
            subject, own, agent = jobs[key]
            agent = replace(agent, file=agent.file.absolute() if agent.file else None)
            if key[:2] not in parcels:
                parcels[key[:2]] = cluster.share(pack([subject], [*filter(None, [agent.file])]))
            tasks[key] = (parcels[key[:2]], key, own.without_objects(), agent)
        yield from cluster.run_all(_play_parcel, tasks)


def _play_parcel(content: bytes, key: _Key, settings: ComparisonOptions, agent: AgentChoice) -> Run:
    with unpacked(content) as parcel:
        agent = replace(agent, file=parcel.place_file(agent.file))
        return _Job(parcel.subjects[0], settings, agent).play(key, _core.Control())


def _add_runs(out: OutFolder, terms: dict[str, Any], runs: list[Run]) -> None:
    parts = {"standings": list(map(asdict, standings(runs))), "runs": list(map(asdict, runs))}
    out.add(FILE_NAME, as_json({"command": "bench", "terms": terms, **parts}), "anything")


def _finished_runs(folder: Path, terms: dict[str, Any]) -> dict[_Key, Run]:
    path = folder / FILE_NAME if folder.is_dir() else folder
    missing = f"{path} is missing, or is no comparison: give --resume the --out of an earlier one"
    with reading_result(path, missing) as stored:
        runs = [Run(**run) for run in stored["runs"]]
        other = [name for name, value in terms.items() if stored["terms"][name] != value]
    if other:
        raise PlayprobeError(
            f"{path} was run with {other[0]} = {stored['terms'][other[0]]!r}: give the same, or "
            "leave out --resume"
        )
    return {(run.game, run.agent, run.seed): run for run in runs}
