"""Recorded calls, one file each, from which a run can be repeated with no model."""

import hashlib
import json
import uuid
from dataclasses import asdict, dataclass
from pathlib import Path

from playprobe.llm.errors import LlmError, NotRecorded, TimedOut
from playprobe.llm.messages import Reply, Request

FORMAT = 1
_FIELD_TYPES = {"text": str, "cut_off": bool, "prompt_tokens": int, "reply_tokens": int}
_FAILURES = {each.kind: each for each in (LlmError, TimedOut)}
_ANY_NAME = f"{'[0-9a-f]' * 32}-{'[0-9a-f]' * 8}.json"


@dataclass(frozen=True)
class RecordedCall:
    replies: list[Reply]  # To each attempt at the call.
    failure: LlmError | None = None  # What the server did in place of the next.


class Cache:
    def __init__(self, folder: Path, *, afresh: bool = False) -> None:
        """If `afresh`, what the folder holds is not used, and goes when the first call is saved."""
        self.folder = folder
        self._stale = afresh
        self._saved: set[str] = set()

    def is_own(self, request: Request, model: str) -> bool:
        """Whether this run saved it."""
        return self._name(request, model) in self._saved

    def holds(self, model: str | None, request: Request | None = None) -> bool:
        """None stands for any."""
        return not self._stale and any(self.folder.glob(self._name(request, model)))

    def load(self, request: Request, model: str | None) -> RecordedCall:
        """With no `model`, that of the only one recorded."""
        paths = [] if self._stale else list(self.folder.glob(self._name(request, model)))
        if not self.folder.is_dir():
            raise NotRecorded(f"there is no recording {self.folder}: run with a model first")
        if not paths:
            raise NotRecorded(
                f"{self.folder} holds no reply to this request, as after an edit to the game or "
                "an input: record one by running with --llm local or --llm URL"
            )
        if len(paths) > 1:
            raise NotRecorded(
                f"{self.folder} holds several models' replies: choose with --llm-model"
            )
        try:
            entry = json.loads(paths[0].read_bytes())
            if entry["format"] != FORMAT:
                raise NotRecorded(
                    f"{paths[0]} has format {entry['format']!r}, not {FORMAT}: "
                    "upgrade playprobe, or record it again"
                )
            replies, failed = entry["replies"], entry.get("failure")
            if all(type(r[name]) is kind for r in replies for name, kind in _FIELD_TYPES.items()):
                failure = _FAILURES[failed["kind"]](failed["message"]) if failed else None
                return RecordedCall([Reply(**reply) for reply in replies], failure)
        except (OSError, ValueError, KeyError, TypeError):
            pass
        raise NotRecorded(f"{paths[0]} is damaged: record it again")

    def save(self, request: Request, model: str, entry: RecordedCall) -> None:
        """In one move, so that neither a kill nor another run leaves half a file."""
        fields = {"format": FORMAT, "model": model, "replies": [asdict(r) for r in entry.replies]}
        if entry.failure:
            fields["failure"] = {"kind": entry.failure.kind, "message": str(entry.failure)}
        self.folder.mkdir(parents=True, exist_ok=True)
        for earlier in self.folder.glob(_ANY_NAME) if self._stale else ():
            earlier.unlink()
        self._stale = False
        draft = self.folder / f".{uuid.uuid4().hex}"
        draft.write_text(json.dumps(fields, indent=1) + "\n")
        draft.replace(self.folder / self._name(request, model))
        self._saved.add(self._name(request, model))

    @staticmethod
    def _name(request: Request | None, model: str | None) -> str:
        asked = "*" if request is None else _digest(asdict(request))
        return f"{asked}-{'*' if model is None else _digest(model)[:8]}.json"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
