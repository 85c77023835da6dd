"""A player of prose, and of long lists of actions. It favours the words that brought news."""

import re
from collections import Counter, deque
from itertools import takewhile
from random import Random

from playprobe.formats.scene import Scene
from playprobe.playtesting.commands.english import AVOIDED
from playprobe.playtesting.stage import Stage
from playprobe.stories.words import content_words, words_of

_SENTENCES = (
    "I look closely at the {thing}.",
    "I walk over to the {thing}.",
    "I try to use the {thing}.",
    "I ask {person} about the {thing}.",
    "{person}, what do you know of the {thing}?",
    "I search near the {thing}, and then move on.",
)
_RECENT_WORDS = 60
_OFTEN, _REFUSAL_WORDS = 2, 14  # A short answer that keeps coming is a refusal, and names nothing.
_STEERING_SHARE = 0.6
# Each choice is left to chance, so that no game's way of reading commands is shut out.
_LISTED_SHARE, _LISTED_FOR_BEAT_SHARE, _FITTING_SHARE = 0.3, 0.5, 0.6
_NOUN_PHRASE = re.compile(r"\b(?:the|an?|some)(?=((?: +[a-z]+){1,3}))")


def _things_in(text: str) -> list[str]:
    """The last word of each noun phrase: "building", of "a small brick building"."""
    phrases = (found.split() for found in _NOUN_PHRASE.findall(" ".join(text.lower().split())))
    nouns = ([*takewhile(content_words, words)] for words in phrases)
    return [words[-1] for words in nouns if words]


class SeededPlayer:
    def __init__(self, stage: Stage, seed: int, *, steer: bool) -> None:
        self._stage, self._random, self._steer = stage, Random(f"player {seed}"), steer
        self._scene = Scene()
        self._people: dict[str, None] = {}
        self._recent: deque[str] = deque(maxlen=_RECENT_WORDS)
        self._things: deque[str] = deque(maxlen=_RECENT_WORDS // 4)
        self._answers: Counter[str] = Counter()
        self._tries: Counter[str] = Counter()  # By word or action, as is the worth.
        self._worth: dict[str, float] = {}

    def see(self, said: str | None, scene: Scene) -> None:
        self._scene = scene
        self._people |= dict.fromkeys([*(scene.voices or ()), *(scene.replies or ())])
        typed = words_of(said or "")
        # "I don't know the word x" is one answer, whatever x is.
        answer = " ".join(word for word in words_of(scene.text) if word not in typed)
        self._answers[answer] += 1
        novelty = 1 / self._answers[answer]
        for key in {*typed, said or ""}:
            self._tries[key] += 1
            self._worth[key] = self._worth.get(key, 0) + novelty
        if self._answers[answer] > _OFTEN and len(answer.split()) < _REFUSAL_WORDS:
            if self._answers[answer] == self._answers.most_common(1)[0][1]:  # The usual refusal.
                refusal = {*content_words(answer)}
                self._recent = deque((w for w in self._recent if w not in refusal), _RECENT_WORDS)
            return
        self._recent += [word for word in content_words(scene.text) if word not in typed]
        self._things += _things_in(scene.text)

    def choose(self, *, prose: bool) -> str:
        random, scene = self._random, self._scene
        listed = self._stage.actions if scene.legal is None else scene.legal
        steering = self._steer and scene.open_beats and random.random() < _STEERING_SHARE
        beat = random.choice(scene.open_beats or []) if steering else None
        if scene.legal is not None or not self._stage.free_text:
            return self._listed(listed, beat)
        if beat:
            return self._toward(beat, listed, prose=prose)
        if listed and (not prose or random.random() < _LISTED_SHARE):
            return self._listed(listed, None)
        return self._sentence()

    def _toward(self, beat: str, listed: list[str], *, prose: bool) -> str:
        words = content_words(beat)
        is_listed = any({*words} & {*words_of(each)} for each in listed)
        if is_listed and self._random.random() < _LISTED_FOR_BEAT_SHARE:
            return self._listed(listed, beat)
        if prose:
            return f"I try to bring this about: {beat.replace('_', ' ').rstrip('.')}."
        return " ".join(words) or beat

    def _listed(self, actions: list[str], beat: str | None) -> str:
        near = {*content_words(beat)} if beat else {*self._recent}
        some = self._random.choices(actions, k=min(8 * len(actions), 200))
        fitting = [each for each in some if near & {*words_of(each)}]
        fits = fitting and (beat or self._random.random() < _FITTING_SHARE)
        return self._pick(fitting if fits else some)

    def _sentence(self) -> str:
        thing = self._pick([*self._things] or [*self._recent])
        person = self._random.choice([*self._people] or ["someone"]).replace("_", " ").title()
        return self._random.choice(_SENTENCES).format(thing=thing, person=person)

    def _pick(self, options: list[str]) -> str:
        """One that has often brought a new answer, or has seldom been tried."""
        some = [o for o in self._random.choices(options or ["look"], k=8) if not AVOIDED.search(o)]
        weights = [(0.5 + self._worth.get(o, 0)) / (1 + self._tries[o]) for o in some]
        return (
            self._random.choices(some, weights)[0]
            if some
            else self._random.choice(options or ["look"])
        )
