"""The rare and slow parts of playing one Python game. The core does the per-step work itself."""

import inspect
import itertools
import pickle
from collections.abc import Callable, Iterable, Mapping
from types import TracebackType
from typing import Any

from playprobe import _core
from playprobe.engines.python.blame import Blame, Crash, name_assertion
from playprobe.engines.python.gym_game import GymGame, is_environment
from playprobe.engines.python.gym_parts import Part
from playprobe.engines.python.observations import Picture, as_picture, for_learner
from playprobe.engines.python.pettingzoo_game import PettingZooGame, is_pettingzoo
from playprobe.engines.python.self_loading import OwnCode, SelfLoading
from playprobe.engines.python.snapshots import Snapshots
from playprobe.engines.python.values import plain
from playprobe.errors import PlayprobeError

_REQUIRED = {
    "reset": "reset(self, seed)",
    "step": "step(self, action)",
    "facts": "facts(self)",
}
_NOT_TEXT = b"\xff"  # No UTF-8 has it. It marks a save in bytes, so `load` gets what `save` gave.


class Instance:
    """What python/games/python_game.cc calls. Exceptions go to it, and come back to `blame`."""

    name_assertion = staticmethod(name_assertion)

    def __init__(
        self,
        make: Callable[[], object],
        blame: Blame,
        origin: Callable[[], str] | None,
        own_code: OwnCode,
        free_text: bool,
    ) -> None:
        self.free_text = free_text  # Unless the game says otherwise.
        self.automatic_snapshots = True
        self.is_gymnasium = False
        self.has_returns = False
        self.check_saves = False
        self.parts: list[Part] = []
        self.after_parts = ""
        self.keeps_its_code = True  # From one episode to the next, so that it can be tapped.
        self.notices: list[str] = []
        self._has_observation = False
        self._make = make
        self._blame = blame
        self._origin = origin
        self._own_code = own_code
        self._snapshots = Snapshots(by_the_game=False)

    def construct(self) -> object:
        game = self._make()
        if not _has(game, "facts") and is_pettingzoo(game):
            game = PettingZooGame(game)
        if not _has(game, "facts") and is_environment(game):
            game = GymGame(game)
        if isinstance(game, GymGame | PettingZooGame):
            self.is_gymnasium = True
            self.notices += game.notices
        if isinstance(game, GymGame) and game.spelling:
            self.parts, self.after_parts = game.spelling.parts, game.spelling.after
        if isinstance(game, SelfLoading):
            game.own_code = self._own_code
            self.keeps_its_code = False
        _check_members(game)
        self.has_returns = _is_query(inspect.getattr_static(game, "returns", None))
        self.check_saves = bool(getattr(game, "check_saves", False))
        self._has_observation = _has(game, "observation")
        self.free_text = bool(getattr(game, "free_text", self.free_text and not self.is_gymnasium))
        self.automatic_snapshots = self.is_gymnasium or not _has(game, "snapshot")
        self._snapshots = Snapshots(by_the_game=_has(game, "snapshot"))
        return game

    def actions(self, game: Any, *, was_reset: bool) -> list[str] | None:
        """The game's actions, or None if it may have them only after a reset."""
        try:
            listed = game.actions() if inspect.ismethod(game.actions) else game.actions
        except Exception:
            if was_reset and _has(game, "actions"):
                raise
            listed = None
        names = [] if listed is None else _action_names(listed)
        if not names and not was_reset:
            return None
        if not names and not self.free_text:
            problem = "is empty" if listed is not None else "is missing"
            raise PlayprobeError(
                f"the game's `actions` {problem}: list the strings that step() takes, such as "
                'actions = ["left", "right"]'
            )
        self._snapshots.actions = listed
        return names

    def observation(self, game: Any) -> Picture | dict[str, object] | None:
        return for_learner(_value_of(game.observation)) if self._has_observation else None

    def pickled_observation(self, game: Any) -> bytes | None:
        return pickle.dumps(_value_of(game.observation)) if self._has_observation else None

    def frame(self, game: Any) -> Picture:
        if not hasattr(game, "frame"):
            raise PlayprobeError("the game has no frame(): add one, or observe its state")
        return as_picture(_value_of(game.frame))

    def snapshot(self, game: object) -> bytes | None:
        saved = self._snapshots.save(game)
        if saved is None and self._snapshots.obstacle:
            notice = (
                f"the game's state cannot be pickled ({self._snapshots.obstacle}), so states are "
                "regained by replay; snapshot() and restore() over plain data would be faster"
            )
            self.notices = [notice]
        return saved

    def restore(self, game: object, snapshot: bytes) -> object:
        return self._snapshots.load(game, snapshot)

    def with_returns(self, facts: object, returns: Any) -> object:
        try:
            earned = [*map(float, returns.values() if isinstance(returns, Mapping) else returns)]
        except (TypeError, ValueError):
            raise PlayprobeError(
                f"returns() gave {returns!r:.60}: give a list with a number for each seat"
            ) from None
        entries = facts if isinstance(facts, dict) else plain(facts)
        return entries | {"returns": earned} if isinstance(entries, dict) else facts

    def save(self, game: Any) -> bytes | None:
        saved = game.save()
        if isinstance(saved, str):
            return saved.encode(errors="surrogatepass")
        if isinstance(saved, bytes | bytearray):
            return _NOT_TEXT + saved
        if saved is None:
            return None
        raise PlayprobeError(
            f"save() returned a {type(saved).__name__}: return the text or the bytes that the game "
            "would write to its file"
        )

    def load(self, game: Any, saved: bytes) -> None:
        if not _has(game, "load"):
            raise PlayprobeError("this version has no load(): see docs/how-to/saves.md")
        is_text = not saved.startswith(_NOT_TEXT)
        game.load(saved.decode(errors="surrogatepass") if is_text else saved[len(_NOT_TEXT) :])

    def origin(self) -> str | None:
        return self._origin() if self._origin else None

    def blame(self, error: BaseException, trace: TracebackType | None, member: str) -> Crash:
        return self._blame.judge(error, trace, member)


