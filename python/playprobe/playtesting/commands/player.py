"""A player that types commands. It keeps track of where it is and what it holds, tries what is new
there, and walks by its map to where more is left."""

from collections import Counter
from random import Random

from playprobe.formats.scene import Scene
from playprobe.playtesting.commands.answers import Answer, Answers
from playprobe.playtesting.commands.english import (
    HELP,
    LOOK,
    REPLIES,
    TAKING,
    asks_yes_or_no,
    sentences_of,
    things_in,
)
from playprobe.playtesting.commands.lexicon import Lexicon
from playprobe.playtesting.commands.places import Places
from playprobe.playtesting.commands.travel import Travel, errand
from playprobe.playtesting.commands.trials import Circumstances, Command, Trials
from playprobe.playtesting.story_map import StoryMap
from playprobe.playtesting.way import Way
from playprobe.stories.words import words_of

NONSENSE = "zorblat"
_SURE = 3  # Looks that showed no move, after which an answer is taken never to be one.
_LONG_IN_VAIN = 100  # Inputs.
_BATCH = 24  # Commands that are ranked at a time.
_SPARING_SHARE = 0.5  # Of games.
_STALE = 0.01  # The worth of a command that nothing has happened to since it was refused.


class CommandPlayer:
    def __init__(self, story_map: StoryMap, way: Way, seed: int) -> None:
        self.lexicon, self.answers, self.places = Lexicon(), Answers(), Places()
        self.now = Circumstances()
        self.heard: list[Answer] = []  # To each input that was no mere test.
        self.news = 0  # Places, and answers to deeds.
        self._map, self._way, self._random = story_map, way, Random(f"commands {seed}")
        self.trials = Trials(self.lexicon, self._random)
        self.travel, self.deeds = Travel(), Way()
        self._first = [NONSENSE, f"{TAKING[0]} {NONSENSE}", " ".join([NONSENSE] * 3), HELP]
        self._chosen: Command | None = None
        self._unsettled: tuple[Command, Answer | None, str] | None = None  # Until the next look.
        self._repeating: tuple[Command, Answer] | None = None
        self._text = self._since_look = ""
        self._looks = True  # The game has that command.
        self._ranked: list[tuple[float, Command]] = []
        self._takeable: dict[str, str] = {}  # The command for each noun.
        # Things that got a refusal of their own: the command, that, and what was carried each time.
        self._withheld: dict[str, tuple[str, Answer, set[frozenset[str]]]] = {}
        self._spared: str | None = None  # Left lying in this game. It may be in another's way.
        self._grabbed: set[tuple[str | None, str]] = set()  # Tried in this game, by place.
        self._asked: Counter[tuple[str, str]] = Counter()
        self._nouns: dict[str, list[str]] = {}  # By place, as last seen.
        self._known: set[Answer] = set()
        self._help: Answer | None = None

    @property
    def is_settled(self) -> bool:
        return self._unsettled is None

    @property
    def has_acted(self) -> bool:
        return any(not each.is_refusal for each in self._known if each is not self._help)

    def test(self) -> str | None:
        """What has to be sent now to make sense of the last answer, if anything."""
        if asks_yes_or_no(self._text):
            return None
        if self._unsettled:  # Only nonsense shows whether the game knows what a look is.
            return NONSENSE if NONSENSE in self._first else LOOK
        return self._repeating[0].text if self._repeating else next(iter(self._first), None)

    def walk(self) -> str | None:
        """The next input of the errands that it is on, if any."""
        if asks_yes_or_no(self._text):
            return None
        now = self.now
        for noun in now.nouns:
            if (said := self._takeable.get(noun)) and (now.place, noun) not in self._grabbed:
                self._grabbed.add((now.place, noun))
                if self._is_wanted(said):
                    return said
            elif not said and noun in self._withheld:
                said, refusal, had = self._withheld[noun]
                if refusal.is_own and frozenset(now.carried) not in had:
                    had.add(frozenset(now.carried))
                    return said
        return self.travel.next_input(now.place or "", self._is_wanted)

    def choose(self) -> str:
        if asks_yes_or_no(self._text):
            asked = self._text[-80:]
            reply = min(REPLIES, key=lambda each: self._asked[asked, each])
            self._asked[asked, reply] += 1
            return reply
        self._chosen = self._next()
        return self._chosen.text

    def has_tried(self, said: str) -> bool:
        """Whether it was refused here, with all that the player has now."""
        answer = self.trials.answer_in(self.now.place, said)
        stale = self.trials.worth(Command(said), self.now, self.now.means()) < _STALE
        return bool(answer and answer.is_refusal and stale)

    def begin(self, scene: Scene, *, again: bool = False) -> None:
        """`again` after an input that every game begins with."""
        self._since_look = f"{self._since_look * again}\n\n{scene.text}"
        self.now, self._text = Circumstances(), scene.text
        self._unsettled, self._repeating = (Command(""), None, scene.text), None
        self._ranked, self._grabbed = [], set()
        sparing = self._takeable and self._random.random() < _SPARING_SHARE
        self._spared = self._random.choice([*self._takeable]) if sparing else None
        self.travel.begin()
        self.deeds.begin(self._way.seed)
        self.lexicon.read(scene.text)
        if not self._looks:
            self._settle(self._since_look)

    def see(self, said: str, scene: Scene) -> None:
        chosen, self._chosen = self._chosen, None
        self._first = [each for each in self._first if each != said]
        command = chosen if chosen and chosen.text == said else _as_command(said)
        was_asked, self._text = asks_yes_or_no(self._text), scene.text
        over = scene.done or bool(scene.fatal)
        if self._unsettled and said == LOOK and not (over or was_asked):
            return self._settle(scene.text)
        answer = self.answers.hear(said, self.places.beyond(self.now.place, scene.text))
        repeating, self._repeating = self._repeating, None
        if repeating and repeating[0].text == said:
            repeating[1].changes = answer is not repeating[1]
            self._did(*repeating)
            if not repeating[1].changes:
                return None
        else:
            self.heard.append(answer)
        answer.to_nonsense |= NONSENSE in said and not (was_asked or over)
        self._help = answer if said == HELP else self._help
        self.trials.note(command, self.now, answer)
        if over:
            self._way.add(said)
        elif answer.is_refusal and not (was_asked or self._shows_elsewhere(scene.text)):
            self._refused(command, answer, scene.text)
        else:
            self._understood(command, answer, scene.text)
        return None

    def facts(self) -> dict[str, bool | int | float | str]:
        now = self.now
        deeds = (each for own in now.done_to.values() for each in own if each.is_own)
        held = [*(f"has.{noun}" for noun in now.carried), *(f"did.{each.text}" for each in deeds)]
        return {"place": now.place or "", **dict.fromkeys(held, 1)}

    def _shows_elsewhere(self, text: str) -> bool:
        if self.places.shows(self.now.place or "", text):
            return False
        return self.places.is_known(text) or bool(self.places.named_briefly(text))

    def _is_wanted(self, said: str) -> bool:
        command = _as_command(said)
        if said.partition(" ")[0] in TAKING:
            return command.noun not in self.now.carried and command.noun != self._spared
        return not self.trials.is_idle(said)

    def _refused(self, command: Command, answer: Answer, text: str) -> None:
        if self.now.place:
            self.travel.paths.note(self.now.place, command.text, self.now.place)
        if (
            len(self.heard) > _LONG_IN_VAIN and not self.has_acted
        ):  # Its one answer is all there is.
            things = (thing[0] for thing in things_in(answer.text))
            self.now.nouns = [*dict.fromkeys([*self.now.nouns, *things])]
        # A game that quotes nonsense back quotes the words that it does not know.
        if answer.to_nonsense and NONSENSE in words_of(answer.text):
            quoted = (words_of(each) for each in sentences_of(text))
            usual = {*words_of(answer.text)} - {NONSENSE}
            for words in (each for each in quoted if usual <= {*each}):
                extra = Counter(words) - Counter(words_of(answer.text))
                self.lexicon.unknown |= extra.keys() & {*words_of(command.text)}

    def _understood(self, command: Command, answer: Answer, text: str) -> None:
        here = self.now.place
        ends = (each for each in self.travel.paths.ends(here, command.text) if each != here)
        may_drop = answer.changes and self._takeable.get(command.noun) != command.text
        self._since_look += f"\n\n{text}"
        if self._unsettled:  # As after a question. The way keeps both inputs.
            self._way.add(self._unsettled[0].text)
        elif there := next((each for each in ends if self.places.shows(each, text)), None):
            answer.moved = True
            self._see_things(there, text)
            self._arrive(there, command.text)
            return
        elif answer.stayed >= _SURE and not (may_drop or self._shows_elsewhere(text)):
            self.travel.paths.note(here or "", command.text, here or "")
            self._did(command, answer)
            return
        self._unsettled = command, answer, text
        if asks_yes_or_no(text):
            return
        if self.places.is_known(text):
            self._settle(text)
        elif not self._looks:
            self._settle(text if command.text in self.lexicon.anywhere else "")

    def _see_things(self, place: str, text: str) -> None:
        named = [*self.lexicon.read(text), *self._nouns.get(place, ())]
        self._nouns[place] = [*dict.fromkeys(named)]

    def _settle(self, look: str) -> None:
        assert self._unsettled
        (command, answer, text), self._unsettled = self._unsettled, None
        if self._looks and self.now.place is None and self.answers.hear(LOOK, look).to_nonsense:
            self._looks, look = False, self._since_look
        known = len(self.places.descriptions)
        place, description = self.places.read(look, self._since_look)
        place, self._since_look = place or self.now.place or "", ""
        self.news += len(self.places.descriptions) > known
        if description:
            self._nouns[place] = self.lexicon.read(description)
        if place != self.now.place:
            # An answer that has left the player in place did not move it. It had lost its bearings.
            is_lost = answer and answer.stayed and not self.places.shows(place, text)
            if answer and self.now.place and not is_lost:
                answer.moved = True
                self.places.note_arrival(place, text)
            self.now.place = None if is_lost else self.now.place
            self._arrive(place, command.text)
        elif answer:
            answer.stayed += 1
            self.travel.paths.note(place, command.text, place)
            if command.noun in self._nouns.get(place, ()) and answer.changes:
                self.now.carried.pop(command.noun, None)
            self.now.nouns = [*dict.fromkeys([*self._nouns.get(place, ()), *self.now.nouns])]
            if answer.changes is None and not self.places.shows(place, text):
                self._repeating = command, answer
            else:
                self._did(command, answer)

    def _arrive(self, place: str, said: str) -> None:
        if self.now.place and said:
            self._map.link(self.now.place, place)
            if said not in REPLIES:
                self.travel.paths.note(self.now.place, said, place)
            self._withheld.pop(_as_command(said).noun, None)
            self._takeable = {noun: own for noun, own in self._takeable.items() if own != said}
        self.now.place, self.now.nouns = place, [*self._nouns.get(place, ())]
        self._ranked, self._since_look = [], ""
        self._way.add(said, (place, self._state()))
        self.travel.arrive(self.now, self.deeds.inputs)
        self._map.visit(place, self._way)

    def _did(self, command: Command, answer: Answer) -> None:
        now = self.now
        if answer.is_refusal or (now.place and self.places.shows(now.place, answer.text)):
            return
        if answer not in self._known:
            self._known.add(answer)
            self.news += 1
            self.lexicon.read(answer.text)
            words = [thing[-1] for thing in things_in(answer.text)]
            is_ours = command.noun and command.uses  # Gibberish may have been said back.
            now.nouns += [word for word in words if is_ours and word not in now.nouns]
        is_taken = command.text.partition(" ")[0] in TAKING and command.noun
        if is_taken and not answer.changes:
            if answer.is_own and command.noun not in now.carried:
                self._withheld.setdefault(command.noun, (command.text, answer, set()))
            return
        if is_taken:
            now.carried[command.noun], self._takeable[command.noun] = None, command.text
        elif answer.changes and command.noun in self._takeable and command.noun not in now.carried:
            self._grabbed.discard((now.place, command.noun))  # It was put down.
        if not is_taken and (answer.is_own or command.noun not in self._takeable):
            now.done_in.setdefault(now.place, set()).add(answer)
        if command.noun:
            now.done_to.setdefault(command.noun, set()).add(answer)
        self._ranked = []
        if answer.changes:
            self.travel.paths.forgive()
        self._way.add(command.text, (now.place, self._state()))
        deed = errand(now.place, command.text)
        # Sent twice, as a test, it may have undone itself.
        if command.noun and (answer.changes or answer.is_own) and [deed] != self.deeds.inputs[-1:]:
            self.deeds.add(deed, self._state(), needed=bool(is_taken))

    def _state(self) -> object:
        deeds = frozenset(answer for each in self.now.done_in.values() for answer in each)
        return frozenset(self.now.carried), deeds

    def _next(self) -> Command:
        now = self.now
        if not self._ranked:
            self._ranked = self.trials.best(now, _BATCH)
            if step := self.travel.leave(now, self._ranked[-1][0], self.trials.obstacles()):
                return _as_command(step)
        while True:
            ranked_at, command = self._ranked.pop()
            if not self._ranked or 4 * self.trials.worth(command, now, now.means()) > ranked_at:
                return command


def _as_command(said: str) -> Command:
    words = words_of(said)
    if len(words) == 2 and " ".join(words) == said.lower():
        return Command(said, ((words[0], "verb"), (words[1], "noun")), words[1])
    return Command(
        said, noun=words[-1] if len(words) > 2 and said.replace(" ", "").isalpha() else ""
    )
