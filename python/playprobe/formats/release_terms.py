"""The parts of a scenario that test balance, memory and saves."""

import base64
import math
from dataclasses import dataclass, fields

from playprobe import _core
from playprobe.errors import did_you_mean
from playprobe.files.yaml_file import Node
from playprobe.options.limits import MAX_EPISODE_STEPS

_MOST = 2**32 - 1


@dataclass(frozen=True)
class Balance:
    """docs/reference/scenarios.md gives the meaning of each field, here and in Memory."""

    statistic: str
    seat: int = 0
    of: str | None = None
    at_least: float | None = None
    at_most: float | None = None
    players: str = "random"
    agent: str | None = None
    model: str | None = None
    blocks: int = 10
    matches: int = 100
    practice: int | None = None
    simulations: int | None = None
    max_episode_steps: int | None = None


@dataclass(frozen=True)
class Memory:
    steps: int
    at_most_mb: float


def read_bound(node: Node) -> float:
    bound = node.scalar()
    if isinstance(bound, bool | str) or math.isnan(bound):
        raise node.error(f"the bound of `{node.key}` must be a number")
    return bound


def _one_of(node: Node, choices: list[str]) -> str:
    if (name := node.text()) not in choices:
        hint = did_you_mean(name, choices)
        raise node.error(f"`{node.key}` cannot be {name!r}{hint}; choose from {', '.join(choices)}")
    return name


def read_balance(node: Node) -> Balance:
    keys = node.record([each.name for each in fields(Balance)], required=("statistic",), homes={})

    def whole(key: str, least: int, most: int = _MOST) -> int | None:
        return keys[key].integer(least, most) if keys[key] else None

    def text(key: str) -> str | None:
        return keys[key].text() if keys[key] else None

    balance = Balance(
        statistic=_one_of(keys["statistic"], [*_core.StatisticKind.__members__]),
        seat=whole("seat", 0) or 0,
        of=text("of"),
        at_least=read_bound(keys["at_least"]) if keys["at_least"] else None,
        at_most=read_bound(keys["at_most"]) if keys["at_most"] else None,
        players=_one_of(keys["players"], [*_core.Skill.__members__])
        if keys["players"]
        else "random",
        agent=text("agent"),
        model=text("model"),
        blocks=whole("blocks", 1) or Balance.blocks,
        matches=whole("matches", 1) or Balance.matches,
        practice=whole("practice", 0),
        simulations=whole("simulations", 0),
        max_episode_steps=whole("max_episode_steps", 1, MAX_EPISODE_STEPS),
    )
    if balance.at_least is None and balance.at_most is None:
        raise node.error("`balance` needs `at_least` or `at_most`, or it would test nothing")
    if balance.players == "agent" and not balance.agent:
        raise node.error("`players: agent` needs `agent`, such as policy.py")
    if balance.players == "search" and not (balance.practice or balance.simulations):
        raise node.error("`players: search` needs `practice` or `simulations`")
    return balance


def read_memory(node: Node) -> Memory:
    names = ("steps", "at_most_mb")
    keys = node.record(names, required=names, homes={})
    if (steps := keys["steps"].integer(1, _MOST)).bit_count() != 1:
        raise keys["steps"].error("`steps` has to be a power of two, such as 1024")
    return Memory(steps, read_bound(keys["at_most_mb"]))


def read_saved(text: Node, encoded: Node) -> bytes | None:
    if text.is_written and encoded:
        raise encoded.error("give either `saved` or `saved_base64`")
    if not encoded:
        return text.text().encode() if text.is_written else None
    try:
        return base64.b64decode("".join(encoded.text().split()), validate=True)
    except ValueError:
        raise encoded.error("`saved_base64` is not base64. Text goes under `saved`") from None


def saved_document(saved: bytes | None) -> dict[str, str]:
    if saved is None:
        return {}
    try:
        return {"saved": saved.decode()}
    except UnicodeDecodeError:
        return {"saved_base64": base64.b64encode(saved).decode()}
