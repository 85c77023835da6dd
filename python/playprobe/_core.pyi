from collections.abc import Callable, Sequence
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playprobe.agents.policy import Chooser
from playprobe.subjects import Subject
from playprobe.subjects.loading import Loaded

_Value = int | float | str

class PlayprobeError(Exception): ...
class CreationError(PlayprobeError): ...
class GameSource: ...

# python/bindings/envs.cc

def same(a: _Value, b: _Value, /) -> bool: ...
def masked_text(text: str, masks: Sequence[str], /) -> str: ...
def allow_capture_of_output() -> None: ...

class Function:
    name: str
    file: str
    def __init__(self, name: str, file: str, /) -> None: ...

class Episode:
    """Step 0 is the reset, and step `length` the last."""

    seed: int
    length: int
    crash: str | None
    fact_names: list[str]
    def action(self, step: int, /) -> str: ...
    def facts(self, step: int, /) -> dict[str, _Value]: ...
    def text(self, step: int, /) -> str: ...
    def legal(self, step: int, /) -> list[str] | None: ...
    def broken(self, step: int, /) -> list[str]: ...
    def calls(self, step: int, /) -> list[list[Function]]: ...
    def lines(self, step: int, /) -> list[tuple[Function, int]]: ...

class EpisodeFile:
    game: str
    version: str
    agent: str
    episodes: list[Episode]
    def __init__(self, game: str, version: str, agent: str, episodes: list[Episode], /) -> None: ...

def save_episodes(file: EpisodeFile, path: Path, /) -> None: ...
def load_episodes(path: str | Path) -> EpisodeFile: ...

# python/bindings/batch.cc

def why_no_cuda() -> str | None: ...

class Buffer:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    def numpy(self) -> NDArray[Any]: ...
    def __dlpack__(self, **request: object) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...

class Batch:
    def __init__(
        self,
        name: str,
        version: str,
        size: int,
        threads: int = 1,
        tracing: bool = True,
        frames: bool = False,
        cuda: bool = False,
        max_episode_steps: int = ...,
        stagger: bool = False,
        stream: int = 0,
    ) -> None: ...
    def buffers(self) -> dict[str, Buffer]: ...
    def reset(self, seed: int, /) -> None: ...
    def step(self, dlpack_actions: object = ..., /) -> None: ...
    def draw_actions(self, seed: int, /) -> None: ...
    def finish(self) -> None: ...
    def frame(self, row: int, /) -> NDArray[np.uint8]: ...

# python/bindings/graph.cc

class Script:
    seed: int
    actions: list[str]
    def __init__(self, seed: int, actions: list[str], /) -> None: ...

class Condition:
    fact: str
    test: str  # ">=", "<=", "is" or "is not".
    value: _Value

class Rule:
    action: str
    fact: str
    value: _Value  # A number is added to the fact, and a text replaces it.
    amounts: list[float]
    changes: dict[str, _Value]  # That, and what comes with it.
    needs: list[Condition]
    witness: Script

class Lore:
    rules: list[Rule]
    actions: dict[str, int]
    tasks: set[str]
    lines: list[str]
    def __init__(self, actions: list[str], /) -> None: ...

def mine(episodes: list[Episode], /) -> Lore: ...
def purposes(lore: Lore, /) -> list[Rule]: ...
def ways_to(lore: Lore, name: str, /) -> list[Rule]: ...
def key_of(text: str, /) -> str: ...

class Claim:
    class Kind(Enum): ...
    class Measure(Enum): ...

    def __setattr__(self, name: str, value: object) -> None: ...

class Note:
    def __init__(self, text: str, claims: list[Claim], hints: list[str], /) -> None: ...

class Aims:
    focus: dict[str, float]
    changed_lines: dict[str, set[int]]
    changed_functions: set[str]
    openings: list[Script]
    planning: bool
    def recall(self, lore: Lore, /) -> None: ...

