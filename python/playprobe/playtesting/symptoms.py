"""Things that commonly go wrong in a story game. See docs/how-to/playtest.md."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from scipy.special import bdtr

from playprobe.playtesting.transcript import PlayedTurn
from playprobe.stories.words import words_of

_LOWEST_PARSE_RATE = 0.8
_ALIKE = 0.6  # The share of a narration's runs of three words that an earlier one has.
_FEWEST_WORDS = 20
_LOOKING_BACK = 10  # Turns.
_REPETITIVE_SHARE = 0.25
_FEWEST_REPLIES = 3
_USUALLY_MARKED, _BY_LUCK = 0.8, 0.02
_LOWEST_KEPT = 0.7
_BEATLESS_TURNS = 5
_STUCK_TURNS = 10

Turns = Sequence[PlayedTurn]


@dataclass(frozen=True)
class Symptom:
    name: str
    evidence: str
    likely_cause: str
    fix: str
    scenario: str | None = None


def _empty(turns: Turns) -> Iterator[str]:
    silent = [t for t in turns if t.parts and not t.scene.narration.strip() and not t.scene.fatal]
    if silent:
        yield f"no narration in {len(silent)} of the turns, first in turn {silent[0].number}"


def _malformed(turns: Turns) -> Iterator[str]:
    # A call that got no reply at all says nothing about its form.
    calls = [c for t in turns for c in t.scene.calls if c.parsed_first is not None]
    first = Counter(call.role for call in calls if call.parsed_first)
    for role, count in Counter(call.role for call in calls).items():
        if first[role] < _LOWEST_PARSE_RATE * count:
            yield f"{role}: {first[role]} of {count} replies were usable at the first attempt"


def _repetitive(turns: Turns) -> Iterator[str]:
    earlier: deque[set[tuple[str, str, str]]] = deque(maxlen=_LOOKING_BACK)
    alike, judged, last = [], 0, None
    for turn in turns if not _is_searched(turns) else ():
        words = words_of(turn.scene.narration)
        runs = set(zip(words, words[1:], words[2:], strict=False))
        # The same input may get the same answer, and so may any that a parser refuses.
        if len(words) >= _FEWEST_WORDS and turn.input not in (None, last):
            judged += 1
            if any(len(runs & other) >= _ALIKE * len(runs) for other in earlier):
                alike.append(turn.number)
        earlier.append(runs)
        last = turn.input
    if len(alike) >= max(_REPETITIVE_SHARE * judged, 2):
        yield f"{len(alike)} of {judged} narrations repeat a recent one, first in turn {alike[0]}"


def _out_of_voice(turns: Turns) -> Iterator[str]:
    kept = Counter(name for turn in turns for name, holds in turn.in_voice.items() if holds)
    for name, count in Counter(name for turn in turns for name in turn.in_voice).items():
        if 2 * kept[name] < count and _is_no_luck(kept[name], count, _USUALLY_MARKED):
            yield f"{name}: {kept[name]} of {count} replies have a marker of the personality"


def _no_beats(turns: Turns) -> Iterator[str]:
    has_beats = any(t.scene.beats is not None or t.scene.open_beats for t in turns)
    played = turns[-1].number
    if has_beats and played >= _BEATLESS_TURNS and not any(t.scene.beats for t in turns):
        yield f"none in {played} turns"


def _stuck(turns: Turns) -> Iterator[str]:
    told = [turn for turn in turns if turn.scene.chapter is not None]
    # A chapter that ended in one game is not too strict for having lasted through another.
    passed = {
        before.scene.chapter
        for before, turn in pairwise(told)
        if turn.game == before.game
        and (turn.scene.done or turn.scene.chapter != before.scene.chapter)
    }
    stays = Counter((turn.game, turn.scene.chapter) for turn in told)
    for (_, chapter), count in stays.most_common():
        if chapter not in passed and count > _STUCK_TURNS:
            passed.add(chapter)
            yield f"{count - 1} turns in chapter {chapter}, which never ended"


def _lost_memories(turns: Turns) -> Iterator[str]:
    kept = [t.parts["memory"] for t in turns if "memory" in t.parts and t.scene.narration.strip()]
    if len(kept) >= _FEWEST_REPLIES and sum(kept) < _LOWEST_KEPT * len(kept):
        lost = sum(share < 1 for share in kept)
        yield f"in {lost} of {len(kept)} turns, a memory was missing or told of something else"


def _is_no_luck(good: int, count: int, usual: float) -> bool:
    """Whether so few would seldom be good, if the `usual` share were in the long run."""
    return bool(bdtr(good, count, usual) < _BY_LUCK)


def _is_searched(turns: Turns) -> bool:
    """Search goes over the same ground on purpose."""
    return any(turn.source == "search" for turn in turns[_LOOKING_BACK:])


_SYMPTOMS = {
    "empty_narration": (
        _empty,
        "The narrator's prompt is too long for the model, or for its time limit",
        "Shorten the world's and the chapter's text",
    ),
    "malformed_replies": (
        _malformed,
        "The model does not keep to the format",
        "Show it a clearer example, or use a larger model",
    ),
    "repetitive_narration": (
        _repetitive,
        "The rolling summary has gone stale",
        "Summarise more often, and check that the summary moves on",
    ),
    "broken_voice": (
        _out_of_voice,
        "The personality is too vague",
        "Give the character particular turns of phrase",
    ),
    "lost_memory": (
        _lost_memories,
        "The model does not take its memories from the turn",
        "Show it less of the turn, or use a larger model",
    ),
    "no_beats": (_no_beats, "The beats are too specific", "Word them more simply"),
    "stuck_chapter": (_stuck, "The chapter's completion is too strict", "Loosen it"),
}


def find_symptoms(turns: Turns) -> list[Symptom]:
    return [
        Symptom(name, evidence, cause, fix)
        for name, (detect, cause, fix) in _SYMPTOMS.items()
        if (evidence := "; ".join(detect(turns)))
    ]
