"""The graph behind the tools that an LLM may call."""

from collections.abc import Sequence

from playprobe import _core
from playprobe.knowledge.extracting import Triple
from playprobe.knowledge.impact import impact_of
from playprobe.knowledge.store import Store

# In words. Longer ones describe a state, and a small model gets lost in listing them.
_LONGEST_NAME = 3


class LlmTools:
    """Edits wait in `edits`, since they are for a version that the graph has yet to meet."""

    def __init__(
        self, store: Store, version: str | None, mined: _core.MinedRules, actions: Sequence[str]
    ) -> None:
        self._store, self._version, self._lore = store, version, mined
        known = [node.name for node in store.graph.nodes() if node.kind == "element"]
        known = [name for name in known if len(name.split()) <= _LONGEST_NAME]
        listed = _core.elements_in(_core.MinedRules(list(actions)), list(actions))
        self._elements = list({_core.key_of(name): name for name in (*listed, *known)}.values())
        self.edits: list[_core.Edge] = []

    def elements(self) -> Sequence[str]:
        return self._elements

    def edges_of(self, element: str) -> Sequence[tuple[str, str, str]]:
        return [
            (edge.head.name, edge.relation, edge.tail.name)
            for edge in self._store.graph.edges(self._version, element)
            if edge.versions and {edge.head.kind, edge.tail.kind} <= {"element", "task"}
        ]

    def impact(self, element: str, hops: int) -> Sequence[str]:
        reached = impact_of(self._store.graph, [element], self._version, hops)
        return [each.name for each in reached if each.kind == "element"]

    def how_to_get(self, element: str) -> Sequence[str]:
        return next((way.witness.actions for way in _core.ways_to(self._lore, element)), [])

    def claim(self, head: str, relation: str, tail: str) -> None:
        self._propose(Triple(head, relation, tail), "claimed")

    def retract(self, head: str, relation: str, tail: str) -> None:
        self._propose(Triple(head, relation, tail), "denied")

    def _propose(self, triple: Triple, status: str) -> None:
        self.edits.append(self._store.edge(triple, status, "llm", "A model read it in a note"))
