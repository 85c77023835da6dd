"""Saves a Python game's state as bytes, with the game's help or without it."""

import io
import pickle
import random
import sys
from typing import Any

from playprobe.engines.python.blame import UnusableSnapshotError

# Taken before any game is imported, so that a game which seeds it always leaves it different.
_UNTOUCHED_RANDOM = random.getstate()
# NumPy is imported later, if at all. This is how it leaves a generator that it seeded itself.
_UNTOUCHED_NUMPY = (0x80000000, 623)


class Snapshots:
    """Saves and restores one instance of a game."""

    def __init__(self, *, by_the_game: bool) -> None:
        self.actions: object = None
        """The game's list of actions, which may be large and is left out of what is pickled."""
        self.obstacle: str | None = None
        """Why the last state that could not be pickled could not."""
        self._by_the_game = by_the_game
        self._needs_cloudpickle = False

    def save(self, game: Any) -> bytes | None:
        if self._by_the_game:
            state = game.snapshot()
            return None if state is None else self._dump(state, had_actions=False)
        attributes = getattr(game, "__dict__", {})
        actions = attributes.get("actions")
        if actions is None or not self._are_the_listed(actions):
            return self._dump(game, had_actions=False)
        attributes["actions"] = None
        try:
            return self._dump(game, had_actions=True)
        finally:
            attributes["actions"] = actions

    def load(self, game: Any, snapshot: bytes) -> object:
        """Returns the object to go on playing: `game`, or one that replaces it."""
        try:
            state, had_actions, generators = pickle.loads(snapshot)
            if had_actions:
                vars(state)["actions"] = self.actions
        except (Exception, SystemExit) as error:
            raise UnusableSnapshotError from error
        if self._by_the_game:
            game.restore(state)
        _set_global_generators(*generators)
        return game if self._by_the_game else state

    def _are_the_listed(self, actions: object) -> bool:
        return actions is self.actions or (
            isinstance(actions, list | tuple)
            and isinstance(self.actions, list | tuple)
            and actions == self.actions
        )

    def _dump(self, state: object, *, had_actions: bool) -> bytes | None:
        whole = (state, had_actions, _global_generators())
        if not self._needs_cloudpickle:
            try:
                return pickle.dumps(whole, pickle.HIGHEST_PROTOCOL)
            except Exception:
                self._needs_cloudpickle = True
        from playprobe.engines.python.code_pickler import CodePickler

        try:
            content = io.BytesIO()
            CodePickler(content, pickle.HIGHEST_PROTOCOL).dump(whole)
            return content.getvalue()
        except Exception as error:
            self.obstacle = type(error).__name__ + ": " + str(error)
            return None


def _global_generators() -> tuple[object, object]:
    """The states of `random` and `numpy.random`, or None for one that nothing has touched."""
    python_state = random.getstate()
    numpy_state = None
    if "numpy.random" in sys.modules:
        numpy_state = sys.modules["numpy.random"].get_state(legacy=False)
        twister = numpy_state["state"]
        if "pos" in twister and (twister["key"][0], twister["pos"]) == _UNTOUCHED_NUMPY:
            numpy_state = None
    return None if python_state == _UNTOUCHED_RANDOM else python_state, numpy_state


def _set_global_generators(python_state: Any, numpy_state: Any) -> None:
    if python_state is not None:
        random.setstate(python_state)
    if numpy_state is not None:
        import numpy.random

        numpy.random.set_state(numpy_state)