def _value_of(member: Any) -> object:
    return member() if callable(member) else member


def _has(game: object, member: str) -> bool:
    """Like `hasattr`, but without running a property that only works after a reset."""
    return inspect.getattr_static(game, member, None) is not None or hasattr(game, member)


def _is_query(member: object) -> bool:
    """A game may have some other thing of that name."""
    if not inspect.isfunction(member):
        return False
    others = [*inspect.signature(member).parameters.values()][1:]
    return all(each.default is not each.empty for each in others)


def _check_members(game: object) -> None:
    missing = [usage for member, usage in _REQUIRED.items() if not _has(game, member)]
    if missing:
        raise PlayprobeError(
            f"Game() returned a {type(game).__name__} without {' or '.join(missing)}: a game needs "
            "`actions`, `reset`, `step` and `facts`, or must be a Gymnasium environment"
        )
    if getattr(game, "check_saves", False) and not (_has(game, "save") and _has(game, "load")):
        raise PlayprobeError(
            "the game sets check_saves, so it needs both save(self) and load(self, saved)"
        )
    if _has(game, "snapshot") != _has(game, "restore"):
        absent = "restore(self, snapshot)" if _has(game, "snapshot") else "snapshot(self)"
        raise PlayprobeError(
            f"the game has no {absent}: define both snapshot and restore, or neither to have its "
            "state pickled"
        )


def _action_names(listed: object) -> list[str]:
    if isinstance(listed, str) or not isinstance(listed, Iterable):
        raise PlayprobeError(
            f"the game's `actions` is a {type(listed).__name__}: make it a list of strings"
        )
    names = list(itertools.islice(listed, _core.MAX_ACTIONS + 1))
    if len(names) > _core.MAX_ACTIONS:
        raise PlayprobeError(
            f"the game has more than {_core.MAX_ACTIONS:,} actions: list fewer, or split an action "
            "into several steps"
        )
    for name in names:
        if not isinstance(name, str):
            raise PlayprobeError(
                f"the game's `actions` holds {name!r}, which is not a string: list names, and turn "
                "them into the game's own actions in step()"
            )
    # A set's order differs from process to process.
    return sorted(names) if isinstance(listed, set | frozenset) else names
