"""Plays the script of one fault on the bare game, in a process of its own.

python -m benchmarks.oracles.confirm HALF NUMBER VERSION

Prints whether the version has that fault.
"""

import importlib
import pickle
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from .cases import Exploit, Facts, Invariant, Softlock
from .games import GAMES

ROUNDS = 5
PLENTY = 12  # Larger counts are taken to be alike, so that the search for a task ends.


class Player:
    def __init__(self, game: Any) -> None:
        self.game = game

    def facts(self) -> Facts:
        return dict(_flat(self.game.facts()))

    def allowed(self) -> list[str]:
        if self.facts().get("done"):
            return []
        return [*getattr(self.game, "legal_actions", lambda: self.game.actions)()]

    def step(self, action: str) -> bool:
        if allowed := action in self.allowed():
            self.game.step(action)
        return allowed

    def save(self) -> bytes:
        return pickle.dumps(self.game.snapshot() if hasattr(self.game, "snapshot") else self.game)

    def load(self, saved: bytes) -> None:
        if hasattr(self.game, "restore"):
            self.game.restore(pickle.loads(saved))
        else:
            self.game = pickle.loads(saved)


def _flat(facts: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in facts.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _changes(before: Facts, after: Facts) -> list[int]:
    pairs = ((before.get(name, 0), after.get(name, 0)) for name in before | after)
    return [new - old for old, new in pairs if new != old]


def breaks(player: Player, fault: Invariant) -> bool:
    first = player.facts()
    return any(player.step(a) and not fault.holds(first, player.facts()) for a in fault.actions)


def gains(player: Player, fault: Exploit) -> bool:
    if not all(map(player.step, fault.actions)):
        return False
    for _ in range(ROUNDS):
        start = player.facts()
        for action in fault.loop:
            before = player.facts()
            changes = _changes(before, player.facts()) if player.step(action) else []
            if not min(changes, default=0) < 0 < max(changes):
                return False
        if min(_changes(start, player.facts()), default=0) <= 0:
            return False
    return True


def is_stuck(player: Player, fault: Softlock) -> bool:
    """Tries every state that can be reached."""
    if not all(map(player.step, fault.actions)) or not player.allowed():
        return False
    seen, waiting = set(), deque([(player.save(), player.allowed())])
    while waiting:
        saved, actions = waiting.popleft()
        for action in actions:
            player.load(saved)
            player.game.step(action)
            if player.game.tasks()[fault.task]:
                return False
            facts = player.facts().items()
            state = frozenset((k, min(v, PLENTY) if isinstance(v, int) else v) for k, v in facts)
            if state not in seen:
                seen.add(state)
                waiting.append((player.save(), player.allowed()))
    return True


def has_fault(game: Any, fault: Invariant | Exploit | Softlock) -> bool:
    game.reset(fault.seed)
    match fault:
        case Invariant():
            return breaks(Player(game), fault)
        case Exploit():
            return gains(Player(game), fault)
        case Softlock():
            return is_stuck(Player(game), fault)


def main() -> None:
    half, number, version = sys.argv[1:]
    case = importlib.import_module(f"{__package__}.{half}").CASES[int(number)]
    adapter = GAMES[case.game].adapter
    sys.path[:0] = [version, str(adapter.parent)]
    print(has_fault(importlib.import_module(adapter.stem).Game(), case.fault))


if __name__ == "__main__":
    main()
