"""Measures kitchen's speed beside Overcooked-AI's: `./run python benchmarks/kitchen_speed.py`.

The setups take turns in short rounds, and each ratio is the median over rounds, so that a change
in the machine's load falls on both of its sides. Exits 1 if a target is missed.
"""

import argparse
import contextlib
import importlib
import io
import random
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import platformdirs

BUILD = Path(__file__).resolve().parents[1] / "build" / "run"
PEER = "overcooked-ai==1.1.0"
# The peer's own list of requirements leaves out SciPy, and takes in notebook and drawing tools.
PEER_NEEDS = ["gym==0.26.2", "scipy", "tqdm"]

SETUPS = {
    "peer": "Overcooked-AI, no observations",
    "batch": "Batch by keys, 1 thread",
    "batch_untraced": "Batch by keys, 1 thread, no tracing",
    "batch_two_threads": "Batch by keys, 2 threads",
    "two_batches": "Two separate batches, 1 thread each",
    "game_keys": "Game by keys",
    "game_commands": "Game by commands",
}


@dataclass(frozen=True)
class Timing:
    steps: float
    cpu_seconds: float
    wall_seconds: float

    @property
    def per_cpu_second(self) -> float:
        return self.steps / self.cpu_seconds

    @property
    def per_wall_second(self) -> float:
        return self.steps / self.wall_seconds


def install_peer() -> Path:
    folder = platformdirs.user_cache_path("playprobe") / "peers"
    folder /= f"{PEER}-{sys.implementation.cache_tag}"
    if not (folder / "installed").exists():
        print(f"Installing {PEER} into {folder}", file=sys.stderr)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--no-deps"]
        subprocess.run([*pip, "--target", folder, PEER, *PEER_NEEDS, "gym-notices"], check=True)
        (folder / "installed").touch()
    return folder


class Overcooked:
    """The peer at its fastest: a small standard layout, stepped by the bare transition
    function, with no observations, statistics, planner or environment wrapper."""

    HORIZON = 400

    def __init__(self) -> None:
        sys.path.append(str(install_peer()))
        vars(np).setdefault("Inf", np.inf)  # It was written for NumPy 1.
        with contextlib.redirect_stderr(io.StringIO()):  # Gym says that it is unmaintained.
            mdp = importlib.import_module("overcooked_ai_py.mdp.overcooked_mdp")
        self.world = mdp.OvercookedGridworld.from_layout_name("cramped_room")
        choose = random.Random(1).choice
        keys = mdp.Action.ALL_ACTIONS
        self.episodes = [
            [(choose(keys), choose(keys)) for _ in range(self.HORIZON)] for _ in range(50)
        ]
        self.played = 0

    def measure(self, seconds: float) -> Timing:
        cpu, wall, steps = time.process_time(), time.perf_counter(), 0
        while time.perf_counter() - wall < seconds:
            state = self.world.get_standard_start_state()
            for joint_action in self.episodes[self.played % len(self.episodes)]:
                state, _ = self.world.get_state_transition(state, joint_action)
            self.played += 1
            steps += self.HORIZON
        return Timing(steps, time.process_time() - cpu, time.perf_counter() - wall)


def play_rounds(rounds: int, seconds: float) -> list[dict[str, Timing]]:
    build = ["cmake", "--build", str(BUILD), "--target", "bench_kitchen_speed"]
    subprocess.run(build, check=True, stdout=sys.stderr)
    peer = Overcooked()
    program = BUILD / "benchmarks" / "bench_kitchen_speed"
    with subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as kitchen:

        def measure(setup: str) -> Timing:
            if setup == "peer":
                return peer.measure(seconds)
            assert kitchen.stdin and kitchen.stdout
            print(setup, seconds, file=kitchen.stdin, flush=True)
            return Timing(*map(float, kitchen.stdout.readline().split()))

        return [{setup: measure(setup) for setup in SETUPS} for _ in range(rounds)]


def report(rounds: list[dict[str, Timing]]) -> bool:
    """Prints the rates and ratios, and says whether every target was met."""

    def ratio(ours: str, base: str) -> float:
        return statistics.median(r[ours].per_cpu_second / r[base].per_cpu_second for r in rounds)

    def speed_up(setup: str) -> float:
        # Two threads are timed by the wall clock, while one is given the benefit of CPU time.
        return statistics.median(
            r[setup].per_wall_second / r["batch"].per_cpu_second for r in rounds
        )

    print(f"{'':40}{'steps per CPU s':>17}{'per wall s':>17}")
    for setup, label in SETUPS.items():
        cpu = statistics.median(r[setup].per_cpu_second for r in rounds)
        wall = statistics.median(r[setup].per_wall_second for r in rounds)
        print(f"{label:40}{cpu:17,.0f}{wall:17,.0f}")

    lead = ratio("batch", "peer")
    tracing = ratio("batch_untraced", "batch") - 1
    scaling = speed_up("batch_two_threads")
    targets = [
        ("Batch against Overcooked-AI", f"{lead:,.0f}x", "at least 500x", lead >= 500),
        ("Two threads against one", f"{scaling:.2f}x", "at least 1.8x", scaling >= 1.8),
        ("Time added by tracing", f"{tracing:.1%}", "at most 20%", tracing <= 0.2),
    ]
    print()
    for label, measured, target, met in targets:
        print(f"{label:40}{measured:>17}   {target}: {'met' if met else 'MISSED'}")
    print(f"{'Two separate batches against one':40}{speed_up('two_batches'):16.2f}x")
    print(f"{'Game by keys against Overcooked-AI':40}{ratio('game_keys', 'peer'):16,.0f}x")
    return all(met for *_, met in targets)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=0.2, help="for each setup in a round")
    options = parser.parse_args()
    if options.rounds < 1 or not options.seconds > 0:
        parser.error("--rounds and --seconds must be positive")
    return 0 if report(play_rounds(options.rounds, options.seconds)) else 1


if __name__ == "__main__":
    sys.exit(main())
