"""What a story remembers between turns. Each run begins with a new one."""

from dataclasses import dataclass, field

from playprobe.stories.story import Chapter


@dataclass
class Passage:
    input: str | None
    narration: str
    replies: dict[str, str]  # By the character's name.


@dataclass
class Save:
    seed: int
    turn: int = 0
    chapter: int = 0
    ended: bool = False
    beats: list[list[str]] = field(default_factory=lambda: [[]])  # Those hit, by chapter.
    summary: str = ""
    recent: list[Passage] = field(default_factory=list)  # Those that the summary does not hold.
    memories: dict[str, list[str]] = field(default_factory=dict)  # By the character's id.
    last_speaker: str | None = None

    def open_beats(self, chapter: Chapter) -> list[str]:
        """`chapter` is the present one."""
        return [beat for beat in chapter.beats if beat not in self.beats[-1]]
