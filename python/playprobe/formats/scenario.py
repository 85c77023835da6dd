"""Scenarios: the one YAML format of generated tests, shrunk findings and hand-written tests."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.files.writing import write_whole
from playprobe.files.yaml_file import Inline, Node, as_yaml, read_yaml
from playprobe.formats.release_terms import (
    Balance,
    Memory,
    read_balance,
    read_bound,
    read_memory,
    read_saved,
    saved_document,
)
from playprobe.formats.story_assertions import ASSERTIONS, Wanted, read_assertions
from playprobe.options.limits import MAX_EPISODE_STEPS, MAX_SECONDS, MAX_SEED, MEGABYTES
from playprobe.options.masks import TEXT

FORMAT = 1
SUFFIXES = (".yaml", ".yml")
EPISODES_SUFFIX = ".episodes"

FactValue = bool | int | float | str
_INLINE_WIDTH = 80  # Leaves room on the line for an indent and a key.


@dataclass(frozen=True)
class Expect:
    """What must hold after a turn. docs/reference/scenarios.md gives the meaning of each key."""

    facts: Mapping[str, FactValue] = field(default_factory=dict)
    calls: tuple[str, ...] = ()
    text: str | None = None
    actions: Mapping[str, bool] = field(default_factory=dict)
    legal: Mapping[str, bool] = field(default_factory=dict)
    fault: str | None = None
    story: Mapping[str, Wanted] = field(default_factory=dict)  # By the name of the assertion.
    tolerance: float | None = None
    at_least: Mapping[str, float] = field(default_factory=dict)  # By fact, or by "a + b".
    at_most: Mapping[str, float] = field(default_factory=dict)
    can_finish: tuple[str, ...] = ()
    within_ms: float | None = None


@dataclass(frozen=True)
class Turn:
    input: str | None  # None is the state after the reset.
    expect: Expect = field(default_factory=Expect)
    skip_if_unavailable: bool = False
    reload: bool = False  # The game is then saved, reset and loaded.


@dataclass(frozen=True)
class OtherWay:
    """A second episode, played as far as the game allows, in which a fault also fails."""

    seed: int
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class Scenario:
    name: str
    game: str
    seed: int = 0
    turns: tuple[Turn, ...] = ()
    description: str = ""
    renames: Mapping[str, str] = field(default_factory=dict)
    known_facts: tuple[str, ...] = ()
    ignore_invariants: tuple[str, ...] = ()
    other_way: OtherWay | None = None
    step_timeout: float | None = None
    memory_limit: int | None = None
    build: str | None = None
    player_name: str | None = None
    path: Path | None = field(default=None, compare=False)  # The file it was loaded from.
    prints: bool = False
    mask: tuple[str, ...] = ()
    saved: bytes | None = None  # Loaded after the reset.
    balance: Balance | None = None
    memory: Memory | None = None

    @property
    def reload_after(self) -> int | None:
        first = 0 if self.turns[0].input is None else 1
        return next((at for at, turn in enumerate(self.turns, first) if turn.reload), None)

    @property
    def is_only_play(self) -> bool:
        """Whether its seed and its inputs are all that happens in it."""
        return not (self.balance or self.memory) and (self.saved, self.reload_after) == (None, None)

    @property
    def inputs(self) -> list[str]:
        return [turn.input for turn in self.turns if turn.input is not None]


_SCENARIO_KEYS = (
    *("format", "name", "description", "game", "build", "seed"),
    *("renames", "known_facts", "ignore_invariants", "step_timeout", "memory_limit", "turns"),
    *("other_way", "player_name", "prints", "mask", "saved", "saved_base64", "balance", "memory"),
)
_TURN_KEYS = ("input", "skip_if_unavailable", "reload", "expect")
_EXPECT_KEYS = (
    *("facts", "tolerance", "at_least", "at_most", "can_finish", "within_ms"),
    *("calls", "text", "actions", "legal", "fault", *ASSERTIONS),
)
_HOMES = {
    **dict.fromkeys(_SCENARIO_KEYS, "at the top level"),
    **dict.fromkeys(_TURN_KEYS, "in an item of `turns`"),
    **dict.fromkeys(_EXPECT_KEYS, "under `expect`"),
}


def not_a_scenario(episodes: object) -> PlayprobeError:
    return PlayprobeError(
        f"{episodes} holds episodes, not a scenario: read it with playprobe.load_episodes"
    )


def load_scenario(path: str | os.PathLike[str]) -> Scenario:
    """Reads one file. Anything amiss in it is an error that names the line."""
    path = Path(path)
    if path.suffix == EPISODES_SUFFIX:
        raise not_a_scenario(path)
    root = read_yaml(path, "a scenario")
    root.check_format(FORMAT)
    keys = root.record(_SCENARIO_KEYS, required=("game", "turns"), homes=_HOMES)
    items = keys["turns"].sequence()
    if not items:
        raise keys["turns"].error("`turns` is empty, so this scenario would test nothing")
    turns = tuple(_read_turn(item, first=index == 0) for index, item in enumerate(items))
    _check_length(keys["turns"], len(turns) - (turns[0].input is None))
    if sum(turn.reload for turn in turns) > 1:
        raise keys["turns"].error("only one turn may have `reload`: write a scenario for each")
    loads = keys["saved"].is_written or keys["saved_base64"] or any(turn.reload for turn in turns)
    if loads and any(turn.expect.within_ms is not None or turn.expect.can_finish for turn in turns):
        raise keys["turns"].error(
            "`within_ms` and `can_finish` are tested from a reset: put them in a scenario "
            "that loads no save"
        )
    return Scenario(
        name=keys["name"].text() if keys["name"] else path.stem,
        game=keys["game"].name(),
        seed=keys["seed"].integer(0, MAX_SEED) if keys["seed"] else 0,
        turns=turns,
        description=keys["description"].text() if keys["description"] else "",
        renames={old: new.text() for old, new in keys["renames"].mapping().items()},
        known_facts=tuple(item.text() for item in keys["known_facts"].sequence()),
        ignore_invariants=tuple(item.text() for item in keys["ignore_invariants"].sequence()),
        other_way=_read_other_way(keys["other_way"]) if keys["other_way"] else None,
        step_timeout=_read_seconds(keys["step_timeout"]) if keys["step_timeout"] else None,
        memory_limit=keys["memory_limit"].integer(*MEGABYTES) if keys["memory_limit"] else None,
        build=keys["build"].text() if keys["build"] else None,
        player_name=keys["player_name"].name() if keys["player_name"] else None,
        path=path,
        prints=keys["prints"].boolean() if keys["prints"] else False,
        mask=tuple(map(_read_mask, keys["mask"].sequence())),
        saved=read_saved(keys["saved"], keys["saved_base64"]),
        balance=read_balance(keys["balance"]) if keys["balance"] else None,
        memory=read_memory(keys["memory"]) if keys["memory"] else None,
    )


def _check_length(node: Node, steps: int) -> None:
    if steps > MAX_EPISODE_STEPS:
        raise node.error(f"{node.key} has over the {MAX_EPISODE_STEPS:,} steps of an episode")


def _read_other_way(node: Node) -> OtherWay:
    keys = node.record(("seed", "inputs"), required=("seed", "inputs"), homes=_HOMES)
    inputs = tuple(item.text() for item in keys["inputs"].sequence())
    _check_length(keys["inputs"], len(inputs))
    return OtherWay(keys["seed"].integer(0, MAX_SEED), inputs)


def _read_mask(node: Node) -> str:
    if not (mask := node.text()).startswith(f"{TEXT} "):
        raise node.error(f"a scenario masks only lines of text, such as '{TEXT} took * ms'")
    return mask


def _read_tolerance(node: Node) -> float:
    tolerance = node.scalar()
    if isinstance(tolerance, bool | str) or not tolerance >= 0:
        raise node.error("`tolerance` must be a number, zero or above")
    return float(tolerance)


def _read_seconds(node: Node) -> float:
    seconds = node.scalar()
    if isinstance(seconds, bool | str) or not 0 < seconds <= MAX_SECONDS:
        raise node.error(
            f"`step_timeout` must be a number of seconds above zero and at most {MAX_SECONDS:,}"
        )
    return float(seconds)


def _read_turn(node: Node, *, first: bool) -> Turn:
    keys = node.record(_TURN_KEYS, required=("input",), homes=_HOMES)
    if not keys["input"] and not first:
        raise keys["input"].error(
            "only the first turn may have `input: null`, the state after the reset. To send "
            "such text to the game, put it in quotes"
        )
    skip = keys["skip_if_unavailable"]
    return Turn(
        input=keys["input"].text() if keys["input"] else None,
        expect=_read_expect(keys["expect"]),
        skip_if_unavailable=skip.boolean() if skip else False,
        reload=keys["reload"].boolean() if keys["reload"] else False,
    )


def _read_expect(node: Node) -> Expect:
    keys = node.record(_EXPECT_KEYS, homes=_HOMES)
    return Expect(
        facts={name: value.scalar() for name, value in keys["facts"].mapping().items()},
        calls=tuple(item.name() for item in keys["calls"].sequence()),
        text=keys["text"].text() if keys["text"].is_written else None,
        actions={name: value.boolean() for name, value in keys["actions"].mapping().items()},
        legal={name: value.boolean() for name, value in keys["legal"].mapping().items()},
        fault=keys["fault"].text() if keys["fault"].is_written else None,
        story=read_assertions(keys),
        tolerance=_read_tolerance(keys["tolerance"]) if keys["tolerance"] else None,
        at_least={name: read_bound(value) for name, value in keys["at_least"].mapping().items()},
        at_most={name: read_bound(value) for name, value in keys["at_most"].mapping().items()},
        can_finish=tuple(item.name() for item in keys["can_finish"].sequence()),
        within_ms=read_bound(keys["within_ms"]) if keys["within_ms"] else None,
    )


def find_scenarios(
    paths: Iterable[str | os.PathLike[str]],
    name: str | None = None,
    unread: dict[Path, str] | None = None,
) -> list[Scenario]:
    """Loads files and whole folders, keeping those whose name or file stem is `name`.

    If `unread` is given, it gets the error of each file that is amiss, and the rest are loaded.
    """
    given = [Path(path) for path in paths]
    files: dict[Path, Path] = {}
    for path in given:
        for file in _files_below(path) if path.is_dir() else [path]:
            files.setdefault(Path(os.path.realpath(file)), file)
    where = ", ".join(map(str, given)) or "an empty list of paths"
    if not files:
        raise PlayprobeError(f"no scenario (.yaml or .yml file) was found in {where}")

    scenarios = {}
    for file in files.values():
        try:
            scenarios[file] = load_scenario(file)
        except PlayprobeError as error:
            if unread is None:
                raise
            unread[file] = str(error)
    # A generated file is named <kind>-<id>, or <kind>-<id>.2 where that was taken.
    chosen = [
        each
        for file, each in scenarios.items()
        if name in (None, each.name, file.stem, re.sub(r"^[^-]*-?|\.\d+$", "", file.stem))
    ]
    if chosen or unread:
        return chosen
    names = dict.fromkeys(n for file, each in scenarios.items() for n in (each.name, file.stem))
    near = get_close_matches(name or "", list(names), n=5, cutoff=0.4) or list(names)[:5]
    raise PlayprobeError(
        f"no scenario in {where} is called {name!r}. The nearest: {', '.join(map(repr, near))}"
    )


def _files_below(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def write_scenario(scenario: Scenario, path: str | os.PathLike[str]) -> None:
    """Writes a file that `load_scenario` reads back equal, making its folder if need be."""
    write_whole(Path(path), scenario_text(scenario))


def scenario_text(scenario: Scenario) -> str:
    document = {
        "format": FORMAT,
        "name": scenario.name,
        "description": scenario.description or None,
        "game": scenario.game,
        "build": scenario.build,
        "seed": scenario.seed,
        "player_name": scenario.player_name,
        "renames": dict(scenario.renames) or None,
        "known_facts": _inline(list(scenario.known_facts)),
        "ignore_invariants": _inline(list(scenario.ignore_invariants)),
        "step_timeout": scenario.step_timeout,
        "memory_limit": scenario.memory_limit,
        "prints": scenario.prints or None,
        "mask": list(scenario.mask) or None,
        **saved_document(scenario.saved),
        "balance": scenario.balance and _present(asdict(scenario.balance)),
        "memory": scenario.memory and asdict(scenario.memory),
        "turns": [_turn_document(turn) for turn in scenario.turns],
    }
    if way := scenario.other_way:
        document["other_way"] = {"seed": way.seed, "inputs": list(way.inputs)}
    return as_yaml(_present(document))


def _turn_document(turn: Turn) -> dict[str, object]:
    expect = {
        "facts": _inline(dict(turn.expect.facts)),
        "tolerance": turn.expect.tolerance,
        "at_least": _inline(dict(turn.expect.at_least)),
        "at_most": _inline(dict(turn.expect.at_most)),
        "can_finish": _inline(list(turn.expect.can_finish)),
        "within_ms": turn.expect.within_ms,
        "calls": _inline(list(turn.expect.calls)),
        "text": turn.expect.text,
        "actions": _inline(dict(turn.expect.actions)),
        "legal": _inline(dict(turn.expect.legal)),
        "fault": turn.expect.fault,
        **turn.expect.story,
    }
    optional = {
        "skip_if_unavailable": turn.skip_if_unavailable or None,
        "reload": turn.reload or None,
        "expect": _present(expect) or None,
    }
    return {"input": turn.input, **_present(optional)}


def _inline(items: Mapping[str, object] | list[str]) -> object:
    """Puts a collection on one line if it fits there, and leaves out an empty one."""
    if not items:
        return None
    return Inline(items) if len(repr(items)) <= _INLINE_WIDTH else items


def _present(document: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in document.items() if value is not None}
