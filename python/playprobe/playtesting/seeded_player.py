"""A player that needs no model. It plays the game's own words, and learns which it understands."""

import re
from collections import Counter, deque
from itertools import takewhile
from random import Random

from playprobe.formats.scene import Scene
from playprobe.playtesting.stage import Stage
from playprobe.stories.words import content_words, words_of

_DIRECTIONS = ("north", "south", "east", "west", "up", "down", "in", "out")
_VERBS = ("look", "take", "open", "enter", "use", "drop", "read", "turn", "push", "talk", "examine")
_SENTENCES = (
    "I look closely at the {thing}.",
    "I walk over to the {thing}.",
    "I try to use the {thing}.",
    "I ask {person} about the {thing}.",
    "{person}, what do you know of the {thing}?",
    "I search near the {thing}, and then move on.",
)
# These would end the game, or leave it asking for a file.
_AVOIDED = re.compile(r"(?i)\b(q|quit|exit|save|suspe\w*|pause|resta\w*|resto\w*|resum\w*|load)\b")
_YES_OR_NO = re.compile(
    r"(?i)(\b(do|does|would|will|shall|are|is|can|want)\b[^.!?]*\?|\by(es)?/no?\W*|yes or no\W*"
    r"|answer the question\W*)\s*\Z"
)
_RECENT_WORDS = 60
_OFTEN, _REFUSAL_WORDS = 2, 14  # A short answer that keeps coming is a refusal, and names nothing.
_STEERING_SHARE = 0.6
_THINGS_SHARE = 0.25  # Of commands, for a verb and something that the game has named.
# Each choice is left to chance, so that no game's way of reading commands is shut out.
_LISTED_SHARE, _LISTED_FOR_BEAT_SHARE, _FITTING_SHARE = 0.3, 0.5, 0.6
_RECENT_SHARE, _VERB_SHARE = 0.75, 0.7  # The rest are any words that the game has used.
_DIRECTION_BELOW, _ONE_WORD_BELOW, _VERB_FIRST_BELOW = 0.2, 0.4, 0.8  # Of one draw for a form.
# A thing that is named for the first time is likely a place or an item, and soon out of reach.
_FIRST_VERBS = ("take", "enter")
_UNTRIED_SHARE = 0.8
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
        self._prose = False  # Otherwise the game is taken to have a parser.
        self._people: dict[str, None] = {}
        self._recent: deque[str] = deque(maxlen=_RECENT_WORDS)
        self._things: deque[str] = deque(maxlen=_RECENT_WORDS // 4)
        self._met: set[str] = set()
        self._untried: deque[str] = deque(maxlen=_RECENT_WORDS // 4)
        self._known: dict[str, None] = dict.fromkeys(_VERBS)
        self._verbs: dict[str, None] = dict.fromkeys(_VERBS)
        self._answers: Counter[str] = Counter()
        self._tries: Counter[str] = Counter()  # By word or action, as is the worth.
        self._worth: dict[str, float] = {}

    def see(self, said: str | None, scene: Scene) -> None:
        self._scene = scene
        self._prose |= scene.replies is not None or bool(scene.calls)
        self._people |= dict.fromkeys([*(scene.voices or ()), *(scene.replies or ())])
        typed = words_of(said or "")
        # "I don't know the word x" is one answer, whatever x is.
        answer = " ".join(word for word in words_of(scene.text) if word not in typed)
        self._answers[answer] += 1
        novelty = 1 / self._answers[answer]
        for key in {*typed, said or ""}:
            self._tries[key] += 1
            self._worth[key] = self._worth.get(key, 0) + novelty
        if said is None:
            self._learn_actions()
        if self._answers[answer] > _OFTEN and len(answer.split()) < _REFUSAL_WORDS:
            if self._answers[answer] == self._answers.most_common(1)[0][1]:  # The usual refusal.
                refusal = {*content_words(answer)}
                self._recent = deque((w for w in self._recent if w not in refusal), _RECENT_WORDS)
            return
        fresh = [word for word in content_words(scene.text) if word not in typed]
        self._recent += fresh
        self._known |= dict.fromkeys(fresh)
        things = _things_in(scene.text)
        self._things += things
        for thing in things:
            self._untried += [] if thing in self._met else [f"{x} {thing}" for x in _FIRST_VERBS]
            self._met.add(thing)

    def _learn_actions(self) -> None:
        for action in self._stage.actions:
            words = words_of(action)
            self._known |= dict.fromkeys(words)
            self._verbs |= dict.fromkeys(words[:1] if len(words) > 1 else ())

    def choose(self) -> str:
        random, scene = self._random, self._scene
        listed = self._stage.actions if scene.legal is None else scene.legal
        steering = self._steer and scene.open_beats and random.random() < _STEERING_SHARE
        beat = random.choice(scene.open_beats or []) if steering else None
        if scene.legal is not None or not self._stage.free_text:
            return self._listed(listed, beat)
        if beat:
            return self._toward(beat, listed)
        if not self._prose and _YES_OR_NO.search(scene.text[-200:]):
            return random.choice(["yes", "yes", "no"])
        if listed and random.random() < _LISTED_SHARE:
            return self._listed(listed, None)
        return self._sentence() if self._prose else self._command()

    def _toward(self, beat: str, listed: list[str]) -> str:
        words = content_words(beat)
        is_listed = any({*words} & {*words_of(each)} for each in listed)
        if is_listed and self._random.random() < _LISTED_FOR_BEAT_SHARE:
            return self._listed(listed, beat)
        if self._prose:
            return f"I try to bring this about: {beat.replace('_', ' ').rstrip('.')}."
        return self._random.choice(
            [" ".join(words), f"{self._pick([*self._verbs])} {self._pick(words)}"]
        )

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

    def _command(self) -> str:
        random = self._random
        if self._untried and random.random() < _UNTRIED_SHARE:
            command = self._untried.pop()
            if not _AVOIDED.search(command):
                return command
        if self._things and random.random() < _THINGS_SHARE:
            some = (f"{random.choice(_VERBS)} {random.choice(self._things)}" for _ in range(3))
            return min(some, key=self._tries.__getitem__)
        draw = random.random()
        if draw < _DIRECTION_BELOW:
            return self._pick(list(_DIRECTIONS))
        word = self._pick([*self._recent] if random.random() < _RECENT_SHARE else [*self._known])
        if draw < _ONE_WORD_BELOW:
            return word
        verb = self._pick([*self._verbs] if random.random() < _VERB_SHARE else [*self._known])
        return f"{verb} {word}" if draw < _VERB_FIRST_BELOW else f"{word} {verb}"

    def _pick(self, options: list[str]) -> str:
        """One that has often brought a new answer, or has seldom been tried."""
        some = [o for o in self._random.choices(options or ["look"], k=8) if not _AVOIDED.search(o)]
        weights = [(0.5 + self._worth.get(o, 0)) / (1 + self._tries[o]) for o in some]
        return (
            self._random.choices(some, weights)[0]
            if some
            else self._random.choice(options or ["look"])
        )
