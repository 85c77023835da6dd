"""Plays a story turn by turn: narrator, characters, memory, the judge, and the rolling summary."""

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from playprobe.formats.scene import Error, Scene
from playprobe.llm.call_log import counts_of
from playprobe.llm.client import Client
from playprobe.llm.errors import LlmError, NotRecorded
from playprobe.llm.messages import Request
from playprobe.stories import brief_prompts, prompts
from playprobe.stories.save import Passage, Save
from playprobe.stories.story import Story
from playprobe.stories.words import stems

_KEPT_PASSAGES = 1  # When more than _MOST_PASSAGES have gathered, the rest go into the summary.
_MOST_PASSAGES = 3
_MOST_SPEAKERS = 4
_TEMPERATURE = 0.7
_MOST_TOKENS = {
    "full": {"narrator": 380, "character": 60, "memory": 80, "judge": 64, "summariser": 110},
    "brief": {"narrator": 84, "character": 32, "memory": 64, "judge": 64},
}
_SCORED = {"character": ("personality", "memory"), "memory": ("memory",)}  # Hang on their calls.
_EVERYONE = re.compile(r"(?i)\b(both|every(one|body)|all of (you|them)|you (two|all)|the others)\b")


def narrations(named: str | None, *, slow: bool) -> list[str]:
    """Those that an engine may use. Unless one is named, a slow model is asked to be brief."""
    return [named] if named else ["brief", "full"] if slow else ["full", "brief"]


