"""The ways in which servers differ: the fields that they take, and the replies that they give."""

import json
import re
from collections.abc import Set
from contextlib import suppress
from typing import Any

from playprobe.llm.messages import Completion, Message, Reply, Request
from playprobe.llm.parsing import THOUGHT_END, THOUGHT_START

LIMITS = ("max_tokens", "max_completion_tokens")  # The second stands in for the first.
_SYSTEM = "system"  # The role, which is no field but can be done without as well.
_OPTIONAL = (*LIMITS, "temperature", "seed", "response_format", _SYSTEM)
_OTHER_TAGS = {"<thinking>": "</thinking>", "<thought>": "</thought>", "[THINK]": "[/THINK]"}


def body_of(model: str, request: Request, without: Set[str]) -> dict[str, Any]:
    wanted = request.schema and {
        "type": "json_schema",
        "json_schema": {"name": "reply", "schema": request.schema},
    }
    body = {
        "model": model,
        "messages": _as_user(request.messages) if _SYSTEM in without else request.messages,
        LIMITS[LIMITS[0] in without]: request.max_tokens,
        "temperature": request.temperature,
        "seed": request.seed,
        "response_format": wanted,
    }
    return {k: v for k, v in body.items() if v is not None and k not in without}


def field_at_fault(body: dict[str, Any], refusal: str) -> str | None:
    """What to leave out next, after a server has refused `body` with those words."""
    sent = {*body, *(message["role"] for message in body["messages"])}
    named = [field for field in _OPTIONAL if re.search(rf"(?i)\b{field}\b", refusal)]
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        named.insert(0, json.loads(refusal)["error"]["param"])
    # A refusal may name only the limit that it wants, or just count tokens.
    if "tokens" in refusal:
        named += LIMITS
    return next((f for f in [*named, "response_format"] if f in _OPTIONAL and f in sent), None)


def ran_out_of_tokens(refusal: str) -> bool:
    """Some servers refuse a request whose reply is all thought, where others cut it off."""
    return "output limit was reached" in refusal


def read_completion(answer: Any) -> Completion:
    """Raises what indexing and converting do, if `answer` is no chat completion."""
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message, cut_off = choice["message"], choice.get("finish_reason") == "length"
    text = message.get("content") or ""
    apart = message.get("reasoning_content") or message.get("reasoning") or ""
    hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    if isinstance(text, list):
        said = [part for part in text if part.get("type") not in ("thinking", "reasoning")]
        hidden = hidden or len(said) < len(text)
        text = "".join(part.get("text", "") for part in said)
    if not text.strip() and not cut_off and _is_object(apart):
        text = apart  # A model that is held to a schema cannot close the thought that it starts in.
    for start, end in _OTHER_TAGS.items():
        if text.lstrip().startswith(start):
            text = text.replace(start, THOUGHT_START).replace(end, THOUGHT_END)
    reply = Reply(
        text.encode(errors="replace").decode(),
        cut_off,
        int(usage.get("prompt_tokens") or 0),
        int(usage.get("completion_tokens") or 0),
    )
    return Completion(reply, bool(apart or hidden) or THOUGHT_START in text or THOUGHT_END in text)


def _as_user(messages: list[Message]) -> list[Message]:
    """The task opens the first question, as some templates refuse two user turns in a row."""
    if messages[0]["role"] != _SYSTEM:
        return messages
    opening = "\n\n".join(message["content"] for message in messages[:2])
    return [{"role": "user", "content": opening}, *messages[2:]]


def _is_object(text: Any) -> bool:
    with suppress(ValueError, TypeError, RecursionError):
        return isinstance(json.loads(text), dict)
    return False
