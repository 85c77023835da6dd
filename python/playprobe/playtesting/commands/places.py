"""Names a place by the first sentence of its description."""

import re
from functools import lru_cache
from itertools import takewhile

from playprobe.playtesting.commands.english import sentences_of
from playprobe.stories.words import stems

_LONGEST = 200


class Places:
    def __init__(self) -> None:
        self.descriptions: dict[str, str] = {}  # By name. The first of each.
        self._latest: dict[str, str] = {}
        self._short: dict[str, set[str]] = {}  # What else has been said on arriving at each.
        self._by_short: dict[str, set[str]] = {}
        self._passing: set[str] = set()  # Sentences that come before a description, anywhere.

    def read(self, look: str, arrival: str) -> tuple[str | None, str]:
        """The place that a look shows, and its description. `arrival` is all since the last."""
        sentences, earlier = _sentences(look), _sentences(arrival)
        rest = [each for each in sentences if each not in self._passing]
        known = [each for each in rest if each in self.descriptions]
        name = next(iter(known[::-1] or [each for each in rest if each in earlier] or rest), None)
        if name is None:
            return None, ""
        for each in rest[: rest.index(name)]:
            self._passing.add(each)
            self.descriptions.pop(each, None)
        description = " ".join(rest[rest.index(name) :])
        self.descriptions.setdefault(name, description)
        self._latest[name] = description
        return name, description

    def note_arrival(self, name: str, text: str) -> None:
        """A short name comes just before the things that lie there, or else last."""
        described = {*_sentences(self._latest.get(name, ""))}
        own = [each for each in _sentences(text) if each not in self._passing]
        before = [*takewhile(lambda each: each not in described, own)]
        # A passing remark shares no word with the description.
        before = [each for each in before if stems(each) & stems(self._latest.get(name, ""))]
        if name not in own and before:
            self._short.setdefault(name, set()).add(before[-1])
            self._by_short.setdefault(before[-1], set()).add(name)

    def shows(self, name: str, text: str, *, briefly: bool = True) -> bool:
        short = self._short.get(name, ()) if briefly else ()
        return not {name, *short}.isdisjoint(_sentences(text))

    def named_briefly(self, text: str) -> str | None:
        """The place that alone has been called so."""
        named = (self._by_short.get(each, ()) for each in _sentences(text))
        return next((name for own in named if len(own) == 1 for name in own), None)

    def is_known(self, text: str) -> bool:
        """Whether it describes a place in full."""
        return any(each in self.descriptions for each in _sentences(text))

    def beyond(self, name: str | None, text: str) -> str:
        """What a text says before it describes that place again, passing remarks aside."""
        names = {name, *self._short.get(name or "", ())}
        sentences = (each for each in _sentences(text) if each not in self._passing)
        return " ".join(takewhile(lambda each: each not in names, sentences))


@lru_cache(maxsize=4096)
def _sentences(text: str) -> list[str]:
    """A status line counts moves, so a number after a colon is no part of a name."""
    return [re.sub(r"(?<=: )\d+", "#", each)[:_LONGEST] for each in sentences_of(text)]
