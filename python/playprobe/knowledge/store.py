"""A game's graph in the `--state` folder, and what a run adds to it."""

from collections.abc import Iterable, Sequence

from playprobe import _core
from playprobe.formats.state import GameState
from playprobe.knowledge.extracting import Extractor, Triple, extract

FILE_NAME = "graph.sqlite"
EVERY_VERSION = "*"


class Store:
    def __init__(self, state: GameState) -> None:
        self.path = state.folder / FILE_NAME
        state.folder.mkdir(parents=True, exist_ok=True)
        self.graph = _core.Graph(self.path)

    def nearest_rules(self, names: Sequence[str]) -> tuple[str | None, _core.MinedRules]:
        """Of the first of these versions that has been played, or else of the latest that has."""
        for version in (*names, *reversed(self.graph.versions())):
            if (mined := self.graph.mined(version)).actions:
                return version, mined
        return None, _core.MinedRules([])

    def extract(
        self,
        version: str,
        extractors: Sequence[Extractor],
        episodes: Iterable[_core.Episode],
        mined: _core.MinedRules,
    ) -> None:
        found = extract(extractors, episodes, sorted(mined.tasks), mined.lines)
        edges = [self.edge(f.triple, "seen", f.extractor, f.evidence, f.count) for f in found]
        self.graph.add(version, edges)

    def edge(
        self, triple: Triple, status: str, source: str, evidence: str, count: int = 1
    ) -> _core.Edge:
        head, tail = self._node(triple.head), self._node(triple.tail)
        return _core.Edge(head, triple.relation, tail, triple.type, status, source, evidence, count)

    def _node(self, name: str) -> _core.Node:
        """A name means an element, unless the graph knows it only as something else."""
        known = sorted(self.graph.find(name), key=lambda node: node.kind != "element")
        return known[0] if known else _core.Node(name, "element")
