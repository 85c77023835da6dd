"""An update to a game, and for a faulty one, the play that shows the fault."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from .games import Patch

KINDS = ("invariant", "exploit", "softlock")
Facts = dict[str, Any]


@dataclass(frozen=True)
class Invariant:
    """`holds` takes the first facts and the present ones, and fails during the actions."""

    kind: ClassVar[str] = "invariant"
    actions: Sequence[str]
    holds: Callable[[Facts, Facts], bool]
    seed: int = 0


@dataclass(frozen=True)
class Exploit:
    """After the actions, the loop gains something each time round."""

    kind: ClassVar[str] = "exploit"
    actions: Sequence[str]
    loop: Sequence[str]
    seed: int = 0


@dataclass(frozen=True)
class Softlock:
    """After the actions, the task cannot be done."""

    kind: ClassVar[str] = "softlock"
    actions: Sequence[str]
    task: str
    seed: int = 0


@dataclass(frozen=True)
class Case:
    game: str
    title: str
    patch: Patch
    fault: Invariant | Exploit | Softlock | None = None  # None for a harmless update.


def new_recipe(name: str, uses: str, used: int, gives: str, given: int) -> Patch:
    """For MineHcraft."""
    changes = f"Use(PLAYER, Item({uses!r}), {used}), Yield(PLAYER, Item({gives!r}), {given})"
    recipe = f"Transformation({name!r}, inventory_changes=[{changes}]),"
    place = "#: Recipe of FURNACE"
    return Patch(MINEHCRAFT, place, f"{recipe}\n        {place}")


def chips_are_kept(first: Facts, now: Facts) -> bool:
    before, after = (
        facts["pot"] + sum(n for name, n in facts.items() if name.startswith("stack."))
        for facts in (first, now)
    )
    return bool(before == after)


DRUGWARS = "drugwars/classes.py"
MINEHCRAFT = "hcraft/examples/minecraft/transformations.py"
POKER = "pokerkit/state.py"
SEAQUEST = "minatar/environments/seaquest.py"
