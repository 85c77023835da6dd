"""What goes to a model and what comes back."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypedDict

Schema = Mapping[str, Any]


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    schema: Schema | None
    max_tokens: int
    temperature: float
    seed: int | None


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool
    prompt_tokens: int
    reply_tokens: int


class Completion(NamedTuple):
    reply: Reply
    thought: bool  # The model showed that it spent tokens on reasoning.


def exchange(said: object, answer: str) -> list[Message]:
    """The model's turn, as JSON unless it is text, and ours after it."""
    return [_model_says(said), {"role": "user", "content": answer}]


def conversation(task: str, examples: Iterable[tuple[str, object]], question: str) -> list[Message]:
    """Examples go in as earlier turns: a small model imitates those better than it obeys a rule."""
    messages: list[Message] = [{"role": "system", "content": task}]
    for asked, answer in examples:
        messages += [{"role": "user", "content": asked}, _model_says(answer)]
    return [*messages, {"role": "user", "content": question}]


def _model_says(said: object) -> Message:
    text = said if isinstance(said, str) else json.dumps(said, ensure_ascii=False)
    return {"role": "assistant", "content": text}
