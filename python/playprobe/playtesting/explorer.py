"""Explores a text game with no model. A player that suits the game chooses the inputs, and the
archive of `check`'s search says which state to go back to when that player is stuck."""

import re
from collections import deque
from random import Random

from playprobe import _core
from playprobe.engines.ink.outline import Outline
from playprobe.formats.scene import Scene
from playprobe.options.limits import MAX_EPISODE_STEPS, MAX_SEED
from playprobe.playtesting.choice_player import ChoicePlayer
from playprobe.playtesting.commands.english import first_sentence
from playprobe.playtesting.commands.player import CommandPlayer
from playprobe.playtesting.commands.travel import errand
from playprobe.playtesting.seeded_player import SeededPlayer
from playprobe.playtesting.stage import Stage, allows
from playprobe.playtesting.story_map import StoryMap
from playprobe.playtesting.way import Way
from playprobe.stories.words import words_of

_WORD = re.compile(r"\w+")
_FEW_ACTIONS = 128  # As in archive search, more are learned by word.
_PATIENCE = 80  # Turns with nothing new, beyond what it costs to come back.
_NEW_GAME_SHARE, _GREEDY_SHARE, _THINNED_SHARE = 0.1, 0.5, 0.5
_DIRECTED_SHARE = 0.5  # Of returns, to a place with much left to try.
_STEERING_SHARE, _LISTED_SHARE = 0.5, 0.1  # Of turns, for the player that goes by words.
_LEFT_OUT_SHARE = 0.3  # Of the deeds of a thinned way, taking aside.
_PROSE_TURNS, _PROSE_WORDS = 4, 40  # A game that opens with so many long new answers makes them up.


