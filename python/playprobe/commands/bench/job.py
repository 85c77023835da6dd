"""`bench`: measures the built-in games under random play, beside other simulators.

Setups take turns in short rounds, and a ratio is the median over rounds, so that a change in the
machine's load falls on both of its sides.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

from playprobe import _core
from playprobe.commands.bench.peers import PEERS, Crowd, Peer
from playprobe.errors import PlayprobeError
from playprobe.files.out_folder import OutFolder
from playprobe.formats.report import as_json
from playprobe.jobs.running import log
from playprobe.options.builtin import choose_device, game_names, latest_clean
from playprobe.options.commands.bench import SpeedOptions
from playprobe.options.settings_file import resolve_settings

_ROUNDS = 11
_PER_CORE = 2048  # Instances.
_ON_GPU = (1 << 12, 1 << 16, 1 << 18)  # For peers too, of whom Craftax needs gigabytes.
_WARM_STEPS = 1500  # By then episodes are ending and starting, as they do from there on.

Meter = Callable[[float], float]  # Plays for some seconds, and returns steps a second.


@dataclass(frozen=True)
class Speed:
    game: str
    setup: str
    steps_per_second: float


@dataclass(frozen=True)
class Ratio:
    game: str
    setup: str
    against: str
    times: float


@dataclass(frozen=True)
class Bench:
    device: str
    speeds: list[Speed]
    ratios: list[Ratio]
    path: Path
    status: int = 0


def bench(game: str | None = None, *, config: Path | None = None, **options: Any) -> Bench:
    """Measures one built-in game, or both. The options are in docs/reference/commands.md."""
    settings = resolve_settings(SpeedOptions, "bench", options, config, {"budget": 30})
    games = game_names()
    if game is not None:
        _core.builtin_versions(game)  # Refuses an unknown one.
        games = [game.removesuffix(":keys")]
    known = [peer.package for peer in PEERS]
    if unknown := set(settings.peers or ()) - {*known, "none"}:
        raise PlayprobeError(f"--peers takes {', '.join(known)} or none, not {min(unknown)!r}")
    device = choose_device(settings.device)

    speeds, ratios = [], []
    for name in games:
        with ExitStack() as stack:
            meters, pairs = _set_up(name, device == "cuda", settings, stack)
            log.info("Measuring %s", name)
            seconds = (settings.budget or 30) / len(games) / _ROUNDS / len(meters)
            rounds = [{s: meter(seconds) for s, meter in meters.items()} for _ in range(_ROUNDS)]
        speeds += [Speed(name, setup, median(r[setup] for r in rounds)) for setup in meters]
        ratios += [Ratio(name, a, b, median(r[a] / r[b] for r in rounds)) for a, b in pairs]

    result = Bench(device, speeds, ratios, settings.out / "bench.json")
    tables = {"speeds": list(map(asdict, speeds)), "ratios": list(map(asdict, ratios))}
    out = OutFolder(settings.out, "bench")
    out.add(result.path.name, as_json({"command": "bench", "device": device, **tables}), "anything")
    out.commit(result)
    return result


def _set_up(
    game: str, cuda: bool, settings: SpeedOptions, stack: ExitStack
) -> tuple[dict[str, Meter], list[tuple[str, str]]]:
    """The setups by name, and the pairs of them to compare."""
    cores = sorted(os.sched_getaffinity(0))[: settings.jobs]
    if cuda:
        meters = {f"{size:,} instances": _ours(game, size, cuda=True) for size in _ON_GPU}
        one = every = list(meters)[-1]
        base: dict[str, Any] = {"size": _ON_GPU[-1], "cuda": True}
        framed = _ON_GPU[1]
    else:
        one, every = "1 core", f"{len(cores)} core{'s' * (len(cores) > 1)}"
        meters = {every: _ours(game, _PER_CORE * len(cores), threads=len(cores))}
        meters = {one: _ours(game, _PER_CORE)} | meters
        base, framed = {"size": _PER_CORE}, 64
    untraced = f"{one}, no tracing"
    meters[untraced] = _ours(game, tracing=False, **base)
    with_frames = f"{f'{framed:,} instances' if cuda else one}, with frames"
    meters[with_frames] = _ours(game, framed, frames=True, cuda=cuda)
    pairs = [(untraced, one), *[(every, one)] * (every != one)]

    for peer in _peers(game, cuda, settings):
        log.info("Starting %s", peer.title)
        used = cores if peer.sizes and not cuda else cores[:1]
        sizes = _ON_GPU if cuda else peer.sizes or (1,)
        crowds = {
            n: stack.enter_context(closing(Crowd(peer, n, used, cuda, log.info))) for n in sizes
        }
        for crowd in crowds.values():
            crowd.rate(0)  # Waits until it has compiled.
        if cuda:
            rivals = {f"{size:,} instances": crowd for size, crowd in crowds.items()}
        else:
            rivals = {every if peer.sizes else one: max(crowds.values(), key=lambda c: c.rate(1))}
        for ours, crowd in rivals.items():
            name = f"{peer.title} {crowd.release}, {ours}"
            meters[name] = crowd.rate
            pairs.append((ours, name))
    return meters, pairs


def _peers(game: str, cuda: bool, settings: SpeedOptions) -> Iterator[Peer]:
    for peer in PEERS:
        wanted = settings.peers is None or peer.package in settings.peers
        if peer.game != game or not wanted or (cuda and not peer.sizes):
            continue
        if cuda and not find_spec(peer.package):
            log.info("Leaving out %s: install %s and JAX for CUDA", peer.title, peer.package)
        else:
            yield peer


def _ours(game: str, size: int, **options: Any) -> Meter:
    """The last version has the most rules. Without its bugs, no crash cuts an episode short."""
    name = f"{game}:keys"
    batch = _core.Batch(name, latest_clean(name), size, **options)
    seeds = count()

    def play(steps: int) -> int:
        for _ in range(steps):
            batch.draw_actions(next(seeds))
            batch.step()
        batch.finish()
        return steps * size

    def meter(seconds: float) -> float:
        play(1)  # Another setup has had the caches.
        start, steps = time.perf_counter(), 0
        while (taken := time.perf_counter() - start) <= seconds:
            steps += play(50)
        return steps / taken

    batch.reset(0)
    play(_WARM_STEPS)
    return meter