def elements_in(lore: Lore, texts: list[str], /) -> list[str]: ...
def claimed_edges(lore: Lore, notes: list[Note], /) -> list[Edge]: ...

class Node:
    name: str
    kind: str
    def __init__(self, name: str, kind: str, /) -> None: ...

class Edge:
    head: Node
    relation: str
    tail: Node
    type: str
    status: str
    source: str
    evidence: str
    count: int
    versions: list[str]
    def __init__(
        self,
        head: Node,
        relation: str,
        tail: Node,
        type: str,
        status: str,
        source: str,
        evidence: str,
        count: int,
        /,
    ) -> None: ...

class Hit:
    origin: int
    hops: int
    node: Node
    relation: str
    reversed: bool

class Graph:
    def __init__(self, file: Path, /) -> None: ...
    def learn(self, version: str, fingerprint: str, lore: Lore, /) -> None: ...
    def add(self, version: str, edges: list[Edge], /) -> None: ...
    def versions(self) -> list[str]: ...
    def lore(self, version: str, /) -> Lore: ...
    def nodes(self) -> list[Node]: ...
    def find(self, name: str, /) -> list[Node]: ...
    def edges(self, version: str | None, name: str | None, /) -> list[Edge]: ...
    def impact(
        self, names: list[str], hops: int, version: str | None, causes: bool, /
    ) -> list[Hit]: ...

# python/bindings/verify.cc

class Aborted(Exception): ...

class Limits:
    step_seconds: float
    other_seconds: float
    memory_mb: int

class AgentSetup:
    def __init__(
        self, settings: dict[str, str], model: str, game: str, goals: list[Function], /
    ) -> None: ...

class Guide:
    def __init__(self, agent: str, setup: AgentSetup, /) -> None: ...

class JobOptions:
    agent: str
    setup: AgentSetup
    suspects: list[Suspect]
    measuring: bool
    live_model: bool
    profiling: bool
    keep_episodes: bool
    aims: Aims | None
    guide: Guide | None
    notes: list[Note]
    seconds: float
    steps: int | None
    seed: int
    jobs: int
    max_episode_steps: int
    limits: Limits
    renames: dict[str, str]
    masks: list[str]
    shapes: bool

class Control:
    phase: str
    spent: float
    steps: int
    functions: int
    def stop(self) -> None: ...
    def abort(self) -> None: ...

class Difference:
    fact: str
    old: _Value
    new: _Value

class Edit:
    def __init__(
        self,
        *,
        runs: dict[str, set[int]],
        near: dict[str, set[int]],
        words: list[str],
        is_play: bool,
        numbers: list[tuple[float, float]],
        may_move_chance: bool,
        opaque: bool,
        always_runs: bool,
    ) -> None: ...

class Rates:
    event: str
    rate: list[float]
    tries: int
    first_seed: int
    trials: int
    log_e_value: float

class StepEffect:
    action: str
    facts: list[tuple[str, _Value, _Value, _Value]]
    moved: list[str]
    text: tuple[str, str]
    lone_actions: list[set[str]]
    fixed_fault: str
    any_action: bool

class Measurement:
    kind: int
    action: str
    fact: str
    value: list[float]
    written: bool
    is_whole: bool

class Finding:
    measurements: list[Measurement]
    edits: list[int]
    needs_undo: bool
    effect: StepEffect
    rates: Rates | None
    id: str
    kind: str
    summary: str
    detail: str
    notes: set[int]
    in_both: bool
    after_other_change: bool
    script: Script
    old_script: Script | None
    facts: list[Difference]
    text: str | None
    actions: dict[str, bool]
    legal: dict[str, bool]
    fault: str | None
    unavailable_step: int | None
    other_invariants: list[str]
    unshown_facts: list[str]
    nones: list[set[str]]
    unmasked: str

class Proof:
    script: Script
    facts: dict[str, _Value]
    text: str | None
    actions: dict[str, bool]
    other_invariants: list[str]

