"""`kg`: asks a game's knowledge graph, corrects it, and exports it."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from playprobe import _core
from playprobe.engines.known import find_project
from playprobe.engines.python.pickling import Pickled
from playprobe.errors import PlayprobeError
from playprobe.formats.state import GameState, game_name
from playprobe.jobs.preparing.opening import Game, Version, game_of
from playprobe.knowledge.export import export
from playprobe.knowledge.extracting import load_extractor
from playprobe.knowledge.extracting.extractor import as_triple
from playprobe.knowledge.impact import HOPS, Impact, impact_of
from playprobe.knowledge.store import EVERY_VERSION, FILE_NAME, Store
from playprobe.options.groups import GraphOptions, VersionOptions
from playprobe.options.settings_file import resolve_settings

_MAX_HOPS = 20


@dataclass(frozen=True)
class Difference:
    """Play found these in one version only. That may also be for want of play in the other."""

    added: list[_core.Edge]
    removed: list[_core.Edge]
    changed: list[tuple[_core.Rule, _core.Rule]]  # One effect with two amounts, the old first.


class KgOptions(VersionOptions, GraphOptions):
    """Which game's graph, and where it is kept."""


def kg(game: Game | None = None, *, config: Path | None = None, **options: Any) -> "Knowledge":
    """The graph that play has built in `state`. See docs/explanation/graph.md."""
    settings = resolve_settings(KgOptions, "kg", {"game": game, **options}, config)
    game = game_of(settings, "playprobe kg blockworld how 'stone sword'")
    if isinstance(game, str) and game not in _core.builtin_names() and find_project(game, [Path()]):
        game = f"{Path(game).resolve()}/"
    return Knowledge(Pickled(game).name if callable(game) else str(game), settings)


