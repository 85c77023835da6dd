"""The pieces that the roles' prompts and schemas share."""

from collections.abc import Iterable
from typing import Any

from playprobe.llm.graph_tools import Triple
from playprobe.llm.messages import Schema
from playprobe.llm.names import words
from playprobe.llm.parsing import excerpt

TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
TRIPLES = {"type": "array", "items": {**TEXTS, "minItems": 3, "maxItems": 3}}
_LONGEST_RELATION = 40  # Letters. More is a sentence.


def record(required: dict[str, Any], optional: dict[str, Any] | None = None) -> Schema:
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def form(**fields: str) -> str:
    """A line for each field that has a value, so that no text can pose as another field."""
    lines = ((name, excerpt(value, 3000)) for name, value in fields.items())
    return "\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in lines if value)


def edge_list(edges: Iterable[Triple]) -> str:
    return "; ".join(" ".join(edge) for edge in edges)


def relation_name(text: str) -> str:
    """In the graph's spelling, or empty if the text is no short phrase."""
    name = "_".join(words(text))
    return name if len(name) <= _LONGEST_RELATION else ""