class Verdict:
    edits: list[int]
    kind: int
    reason: str
    proofs: list[Proof]

class AimedTest:
    objective: str
    proof: Proof

class Reach:
    elements: list[str]
    tests: list[AimedTest]

class Unconfirmed:
    summary: str
    reason: str
    script: Script

class Coverage:
    functions: dict[str, set[str]]
    lines: dict[str, set[int]]
    facts: set[str]
    changed: set[str]
    log: list[str]
    stacks: list[tuple[list[str], int]]
    tasks: dict[str, bool]
    actions: dict[str, bool]

class Gain:
    steps: int
    coverage: Coverage

class Milestone:
    steps: int
    functions: int
    lines: int

class Haul:
    lore: list[Lore]
    steps: int
    def __init__(self, packed_or_lore: bytes | Lore, /) -> None: ...
    def pack(self) -> bytes: ...

class GameInfo:
    actions: list[str]
    free_text: bool
    automatic_snapshots: bool
    origin: str
    notices: list[str]

class HuntResult:
    edits: list[str]
    actions: list[list[str]]
    new_steps: int
    hybrids: int
    last_cause_seconds: float
    findings: list[Finding]
    verdicts: list[Verdict]
    reaches: list[Reach]
    lore: list[Lore]
    unconfirmed: list[Unconfirmed]
    masked: dict[str, str]
    notices: list[str]
    origins: list[str]
    coverage: list[Coverage]
    history: list[Gain]
    timeline: list[Milestone]
    episodes: list[Episode]
    steps: int
    sound_steps: int
    steadied: list[str]
    unjudged: int
    compared_steps: int
    worker_deaths: int
    seconds: float
    search_seconds: float
    interrupted: bool

class Examination:
    info: GameInfo
    unrepeatable: str | None
    varying: set[str]
    leak: str | None
    inexact: str | None
    has_snapshots: bool
    snapshot_bytes: int
    episodes_vetted: int
    steps_vetted: int
    resets_tried: int
    reset_seconds: float
    steps_per_second: float
    steps: int
    coverage: Coverage
    faults: list[str]

def log_details() -> None: ...
def serve(load: Callable[[], Loaded], /) -> None: ...
def hunt(
    subjects: list[Subject],
    options: JobOptions,
    control: Control,
    hauls: list[Haul] = ...,
    edits: list[Edit] = ...,
    hybrid: Callable[[list[int]], Subject | None] | None = None,
    /,
) -> HuntResult: ...
def scout(
    subjects: list[Subject], options: JobOptions, control: Control, hauls: list[Haul], /
) -> Haul: ...
def examine(subject: Subject, options: JobOptions, control: Control, /) -> Examination: ...
def shown_facts(subject: Subject, options: JobOptions, control: Control, /) -> set[str]: ...
def play_fresh(
    subject: Subject, script: Script, options: JobOptions, control: Control, /
) -> tuple[Episode, GameInfo]: ...

# python/bindings/agents.cc

class Suspect: ...

class TrainingProgress:
    steps: int
    new_steps: int
    seconds: float
    metrics: dict[str, float]
    result: dict[str, float]
    notices: list[str]
    stalled: bool
    stopped: bool

def agent_names() -> list[str]: ...
def check_agent(name: str, setup: AgentSetup, /) -> None: ...
def register_policy(name: str, chooser: Chooser, /) -> None: ...
def train(
    subject: Subject,
    options: JobOptions,
    cuda: bool,
    replays: bool,
    data: list[str],
    fingerprint: str,
    control: Control,
    report: Callable[[TrainingProgress], None],
    /,
) -> tuple[TrainingProgress, list[Suspect]]: ...

# python/bindings/registry.cc