class Explorer:
    def __init__(self, stage: Stage, seed: int, outline: Outline | None, *, steer: bool) -> None:
        self.map, self.way = StoryMap(), Way()
        self.commands: CommandPlayer | None = None
        self.choices: ChoicePlayer | None = None
        self.has_acted = False  # Some input has changed a fact, or got an answer of its own.
        self.is_prose = False  # Its turns are then dear and do not repeat, so it is only played on.
        self._stage, self._seed, self._outline, self._steer = stage, seed, outline, steer
        self._random, self._archive = Random(f"explorer {seed}"), _core.Follower(seed)
        self._by_words = SeededPlayer(stage, seed, steer=steer)
        self._scene, self._opening = Scene(), list[str]()
        self._returning: deque[str] = deque()
        self._news = self._idle = 0
        self._shown: list[str] | None = None
        self._latest_seed, self._facts = seed, self._scene.facts

    @property
    def has_more(self) -> bool:
        """Whether a new game might show what this one did not."""
        return not self.is_prose and (not self.choices or self.choices.has_choices)

    @property
    def is_stuck(self) -> bool:
        if self.commands and self.commands.test() and len(self.way.inputs) < MAX_EPISODE_STEPS - 1:
            return False  # The last answer may yet be news.
        has_moved = len(self.map.routes) > 1 or (self.commands and len(self.way.inputs) > 1)
        patience = _PATIENCE + len(self.way.inputs) * bool(self.commands)
        too_long = len(self.way.inputs) >= MAX_EPISODE_STEPS - 1
        too_long |= bool(self.commands and self.commands.travel.is_stranded)
        too_long |= bool(self.choices and self.choices.goes_round and has_moved)
        return not self.is_prose and (too_long or (self._idle > patience and bool(has_moved)))

    def next_game(self, *, afresh: bool) -> int:
        """Returns its seed."""
        random = self._random
        back = not (afresh or self.is_prose) and random.random() > _NEW_GAME_SHARE
        way = self._archive.promising(random.random() < _GREEDY_SHARE) if back else None
        if way is None:
            self._latest_seed = (self._latest_seed + 1) % (MAX_SEED + 1)
        steps = way.actions if way else []
        if (player := self.commands) and way and random.random() < _DIRECTED_SHARE:
            player.travel.go_to_work(random, player.deeds.optional)
        elif player:
            # If fewer deeds get as far, they take the longer way's place in the archive.
            share = _LEFT_OUT_SHARE * (random.random() < _THINNED_SHARE)
            optional = player.deeds.optional
            player.travel.follow(s for s in steps if s not in optional or random.random() >= share)
        elif way and self.choices and random.random() < _DIRECTED_SHARE:
            seed, inputs = self.choices.way_to_work() or (way.seed, steps)
            self._returning = deque(inputs)
            return int(seed)
        else:
            self._returning = deque(steps)
        return int(way.seed) if way else self._latest_seed

    def forced(self) -> tuple[str, str] | None:
        """An input that has to come next, and its source."""
        if self.commands and not self.is_prose and (test := self.commands.test()):
            return test, "test"
        if self.commands and not self.is_prose and (step := self.commands.walk()):
            return step, "return"
        while self._returning:
            if allows(self._stage, self._scene, said := self._returning.popleft()):
                self._idle = 0
                return said, "return"
        return None

    def choose(self) -> tuple[str, str]:
        draw = self._random.random()
        steering = self._steer and self._scene.open_beats and draw < _STEERING_SHARE
        listing = (
            self._stage.actions and draw < _LISTED_SHARE if self.commands else self._has_many()
        )
        player = None if self.is_prose or steering or listing else self.commands or self.choices
        said = player.choose() if player else self._by_words.choose(prose=self.is_prose)
        return said, "seeded" if self.is_prose else "search"

    def has_tried(self, said: str) -> bool:
        return bool(self.commands and not self.is_prose and self.commands.has_tried(said))

    def begin(self, seed: int, scene: Scene) -> None:
        if not (self.commands or self.choices):
            if self._stage.free_text and scene.legal is None:
                self.commands = CommandPlayer(self.map, self.way, self._seed)
            else:
                self.choices = ChoicePlayer(self.map, self.way, self._seed, self._outline)
        self.way.begin(seed)
        self._idle, self._shown = 0, None
        self.see(None, scene)

    def see(self, said: str | None, scene: Scene, *, given: bool = False) -> None:
        """What is `given` is sent in every game, so it is no part of a way."""
        self.has_acted |= said is not None and scene.facts != self._facts
        self._scene, self._facts = scene, scene.facts
        self._notice_prose(said, scene)
        may_be_prose = self.is_prose or len(self._opening) < _PROSE_TURNS
        if (
            may_be_prose
            or self._steer
            or (self._stage.actions if self.commands else self._has_many())
        ):
            self._by_words.see(said, scene)
        if self.is_prose:
            return
        if self.choices:
            self.choices.see(said, scene, self._offered())
            self.way.inputs = [] if given else self.way.inputs
        elif self.commands and (said is None or given):
            self.commands.begin(scene, again=given)
        elif self.commands and said is not None:
            self.commands.see(said, scene)
            self.has_acted = self.has_acted or self.commands.has_acted
            if scene.done and (place := self.commands.now.place):
                self.map.end(place, first_sentence(scene.text) or place)
        news = (player := self.commands or self.choices) and player.news
        self._idle, self._news = 0 if news != self._news else self._idle + 1, news or 0
        self._show_archive(scene)

    def _has_many(self) -> bool:
        return len(self._offered()) > _FEW_ACTIONS

    def _offered(self) -> list[str]:
        return self._stage.actions if self._scene.legal is None else self._scene.legal

    def _notice_prose(self, said: str | None, scene: Scene) -> None:
        if said is not None and len(self._opening) < _PROSE_TURNS:
            typed = words_of(said)  # A refusal may quote them.
            self._opening.append(
                _WORD.sub(lambda w: w[0] * (w[0].casefold() not in typed), scene.text)
            )
            long = {text for text in self._opening if len(text.split()) >= _PROSE_WORDS}
            all_differ = len({*map(first_sentence, long)}) == _PROSE_TURNS
            self.is_prose |= all_differ and bool(self.commands)
        self.is_prose |= scene.replies is not None or bool(scene.calls)

    def _show_archive(self, scene: Scene) -> None:
        unsettled = self.commands and not self.commands.is_settled
        player = self.commands
        way = [*player.deeds.inputs, errand(player.now.place)] if player else [*self.way.inputs]
        if scene.done or scene.fatal or unsettled or way == self._shown:
            return
        self._shown = way
        facts = scene.facts | (self.commands.facts() if self.commands else {})
        text = "" if self.commands else scene.text
        self._archive.show(_core.Script(self.way.seed, self._shown), facts, text, scene.functions)
