"""Decides where the player goes, and takes it there.

A way back to a state is a list of errands, each a deed and its place, with the walks left to the
map. The same inputs in a row would go astray wherever chance moves the player.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence, Set
from random import Random

from playprobe.playtesting.commands.paths import Paths, Walk
from playprobe.playtesting.commands.trials import Circumstances

_WALK = 8  # The cost that halves the worth of a place.
_UNSEEN_WITH = 0.1  # The worth of a place, to a player who has something never brought there.
_MISS = 5  # An errand that some ways need is needless on most others, so a miss says more.
_FADING = 0.8  # Of a place that it may never get to again.
_STRANDED = 4  # Times the worth of what is within reach.


def errand(place: str | None, said: str = "") -> str:
    return f"{place or ''}\n{said}"


class Travel:
    def __init__(self) -> None:
        self.paths = Paths()
        self.is_stranded = False  # There is far more to try where it cannot walk.
        self._errands: deque[str] = deque()
        self._step: tuple[str, str] | None = None  # The last, from and to.
        self._left: dict[str, float] = {}  # The worth of each place's best command.
        self._trial: tuple[str, set[str]] | None = None  # Its aim, and the errands left out.
        self._needless, self._missed = Counter[str](), Counter[str]()  # How such trials went.
        self._stays: Counter[str] = Counter()
        self._brought: dict[str, set[str]] = {}
        self._ways: dict[str, tuple[int, list[str]]] = {}  # With the most things, and how many.

    def begin(self) -> None:
        self.is_stranded, self._step = False, None
        self.paths.forgive()

    def follow(self, errands: Iterable[str]) -> None:
        self._errands, self._trial = deque(errands), None

    def arrive(self, now: Circumstances, deeds: Sequence[str]) -> None:
        place = now.place or ""
        self._left.setdefault(place, 1)
        if self._trial and self._trial[0] == place:
            self._needless.update(self._trial[1])
            self._missed.subtract(self._trial[1])
            self._trial = None
        things, known = self._ways.get(place, (-1, []))
        if (len(now.carried), len(known)) > (things, len(deeds) + 1):
            self._ways[place] = len(now.carried), [*deeds, errand(place)]

    def go_to_work(self, random: Random, optional: Set[str]) -> None:
        """To a place that has much left to try, without the errands that have proved needless."""
        places = [*self._ways]
        weights = [self._left[each] ** 2 / (1 + self._stays[each]) + 1e-12 for each in places]
        [place] = random.choices(places, weights)
        self._left[place] /= 2  # Until it gets there.
        way = self._ways[place][1]
        doubted = (each for each in way if each in optional)
        left_out = {each for each in doubted if random.random() < self._chance_needless(each)}
        self.follow(each for each in way if each not in left_out)
        self._trial = place, left_out
        self._missed.update(left_out)

    def _chance_needless(self, errand: str) -> float:
        needless = self._needless[errand] + 1
        return needless / (needless + _MISS * self._missed[errand] + 2)

    def next_input(self, here: str, is_wanted: Callable[[str], bool]) -> str | None:
        """An errand that it cannot get to is left out."""
        if self._step and self._step[1] != here:
            self.paths.fail(*self._step)
        self._step = None
        while self._errands:
            place, _, said = self._errands[0].partition("\n")
            wanted = not said or is_wanted(said)
            if wanted and place != here and (walk := self.paths.walks_from(here).get(place)):
                return self._walk(here, walk)
            self._errands.popleft()
            if wanted and place == here and said:
                return said
        return None

    def leave(self, now: Circumstances, worth: float, obstacles: Set[str | None]) -> str | None:
        """Sets out, if some place has much more to try than the `worth` of this one."""
        here = now.place or ""
        self._left[here] = worth
        self._stays[here] += 1
        self._brought.setdefault(here, set()).update(now.carried)
        walks = self.paths.walks_from(here)

        def gain(place: str) -> float:
            unseen = now.carried.keys() - self._brought.get(place, set())
            hope = (1 if place in obstacles else _UNSEEN_WITH) * bool(unseen)
            left = max(self._left.get(place, 1), hope)
            return left / (1 + walks[place].cost / _WALK)

        best = max(walks, key=gain, default=None)
        if best and gain(best) > 2 * worth:
            self.follow([errand(best)])
            return self._walk(here, walks[best])
        richest = max(
            (each for each in self._left if each not in walks), key=self._left.__getitem__
        )
        self.is_stranded = self._left[richest] > _STRANDED * worth
        self._left[richest] *= _FADING if self.is_stranded else 1
        return None

    def _walk(self, here: str, walk: Walk) -> str:
        self._step = here, walk.leads_to
        return walk.first
