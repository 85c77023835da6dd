"""What one turn of a text game gave. A part that the game does not have is None."""

from dataclasses import dataclass, field, replace
from typing import Any

FATAL = ("crash", "hang", "softlock")
FAULTS = (*FATAL, "invariant", "leak")
FULL_WORDS, BRIEF_WORDS = (150, 300), (40, 100)  # The least and the most for a narration.
BROKEN, DEAD_END = "Invariant broken: ", "Dead end: "


@dataclass(frozen=True)
class Error:
    kind: str  # One of FAULTS, or "timeout", "bad_reply", "server", "empty" or "game".
    message: str
    traceback: str = ""
    signature: str = ""  # Of a fault: the same wherever it has the same cause.

    @property
    def cause(self) -> tuple[str, str]:
        return self.kind, self.signature or self.message

    @property
    def invariant(self) -> str:
        return self.message.removeprefix(BROKEN)


@dataclass(frozen=True)
class CallCounts:
    """One call to an LLM."""

    role: str
    parsed_first: bool | None = None  # None if no reply came, or if the game does not say.
    parsed: bool | None = None
    retries: int = 0
    seconds: float = 0.0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    details: dict[str, str] | None = None  # Of a call that the game made by itself, for the log.
    cached: bool = False


@dataclass
class Scene:
    narration: str = ""
    replies: dict[str, str] | None = None  # By the character's id, as are memories and voices.
    beats: list[str] | None = None  # Those first hit in this turn.
    open_beats: list[str] | None = None
    chapter: str | None = None
    memories: dict[str, str] | None = None
    voices: dict[str, list[str] | str] | None = None  # Markers, or a personality in prose.
    calls: list[CallCounts] = field(default_factory=list)
    errors: list[Error] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)  # Parts of the score whose calls failed.
    done: bool = False
    brief: bool = False  # Its narrator was asked for few words.
    # These are of games that have the general interface.
    facts: dict[str, bool | int | float | str] = field(default_factory=dict)
    legal: list[str] | None = None
    functions: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        replies = (f"{name}: {words}" for name, words in (self.replies or {}).items())
        return "\n".join(filter(None, [self.narration, *replies]))

    @property
    def fatal(self) -> Error | None:
        """After this the game has to be started again."""
        return next((each for each in self.errors if each.kind in FATAL), None)

    @staticmethod
    def of(fields: dict[str, Any]) -> "Scene":
        """Undoes `asdict`."""
        calls = [CallCounts(**each) for each in fields["calls"]]
        errors = [Error(**each) for each in fields["errors"]]
        return replace(Scene(**fields), calls=calls, errors=errors)
