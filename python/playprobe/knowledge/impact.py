"""What a change reaches through the graph, with the path that explains each hit."""

from collections.abc import Sequence
from dataclasses import dataclass

from playprobe import _core

HOPS = 3


@dataclass(frozen=True)
class Impact:
    name: str
    kind: str
    hops: int
    path: str  # "iron ore -becomes-> iron ingot <-depends_on- task.craft_iron_pickaxe"
    origin: str  # The node before it on that path.


def impact_of(
    graph: _core.Graph,
    names: Sequence[str],
    version: str | None,
    hops: int = HOPS,
    *,
    causes: bool = False,
) -> list[Impact]:
    """Nearest first, and without the named nodes themselves."""
    found: list[Impact] = []
    for hit in graph.impact(list(names), hops, version, causes):
        path = name = hit.node.name
        if hit.hops:
            arrow = f"<-{hit.relation}-" if hit.reversed else f"-{hit.relation}->"
            path = f"{found[hit.origin].path} {arrow} {name}"
        found.append(
            Impact(
                name, hit.node.kind, hit.hops, path, found[hit.origin].name if hit.hops else name
            )
        )
    return [each for each in found if each.hops]
