"""The record of every call: a line of JSON on disk, and totals by role."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.formats.scene import CallCounts
from playprobe.llm.messages import Message, Reply

FORMAT = 1


@dataclass
class Call:
    role: str
    messages: list[Message]
    model: str | None = None
    cached: bool = False
    attempts: int = 0
    replies: list[Reply] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)
    parsed: bool = False
    error: str | None = None
    seconds: float = 0.0

    def counts(self) -> dict[str, Any]:
        return {
            "parsed_first": self.parsed and not self.complaints,
            "parsed": self.parsed,
            "retries": max(self.attempts - 1, 0),
            "seconds": round(self.seconds, 3),
            "prompt_tokens": sum(reply.prompt_tokens for reply in self.replies),
            "reply_tokens": sum(reply.reply_tokens for reply in self.replies),
            "cached": self.cached,
        }


@dataclass
class RoleStats:
    calls: int = 0
    parsed_first: int = 0
    parsed: int = 0
    retries: int = 0
    seconds: float = 0.0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cached: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens


class CallLog:
    def __init__(self, path: Path, hide: Callable[[str], str]) -> None:
        self._path, self._hide = path, hide
        self._totals: defaultdict[str, RoleStats] = defaultdict(RoleStats)
        self._write("w", "")

    def add(self, call: Call) -> None:
        counts = call.counts()
        totals = asdict(self._totals[call.role])
        self._totals[call.role] = RoleStats(
            **{name: totals[name] + count for name, count in {"calls": 1, **counts}.items()}
        )
        line = {
            "format": FORMAT,
            "role": call.role,
            "model": call.model,
            **counts,
            "error": call.error,
            "complaints": call.complaints,
            "replies": [reply.text for reply in call.replies],
            "messages": [{**m, "content": self._hide(m["content"])} for m in call.messages],
        }
        self._write("a", json.dumps(line) + "\n")

    def note(self, fields: dict[str, Any]) -> None:
        """A call that a game made by itself, as the game tells it."""
        self._write("a", self._hide(json.dumps({"format": FORMAT, **fields})) + "\n")

    def stats(self) -> dict[str, RoleStats]:
        return {role: replace(totals) for role, totals in self._totals.items()}

    def _write(self, mode: str, text: str) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open(mode) as file:
                file.write(text)
        except OSError as error:
            raise PlayprobeError(f"cannot write {self._path}: {error.strerror}") from None


def counts_of(call: Call) -> CallCounts:
    counts = CallCounts(call.role, **call.counts())
    return counts if call.replies else replace(counts, parsed_first=None, parsed=None)