class Knowledge:
    """Where a method takes `at`, the default is the version that was played last."""

    def __init__(self, game: str, settings: KgOptions) -> None:
        self._game, self._settings = game, settings
        self._state = GameState(settings.state, game)
        self.path = self._state.folder / FILE_NAME

    def versions(self) -> list[str]:
        return self._store().graph.versions()

    def edges(self, name: str | None = None, at: Version | None = None) -> list[_core.Edge]:
        """Each with all the versions that it holds in, unless `at` names one."""
        version = None if at is None else self._version(at)
        return self._store().graph.edges(version, name and self._known(name))

    def rules(self, at: Version | None = None) -> list[_core.Rule]:
        return _core.purposes(self._store().graph.mined(self._version(at)))

    def affects(self, name: str, hops: int = HOPS, at: Version | None = None) -> list[Impact]:
        """What affects the named element, task, action or function."""
        return self._reach(name, hops, at, causes=True)

    def impact(self, name: str, hops: int = HOPS, at: Version | None = None) -> list[Impact]:
        """What a change to it would affect."""
        return self._reach(name, hops, at, causes=False)

    def how(self, name: str, at: Version | None = None) -> list[_core.Rule]:
        """The rules that give it. Each has a `witness`: the shortest known steps from a reset."""
        return _core.ways_to(self._store().graph.mined(self._version(at)), self._known(name))

    def diff(self, old: Version, new: Version) -> Difference:
        was, is_ = (
            {_triple(e): e for e in self.edges(at=at) if e.versions and e.tail.kind != "event"}
            for at in (old, new)
        )
        before, after = (_steady(self.rules(at)) for at in (old, new))
        return Difference(
            [edge for key, edge in is_.items() if key not in was and edge.head.kind != "event"],
            [edge for key, edge in was.items() if key not in is_ and edge.head.kind != "event"],
            [
                (before[key][0], rules[0])
                for key, rules in after.items()
                if key in before and not {r.value for r in rules} & {r.value for r in before[key]}
            ],
        )

    def add(
        self,
        head: str,
        relation: str,
        tail: str,
        type: str = "interaction",
        at: Version | None = None,
    ) -> _core.Edge:
        """States an edge by hand, for every version unless `at` names one."""
        store = self._store()
        triple = as_triple((head, relation, tail, type), "kg add")
        return self._by_hand(store.edge(triple, "stated", "hand", "Stated by hand"), at)

    def remove(self, head: str, relation: str, tail: str, at: Version | None = None) -> _core.Edge:
        """Rejects an edge, however often play or a note brings it back."""
        tails = {(node.name, node.kind) for node in self._store().graph.find(self._known(tail))}
        heads = {(node.name, node.kind) for node in self._store().graph.find(self._known(head))}
        between = [e for e in self.edges(head) if _triple(e)[0] in heads and _triple(e)[2] in tails]
        edge = next((each for each in between if each.relation == relation), None)
        if edge is None:
            known = ", ".join(each.relation for each in between) or "none"
            raise PlayprobeError(
                f"no edge {relation!r} leads from {head!r} to {tail!r}. Those that do: {known}"
            )
        reason = "Rejected by hand"
        rejection = _core.Edge(
            edge.head, relation, edge.tail, edge.type, "rejected", "hand", reason, 1
        )
        return self._by_hand(rejection, at)

    def learn(self, files: Sequence[str | PathLike[str]]) -> int:
        """Adds stored episodes, such as those of `play --record`. Returns their number of steps."""
        extractors = [load_extractor(path) for path in self._settings.extractor]
        stored = [_core.load_episodes(Path(file)) for file in files]
        for file, each in zip(files, stored, strict=True):
            if game_name(each.game) != game_name(self._game):
                raise PlayprobeError(f"{file} holds episodes of {each.game}: give that as GAME")
        store = Store(self._state)
        for each in stored:
            mined = _core.mine(each.episodes)
            store.graph.learn(each.version, "", mined)
            store.extract(each.version, extractors, each.episodes, mined)
        return sum(episode.length for each in stored for episode in each.episodes)

    def export(self, file: str | PathLike[str], at: Version | None = None) -> int:
        """Writes a .graphml or .csv file, and returns the number of edges in it."""
        edges = self.edges(at=at)
        export(edges, Path(file), self._settings.state)
        return len(edges)

    def _store(self) -> Store:
        if not self.path.exists():
            raise PlayprobeError(
                f"{self._settings.state} holds no graph of {self._game}. Run `explore` or `check` "
                "on it first, or give their --state"
            )
        return Store(self._state)

    def _version(self, at: Version | None) -> str:
        versions = self.versions()
        if not versions:
            raise PlayprobeError(f"the graph of {self._game} is empty: run `explore` or `check`")
        if at is not None and str(at) not in versions:
            raise PlayprobeError(
                f"the graph has no version {str(at)!r}, only {', '.join(map(repr, versions))}. "
                "Run `explore` at it first"
            )
        return versions[-1] if at is None else str(at)

    def _known(self, name: str) -> str:
        graph = self._store().graph
        if graph.find(name):
            return name
        names = {node.name for node in graph.nodes()}
        if len(ending := [each for each in names if each.endswith(f".{name}")]) == 1:
            return ending[0]
        near = get_close_matches(name.lower(), sorted(names), n=5)
        hint = f"The nearest: {', '.join(map(repr, near))}" if near else "Play may not have met it"
        raise PlayprobeError(f"the graph has nothing called {name!r}. {hint}")

    def _reach(self, name: str, hops: int, at: Version | None, *, causes: bool) -> list[Impact]:
        if not isinstance(hops, int) or not 1 <= hops <= _MAX_HOPS:
            raise PlayprobeError(f"--hops must be a whole number from 1 to {_MAX_HOPS}, not {hops}")
        graph, version = self._store().graph, self._version(at)
        return impact_of(graph, [self._known(name)], version, hops, causes=causes)

    def _by_hand(self, edge: _core.Edge, at: Version | None) -> _core.Edge:
        self._store().graph.add(EVERY_VERSION if at is None else self._version(at), [edge])
        return edge


def _triple(edge: _core.Edge) -> tuple[tuple[str, str], str, tuple[str, str]]:
    return (edge.head.name, edge.head.kind), edge.relation, (edge.tail.name, edge.tail.kind)


def _steady(rules: list[_core.Rule]) -> dict[tuple[str, str, bool], list[_core.Rule]]:
    """Those with one amount, by their action, their fact, and whether it rises."""
    found: dict[tuple[str, str, bool], list[_core.Rule]] = {}
    for rule in rules:
        if not isinstance(rule.value, str) and len(rule.amounts) == 1:
            found.setdefault((rule.action, rule.fact, rule.value > 0), []).append(rule)
    return found