class Engine:
    """A call that fails is one error in the turn's scene, and the turn goes on where it can."""

    def __init__(
        self, story: Story, client: Client, player: str, narrations: Sequence[str] = ("full",)
    ) -> None:
        """Takes the first of `narrations` in which the opening is recorded, or else the first."""
        self.story, self.save = story, Save(0)
        self._client, self._player, self._narrations = client, player, narrations

    def start(self, seed: int) -> Scene:
        self.save = Save(seed)
        self._narrations = [next(filter(self._is_recorded, self._narrations), self._narrations[0])]
        return self._turn(None)

    def say(self, text: str) -> Scene:
        self.save.turn += 1
        return self._turn(text)

    @property
    def _is_brief(self) -> bool:
        return self._narrations[0] == "brief"

    @property
    def _prompts(self) -> ModuleType:
        return brief_prompts if self._is_brief else prompts

    def _is_recorded(self, narration: str) -> bool:
        words = brief_prompts if narration == "brief" else prompts
        asked = words.narrator(self.story, self.save, self._player, None)
        most = _MOST_TOKENS[narration]["narrator"]
        return self._client.has_recorded(
            Request(asked, None, most, _TEMPERATURE, self._seed_of("narrator"))
        )

    def _seed_of(self, agent: str) -> int:
        return zlib.crc32(f"{self.save.seed} {self.save.turn} {agent}".encode()) >> 1

    def _turn(self, said: str | None) -> Scene:
        story, save = self.story, self.save
        scene = Scene(replies={}, memories={}, brief=self._is_brief)
        now, hit = Passage(said, "", {}), []
        with self._client.watching() as calls:
            with self._asking("narrator", scene) as options:
                asked = self._prompts.narrator(story, save, self._player, said)
                text = self._client.ask_text("narrator", asked, **options)
                now.narration = scene.narration = _whole_sentences(text)
            if scene.narration:
                speakers = self._speakers(now)
                scene.replies = self._converse(speakers, now, scene)
                scene.memories = self._remember(list(scene.replies), now, scene)
                hit = self._judge(now, scene)
                self._summarise(now, scene)
        chapter = story.chapters[save.chapter]
        scene.calls = [*map(counts_of, calls)]
        scene.chapter, scene.done = chapter.id, save.ended
        if any(each.beats for each in story.chapters):
            scene.beats, scene.open_beats = hit, save.open_beats(chapter)
        scene.voices = {
            name: list(each.markers) or each.personality for name, each in story.characters.items()
        }
        scene.facts = {"chapter": chapter.id, "done": save.ended}
        scene.facts |= {
            f"beat.{each.id}.{each.beats.index(beat) + 1}": True
            for each, hit in zip(story.chapters, save.beats, strict=False)
            for beat in hit
        }
        return scene

    @contextmanager
    def _asking(self, agent: str, scene: Scene) -> Iterator[dict[str, Any]]:
        """Gives the options of the call."""
        role = agent.partition(":")[0]
        creative = {"temperature": _TEMPERATURE, "seed": self._seed_of(agent)}
        try:
            yield {"max_tokens": _MOST_TOKENS[self._narrations[0]][role]} | (
                creative if role in ("narrator", "character") else {}
            )
        except LlmError as error:
            if self._client.stopped or isinstance(error, NotRecorded):
                raise
            scene.errors.append(Error(error.kind, f"{agent}: {error}"))
            scene.lost += ["parsing", *_SCORED.get(role, ())]

    def _speakers(self, now: Passage) -> list[str]:
        """Those spoken to; or else those in the narration; or else whoever spoke last."""
        present = list(self.story.chapters[self.save.chapter].characters)

        def named(text: str) -> list[str]:
            words = set(re.findall(r"\w+", text.casefold()))
            return [name for name in present if words & {name.casefold(), *self._own_words(name)}]

        if _EVERYONE.search(now.input or ""):
            return present[:_MOST_SPEAKERS]
        last = [name for name in present if name == self.save.last_speaker]
        unasked = (named(now.narration) or last or present)[:1]
        return named(now.input or "")[:_MOST_SPEAKERS] or unasked

    def _own_words(self, name: str) -> set[str]:
        """The words of a character's name that no other's has."""
        words = {
            other: set(re.findall(r"\w{2,}", each.name.casefold())) - {"the", "of"}
            for other, each in self.story.characters.items()
        }
        return words.pop(name).difference(*words.values())

    def _converse(self, speakers: list[str], now: Passage, scene: Scene) -> dict[str, str]:
        replies = {}
        for name in speakers:
            with self._asking(f"character:{name}", scene) as options:
                asked = self._prompts.character(self.story, self.save, name, self._player, now)
                text = self._client.ask_text(f"character:{name}", asked, **options)
                called = self.story.characters[name].name
                replies[name] = _whole_sentences(text.removeprefix(f"{called}:").strip() or text)
                now.replies[called] = replies[name]
                self.save.last_speaker = name
        return replies

    def _remember(self, speakers: list[str], now: Passage, scene: Scene) -> dict[str, str]:
        memories = {}
        for name in speakers:
            with self._asking("memory", scene) as options:
                asked = self._prompts.memory(self.story.characters[name], self._player, now)
                reply = self._client.ask("memory", asked, prompts.MEMORY, **options)
                memories[name] = reply["memory"]
                self.save.memories.setdefault(name, []).append(reply["memory"])
        return memories

    def _judge(self, now: Passage, scene: Scene) -> list[str]:
        save, chapter = self.save, self.story.chapters[self.save.chapter]
        ahead = save.open_beats(chapter)
        if self._is_brief:  # What could not count is not asked.
            ahead = [beat for beat in ahead if _tells_of(now, beat)]
            if not (ahead or self._is_earned(now)):
                return []
        with self._asking("judge", scene) as options:
            asked = prompts.judge(chapter, save, ahead, self._player, now)
            ruling = self._client.ask("judge", asked, prompts.judgement(len(ahead)), **options)
            named = (beat for number, beat in enumerate(ahead, 1) if number in ruling["beats"])
            hit = [beat for beat in named if _tells_of(now, beat)]
            save.beats[-1] += hit
            if ruling["complete"] and self._is_earned(now):
                self._advance()
            return hit
        return []

    def _is_earned(self, now: Passage) -> bool:
        """To end a chapter, the player has to have had a part, and enough has to have happened."""
        beats = self.story.chapters[self.save.chapter].beats
        return now.input is not None and 2 * len(self.save.beats[-1]) >= len(beats)

    def _advance(self) -> None:
        self.save.ended = self.save.chapter + 1 == len(self.story.chapters)
        if not self.save.ended:
            self.save.chapter += 1
            self.save.beats.append([])

    def _summarise(self, now: Passage, scene: Scene) -> None:
        save = self.save
        save.recent.append(now)
        if self._is_brief:  # The beats that were hit stand for a summary.
            save.recent = [now]
        if len(save.recent) <= _MOST_PASSAGES or save.ended:
            return
        save.recent = save.recent[-2 * _MOST_PASSAGES :]  # For when summaries keep failing.
        earlier = save.recent[:-_KEPT_PASSAGES]
        with self._asking("summariser", scene) as options:
            asked = prompts.summariser(save.summary, earlier, self._player)
            text = self._client.ask_text("summariser", asked, **options)
            save.summary, save.recent = _whole_sentences(text), save.recent[-_KEPT_PASSAGES:]


def _tells_of(passage: Passage, beat: str) -> bool:
    """A small model says yes to every beat. One that is wrongly refused is only asked for again.

    Words in other scripts are left out, since their stems are not known.
    """
    words = set(filter(str.isascii, stems(beat)))
    told = stems(" ".join([passage.input or "", passage.narration, *passage.replies.values()]))
    return 3 * len(words & told) >= 2 * len(words)


def _whole_sentences(text: str) -> str:
    """Drops a last sentence that the limit on tokens cut short."""
    ends = [end.end() for end in re.finditer(r"[.!?…。][\"'”’)*]*", text)]  # noqa: RUF001
    return text[: ends[-1]] if ends and ends[-1] > len(text) // 2 else text
