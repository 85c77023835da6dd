"""The knowledge graph as the LLM's roles see it."""

from collections.abc import Sequence
from typing import Protocol

Triple = tuple[str, str, str]


class GraphTools(Protocol):
    """Every element passed in is one of `elements()`, spelled as it is there."""

    def elements(self) -> Sequence[str]: ...

    def edges_of(self, element: str) -> Sequence[Triple]:
        """Edges in both directions, as (head, relation, tail)."""

    def impact(self, element: str, hops: int) -> Sequence[str]:
        """What a change to the element may reach, nearest first."""

    def how_to_get(self, element: str) -> Sequence[str]:
        """Actions from a reset, or none."""

    def claim(self, head: str, relation: str, tail: str) -> None:
        """Enters the edge as claimed, until play confirms it."""

    def retract(self, head: str, relation: str, tail: str) -> None:
        """Claims that the edge is gone."""
