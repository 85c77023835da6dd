"""Finds the answer in a model's reply, or says what is wrong with it."""

import json
import re
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from playprobe.llm.errors import BadReply
from playprobe.llm.messages import Reply, Schema

THOUGHT_START, THOUGHT_END = "<think>", "</think>"
_MAX_STARTS = 20


def excerpt(text: str, limit: int) -> str:
    """One short line that is safe to print on a terminal."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: limit * 4]).split())
    return line if len(line) <= limit else f"{line[: limit - 3]}..."


def answer_text(reply: Reply) -> str:
    """The reply without the thinking that a reasoning model puts first."""
    return reply.text.rpartition(THOUGHT_END)[2].partition(THOUGHT_START)[0].strip()


def parse(reply: Reply, schema: Schema | None) -> Any:
    """The first JSON object that fits the schema, whatever surrounds it; with none, the text."""
    text = answer_text(reply)
    if not text:
        raise BadReply("the model thought until it was cut off" if reply.cut_off else "it is empty")
    if schema is None:
        return text
    validator, complaints = Draft202012Validator(schema), []
    for start in islice(re.finditer(r"\{", text), _MAX_STARTS):
        try:
            value, _ = json.JSONDecoder().raw_decode(text, start.start())
            error = best_match(validator.iter_errors(value))
        except (ValueError, RecursionError) as broken:
            complaints.append(f"it is not valid JSON ({excerpt(str(broken), 80)})")
            continue
        if error is None:
            return value
        complaints.append(excerpt(f"at {error.json_path}, {error.message}", 200))
    if reply.cut_off:
        raise BadReply("it is too long, and was cut off")
    raise BadReply(complaints[0] if complaints else "it holds no JSON object")