class LiveGame:
    actions: list[str]
    text: str
    broken: list[str]
    crash: str | None
    def __init__(self, source: GameSource, seed: int, /) -> None: ...
    def allows(self, action: int, /) -> bool: ...
    def facts(self) -> dict[str, _Value]: ...
    def step(self, action: int, /) -> None: ...
    def take_frames(self) -> list[NDArray[np.uint8]]: ...

def builtin_functions(name: str, /) -> dict[int, str]: ...
def builtin_names() -> list[str]: ...
def builtin_versions(name: str, /) -> list[str]: ...
def builtin_game(name: str, version: str, /) -> GameSource: ...

# python/bindings/python_games.cc

MAX_ACTIONS: int
RESETS_FOR_RARE_LEAK: int

class GameFiles:
    def __init__(
        self, folder: bytes | None, packages: Sequence[bytes], excluded: bytes
    ) -> None: ...
    def name(self, file: bytes, /) -> str | None: ...

def python_game(
    new_instance: Callable[[], object], traced_files: GameFiles | None, /
) -> GameSource: ...
def resume_stack() -> None: ...
def suspend_stack() -> None: ...
def unrecorded(work: Callable[[], object], /) -> None: ...

class Console:
    actions: list[str]
    broken: list[str]
    calls: list[list[str]]
    fact_names: list[str]
    facts: dict[str, int | float | str]
    free_text: bool
    legal: list[str] | None
    lines: list[tuple[str, int]]
    notices: list[str]
    origin: str
    over: bool
    overflow: bool
    sampled: bool
    tasks: list[str]
    text: str
    def __init__(self, source: GameSource, /) -> None: ...
    def reopen(self) -> None: ...
    def pass_through(self, actions: list[str], /) -> None: ...
    def trace(self, on: bool, /) -> None: ...
    def show_nones(self) -> None: ...  # In `facts`, which otherwise leaves them out.
    def draw(self) -> None: ...  # From the next reset on.
    def frame(self) -> NDArray[np.uint8]: ...
    # A crash is returned as (signature, summary, detail).
    def reset(self, seed: int, /) -> tuple[str, str, str] | None: ...
    def step(self, action: str, /) -> tuple[str, str, str] | None: ...
    def restore(self, snapshot: bytes, /) -> tuple[str, str, str] | None: ...
    def snapshot(self) -> bytes | None: ...

# python/bindings/native_games.cc

class Sampling:
    per_second: int
    replay: bool
    free_seconds: float
    most_seconds: float

def sampled_builtin(source: GameSource, sampling: Sampling, /) -> GameSource: ...
def library_game(
    library: Path,
    folders: list[Path],
    foreign: list[Path],
    trace: str | None,
    sampling: Sampling,
    /,
) -> GameSource: ...
def process_game(
    command: Sequence[str], folders: list[Path], names_version: bool, seconds: float, /
) -> GameSource: ...
def descendants(process: int, /) -> list[int]: ...
def outgrown(processes: Sequence[int], megabytes: int, /) -> bool: ...
def dead_thread(log: Path, start: int, /) -> tuple[str, str, str] | None: ...
def library_lines(library: Path, folder: Path, /) -> dict[Path, dict[int, str]]: ...

# python/bindings/reaching.cc

class Target:
    file: str
    function: str
    line: int
    def __init__(self, file: str, function: str, line: int, /) -> None: ...

class Arrival:
    episode: Episode
    script: Script
    reached: list[list[Target]]
    broken: set[str]

class ReachResult:
    arrivals: list[Arrival]
    coverage: Coverage
    notices: list[str]
    steps: int
    search_seconds: float
    seconds: float

def shrink(
    seed: int,
    actions: list[str],
    states: list[int],
    test: Callable[[Script], tuple[list[str], list[int]] | None],
    out_of_budget: Callable[[], bool],
    /,
) -> Script: ...
def scoped_functions(prefix: str, /) -> list[Function]: ...
def reach(
    subject: Subject,
    targets: list[Target],
    everything: bool,
    options: JobOptions,
    control: Control,
    /,
) -> ReachResult: ...
