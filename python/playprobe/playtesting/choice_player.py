"""A player of games that offer a few choices. It takes those that it has taken least."""

from collections import Counter
from random import Random

from playprobe.engines.ink.outline import Outline
from playprobe.formats.scene import Scene
from playprobe.playtesting.commands.english import first_sentence, sentences_of
from playprobe.playtesting.story_map import Route, StoryMap
from playprobe.playtesting.way import Way

_LONGEST_NAME = 200
_ROUNDS = 4  # Of each choice, in one state of one game, after which play is going round.


class ChoicePlayer:
    def __init__(self, story_map: StoryMap, way: Way, seed: int, outline: Outline | None) -> None:
        self.news = 0  # Choices and functions.
        self.place: str | None = None
        self.entered: set[str] = set()
        self._map, self._way, self._outline = story_map, way, outline
        self._passages = {*outline.passages} if outline else set()
        self._random = Random(f"choices {seed}")
        self._taken: dict[tuple[str, ...], Counter[str]] = {}  # By menu, with its place first.
        self._names: dict[tuple[str, ...], str] = {}
        self._menu: tuple[str, ...] = ()
        self._routes: dict[tuple[str, ...], Route] = {}  # The shortest to each menu.
        self._states: Counter[object] = Counter()  # In this game.
        self.goes_round = False

    @property
    def has_choices(self) -> bool:
        """Whether two games could go differently."""
        return any(len(menu) > 2 for menu in self._taken)

    def choose(self) -> str:
        taken, choices = self._taken[self._menu], self._menu[1:]
        least = min(taken[each] for each in choices)
        weights = [1 / (1 + taken[c] - least) if least else not taken[c] for c in choices]
        return self._random.choices(choices, weights)[0]

    def way_to_work(self) -> Route | None:
        """To a menu with a choice that has seldom been taken, or best of all never."""
        menus = [menu for menu in self._routes if menu[1:]]
        fewest = (min(self._taken[menu][each] for each in menu[1:]) for menu in menus)
        weights = [(count + 0.2) ** -2 for count in fewest]
        return self._routes[self._random.choices(menus, weights)[0]] if menus else None

    def see(self, said: str | None, scene: Scene, choices: list[str]) -> None:
        if said is None:
            self.place, self._states = None, Counter()
        else:
            self.news += not self._taken[self._menu][said]
            self._taken[self._menu][said] += 1
            self._way.add(said)
        self.news += len({*scene.functions} - self.entered)
        self.entered.update(scene.functions)
        for place in self.places_in(scene):
            if self.place and place != self.place:
                self._map.link(self.place, place)
            self.place = place
            self._map.visit(place, self._way)
        if scene.fatal and scene.fatal.kind == "softlock" and self.place:
            self._map.dead_ends.add(self.place)
        if scene.done and self.place:
            named = scene.functions[-1:] if self._outline else sentences_of(scene.text)[-1:]
            self._map.end(self.place, "".join(named)[:_LONGEST_NAME] or self.place)
        self._menu = self.place or "", *choices * (not scene.done)
        self._taken.setdefault(self._menu, Counter())
        known = self._routes.get(self._menu)
        if not scene.fatal and (not known or len(self._way.inputs) <= len(known.inputs)):
            self._routes[self._menu] = Route(self._way.seed, [*self._way.inputs])
        self._states[state := (self._menu, frozenset(scene.facts.items()), scene.text)] += 1
        self.news += len(choices) == 1 and self._states[state] == 1  # It has only turned a page.
        self.goes_round = self._states[state] > _ROUNDS * len(self._menu)

    def places_in(self, scene: Scene) -> list[str]:
        """Without passages, a place is known by its choices, and named by its first sentence."""
        if self._outline:
            return [name for name in scene.functions if name in self._passages]
        if scene.fatal or (scene.done and self.place):
            return []
        first = first_sentence(scene.text)[:_LONGEST_NAME] or "(no text)"
        if scene.legal is None:
            return [first]
        if (menu := tuple(scene.legal)) not in self._names:
            taken = first in self._map.routes
            self._names[menu] = f"{first} ({len(self._names) + 1})" if taken else first
        return [self._names[menu]]
