"""The graph as GraphML and as CSV."""

from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.files.named_file import write_named
from playprobe.files.sheets import as_csv
from playprobe.files.writing import printable

_FIELDS = ("relation", "type", "status", "source", "evidence", "count", "versions")


def export(edges: Sequence[_core.Edge], path: Path, state: Path) -> None:
    writer = {".graphml": _as_graphml, ".csv": _as_csv}.get(path.suffix.lower())
    if not writer:
        raise PlayprobeError(f"cannot tell a format from {path}: end the name in .graphml or .csv")
    write_named(path, writer(edges), state)


def _values(edge: _core.Edge) -> list[object]:
    return [*(getattr(edge, name) for name in _FIELDS[:-1]), "; ".join(edge.versions)]


def _as_csv(edges: Sequence[_core.Edge]) -> str:
    rows = ([e.head.name, e.head.kind, e.tail.name, e.tail.kind, *_values(e)] for e in edges)
    return as_csv(["head", "head_kind", "tail", "tail_kind", *_FIELDS], rows)


def _as_graphml(edges: Sequence[_core.Edge]) -> str:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for owner, names in (("node", ("label", "kind")), ("edge", _FIELDS)):
        for name in names:
            kind = "long" if name == "count" else "string"
            SubElement(root, "key", {"for": owner, "attr.name": name, "attr.type": kind}, id=name)
    graph = SubElement(root, "graph", edgedefault="directed")

    def add(tag: str, data: dict[str, object], **attributes: str) -> None:
        element = SubElement(graph, tag, attributes)
        for key, value in data.items():
            SubElement(element, "data", key=key).text = printable(str(value))

    ends = [((e.head.name, e.head.kind), (e.tail.name, e.tail.kind)) for e in edges]
    ids = {node: f"n{at}" for at, node in enumerate(dict.fromkeys(n for e in ends for n in e))}
    for (name, kind), identifier in ids.items():
        add("node", {"label": name, "kind": kind}, id=identifier)
    for edge, (head, tail) in zip(edges, ends, strict=True):
        data = dict(zip(_FIELDS, _values(edge), strict=True))
        add("edge", data, source=ids[head], target=ids[tail])
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True)
