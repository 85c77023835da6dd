"""Tells a refusal from progress, by experiment and not by its wording.

An answer is a refusal if nonsense gets it too, or if it is given to commands about several
different things and never did anything. It did something if the player was then elsewhere, or if
the same command, sent again at once, was answered otherwise.
"""

from dataclasses import dataclass, field

from playprobe.playtesting.commands.english import REPLIES, TAKING, sentences_of
from playprobe.stories.words import words_of

_KINDS = dict.fromkeys(TAKING, "taking") | dict.fromkeys(REPLIES, "reply")
_STOCK = 3  # Things. Two may well share an answer, as a door's two sides do.


@dataclass(eq=False)
class Answer:
    text: str  # As it was first heard.
    things: set[str] = field(default_factory=set)  # A few of those that it was about.
    heard: int = 0
    to_nonsense: bool = False
    moved: bool = False
    stayed: int = 0  # How often a look after it showed the same place.
    changes: bool | None = None  # None until the command has been repeated.

    @property
    def is_own(self) -> bool:
        """Whether it has been said of one thing alone."""
        return len(self.things) == 1 and not self.is_refusal

    @property
    def is_refusal(self) -> bool:
        stock = len(self.things) >= _STOCK and not self.changes
        return not self.text or (not self.moved and (self.to_nonsense or stock))


class Answers:
    def __init__(self) -> None:
        self._by_words: dict[str, Answer] = {}
        self._by_kind: dict[tuple[str, Answer], Answer] = {}

    def hear(self, said: str, text: str) -> Answer:
        """ "I don't know the word x" is one answer, whatever x is."""
        typed = words_of(said)
        parts = sentences_of(text)
        # A refusal may come with a remark that has nothing to do with it.
        alone = (self._find(typed, each) for each in parts * (len(parts) > 1))
        answer = next((each for each in alone if each and each.to_nonsense), None)
        if not (answer := answer or self._find(typed, text)):
            answer = self._by_words[_without(typed, words_of(text))] = Answer(text)
        # "OK" means one thing after `no`, and another after `take lamp`.
        if (kind := _KINDS.get("".join(typed[:1]))) and text and not answer.to_nonsense:
            answer = self._by_kind.setdefault((kind, answer), Answer(text))
        answer.heard += 1
        if len(answer.things) < _STOCK:
            answer.things.add(typed[-1] if typed else "")
        return answer

    def _find(self, typed: list[str], text: str) -> Answer | None:
        heard = words_of(text)
        # "I don't know the word word" is that answer too.
        keys = (_without(typed, heard), *_without_one(heard, typed), " ".join(heard))
        return next(filter(None, map(self._by_words.get, keys)), None)


def _without(typed: list[str], heard: list[str]) -> str:
    return " ".join(word for word in heard if word not in typed)


def _without_one(heard: list[str], typed: list[str]) -> list[str]:
    places = (at for at, word in enumerate(heard) if word in typed)
    return [" ".join(heard[:at] + heard[at + 1 :]) for at in places]
