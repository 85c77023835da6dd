"""Lets a user's own policy choose the actions, in a worker. See docs/how-to/agents.md."""

import pickle
import random
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from operator import index
from pathlib import Path
from typing import Any

import numpy as np

from playprobe.engines.python.blame import failed_import
from playprobe.engines.python.observations import Picture
from playprobe.errors import PlayprobeError


class _Facts(dict[str, int | float | str]):
    def __missing__(self, name: str) -> int:
        return 0  # A fact that is absent is zero.


@dataclass(frozen=True)
class Turn:
    """What a policy is shown before each action."""

    observation: Any  # The game's own, as Gymnasium would give it. None if it has none.
    facts: dict[str, int | float | str]
    text: str  # What the last step printed.
    actions: list[str]
    legal: list[str]
    step: int  # Zero at the start of an episode.


Policy = Callable[[Turn], object]


def read_policy_file(path: Path) -> Policy:
    sys.path.append(str(path.parent))
    try:
        policy: Policy | None = runpy.run_path(str(path)).get("policy")
    except (Exception, SystemExit) as error:
        raise failed_import(path.name, error) from error
    if not callable(policy):
        raise PlayprobeError(
            f"{path.name} does not define `policy`: add a function policy(turn) that returns an "
            "action's name or number"
        )
    return policy


class Chooser:
    """What python/games/policy_agent.cc calls."""

    def __init__(self, policy: Policy, *, built_in: bool) -> None:
        self._policy = policy
        self._built_in = built_in
        self._names: list[str] = []
        self._listed: list[str] = []
        self._numbers: dict[str, int] = {}
        self._generators = _generators()

    def set_actions(self, names: list[str], listed: int) -> None:
        self._names, self._listed = names, names[:listed]
        self._numbers = {name: number for number, name in enumerate(names)}

    def begin(self, seed: int) -> None:
        with self._running():
            # Not the game's seed itself, or the two would draw the same numbers.
            random.seed(f"policy {seed}")
            np.random.seed(random.getrandbits(32))
            if "torch" in sys.modules:
                sys.modules["torch"].manual_seed(random.getrandbits(32))

    def __call__(
        self,
        facts: dict[str, Any],
        text: bytes,
        legal: list[int] | None,
        shown: bytes | Picture | None,
        step: int,
    ) -> int:
        allowed = self._listed if legal is None else [self._names[number] for number in legal]
        words = text.decode(errors="replace")
        turn = Turn(self._observation(shown), _Facts(facts), words, self._listed, allowed, step)
        with self._running():
            choice: Any = self._policy(turn)
        number = self._number(choice)
        if number not in (range(len(self._listed)) if legal is None else legal):
            raise PlayprobeError(
                f"on step {step + 1} the policy returned {repr(choice)[:80]}, which is not a legal "
                "action: return one of turn.legal, or its place in turn.actions"
            )
        return number

    def _number(self, choice: Any) -> int:
        if isinstance(choice, str):
            return self._numbers.get(choice, -1)
        try:
            return index(choice.item() if hasattr(choice, "item") else choice)
        except (TypeError, ValueError, RuntimeError):
            return -1

    def _observation(self, shown: bytes | Picture | None) -> object:
        if isinstance(shown, tuple):
            return np.frombuffer(shown[2], np.uint8).reshape(*shown[:2], 3).copy()
        if shown is None:
            return None
        return np.frombuffer(shown, np.uint8).copy() if self._built_in else pickle.loads(shown)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """A game that draws from the global generators would not replay if its policy did too."""
        self._swap_generators()
        try:
            yield
        except (Exception, SystemExit) as error:
            lines = traceback.format_exception(error)
            own = [line for line in lines[1:] if __file__ not in line]
            raise PlayprobeError(f"the policy failed; fix it:\n{''.join(own)}") from None
        finally:
            self._swap_generators()

    def _swap_generators(self) -> None:
        (plain, numpy), self._generators = self._generators, _generators()
        random.setstate(plain)
        np.random.set_state(numpy)


def _generators() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state()
