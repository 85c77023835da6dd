"""Recorded calls, one file each, from which a run can be repeated with no model."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from playprobe.llm.errors import LlmError
from playprobe.llm.messages import Reply, Request

FORMAT = 1
_FIELD_TYPES = {"text": str, "cut_off": bool, "prompt_tokens": int, "reply_tokens": int}


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, request: Request, model: str | None) -> list[Reply]:
        """The reply to each attempt at the call. With no `model`, that of the only one recorded."""
        paths = list(self.folder.glob(self._name(request, model)))
        if not paths:
            raise LlmError(
                f"{self.folder} holds no reply to this request: "
                "record one by running with --llm local or --llm URL"
            )
        if len(paths) > 1:
            raise LlmError(f"{self.folder} holds several models' replies: choose with --llm-model")
        try:
            entry = json.loads(paths[0].read_bytes())
            if entry["format"] != FORMAT:
                raise LlmError(
                    f"{paths[0]} has format {entry['format']!r}, not {FORMAT}: "
                    "upgrade playprobe, or record it again"
                )
            replies = entry["replies"]
            if all(type(r[name]) is kind for r in replies for name, kind in _FIELD_TYPES.items()):
                return [Reply(**reply) for reply in replies]
        except (OSError, ValueError, KeyError, TypeError):
            pass
        raise LlmError(f"{paths[0]} is damaged: record it again")

    def save(self, request: Request, model: str, replies: Sequence[Reply]) -> None:
        """In one move, so that neither a kill nor another run leaves half a file."""
        entry = {"format": FORMAT, "model": model, "replies": [asdict(r) for r in replies]}
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f".{uuid.uuid4().hex}"
        draft.write_text(json.dumps(entry, indent=1) + "\n")
        draft.replace(self.folder / self._name(request, model))

    @staticmethod
    def _name(request: Request, model: str | None) -> str:
        return f"{_digest(asdict(request))}-{'*' if model is None else _digest(model)[:8]}.json"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
