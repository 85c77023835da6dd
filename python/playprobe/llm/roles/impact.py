"""Lets the model query the graph for what a change to one element may affect."""

from typing import Any

from playprobe.llm.client import Client
from playprobe.llm.graph_tools import GraphTools
from playprobe.llm.messages import conversation, exchange
from playprobe.llm.names import Names, index_of
from playprobe.llm.roles.forms import TEXT, TEXTS, edge_list, form, record

MAX_TURNS = 4
_MAX_HOPS = 4
_MAX_RESULTS = 16

_TASK = (
    "One element of a game has changed. Find the other elements that may be affected. "
    'Answer in JSON only. To query the game\'s graph: {"tool": "impact", "element": name, '
    '"hops": 2}; the tools "edges_of" and "how_to_get" take just an element. '
    'When you know enough: {"affected": [names]}.'
)
_EXAMPLE = [
    (
        form(Changed="wax", Links="bee gives wax; wax makes candle"),
        {"tool": "impact", "element": "wax", "hops": 2},
    ),
    (form(Result="candle, lantern, seal"), {"affected": ["candle", "lantern", "seal"]}),
]
_ANSWER = record({"affected": TEXTS})
_QUERY = record(
    {"tool": {"enum": ["impact", "edges_of", "how_to_get"]}, "element": TEXT},
    {"hops": {"type": "integer"}},
)
_EITHER = {"type": "object", "anyOf": [_ANSWER, _QUERY]}


def infer_impact(client: Client, element: str, graph: GraphTools) -> list[str]:
    """Other elements only; none if the graph does not know this one."""
    names = index_of(graph.elements())
    changed = names.find(element)
    if changed is None:
        return []
    links = edge_list(graph.edges_of(changed)[: _MAX_RESULTS // 2])
    messages = conversation(_TASK, _EXAMPLE, form(Changed=changed, Links=links))
    queries: list[dict[str, Any]] = []
    schema: Any = _EITHER
    while True:
        reply = client.ask("impact", messages, schema, max_tokens=160)
        if "affected" in reply and _is_texts(reply["affected"]):
            return [
                name for name in dict.fromkeys(names.keep(reply["affected"])) if name != changed
            ]
        result = form(Result=_run(reply, names, graph) or "nothing")
        if reply in queries or len(queries) + 2 >= MAX_TURNS:
            schema = _ANSWER
            result += '\nNo more queries. Answer with {"affected": [names]}.'
        queries.append(reply)
        messages += exchange(reply, result)


def _is_texts(value: object) -> bool:
    """A reply that passed as a query may carry anything under the answer's key."""
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _run(query: dict[str, Any], names: Names, graph: GraphTools) -> str:
    element = names.find(query["element"])
    if element is None:
        return "the game has no such element"
    if query["tool"] == "edges_of":
        return edge_list(graph.edges_of(element)[:_MAX_RESULTS])
    if query["tool"] == "how_to_get":
        return ", ".join(graph.how_to_get(element))
    hops = min(max(int(query.get("hops", 2)), 1), _MAX_HOPS)
    return ", ".join(graph.impact(element, hops)[:_MAX_RESULTS])
