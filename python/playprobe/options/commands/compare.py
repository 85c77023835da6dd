"""The options of `bench --agents`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Annotated, Any, Self

from pydantic import Field

from playprobe.options.fields import Unfit, must_be
from playprobe.options.groups import AgentRunOptions
from playprobe.options.limits import MAX_SEED, MAX_SEEDS
from playprobe.options.values import Agent, Text, as_number, as_text, split_commas, whole


def _by_label(value: Any) -> object:
    if isinstance(value, Mapping):
        return value
    agents = split_commas(value)
    labelled = {
        getattr(each, "__name__", type(each).__name__) if callable(each) else as_text(each): each
        for each in agents
    }
    if len(labelled) < len(agents):
        raise Unfit("has two agents of one name: drop one or, from Python, map labels to agents")
    return labelled


def _seeds(value: object) -> object:
    if not isinstance(value, list | tuple | range):
        return as_number(value)
    if not 0 < len(value) <= MAX_SEEDS or len(set(value)) < len(value):
        raise ValueError(value)
    return value


def _patterns(value: Any) -> object:
    """By name. A plain name stands for itself."""
    if not isinstance(value, Mapping):
        return {name: f"(?i){re.escape(name)}" for name in map(as_text, split_commas(value))}
    for name, pattern in value.items():
        try:
            re.compile(as_text(pattern))
        except re.error as error:
            raise Unfit(f"gives {name!r} a broken regular expression: {error}") from None
    return value


_AGENTS = "a list of agents, such as random,ga,ppo"
_Agents = Annotated[dict[Text, Agent], Field(min_length=1), must_be(_AGENTS, _by_label)]


class ComparisonOptions(AgentRunOptions):
    agents: _Agents | None = None
    seeds: Annotated[  # Which; or how many, from `seed` on.
        tuple[Annotated[int, *whole(0, MAX_SEED)], ...] | Annotated[int, Field(ge=1, le=MAX_SEEDS)],
        must_be(f"a count of 1 to {MAX_SEEDS:,}, or a list of as many different seeds", _seeds),
    ] = 5
    elements: Annotated[
        dict[str, str],
        must_be("a list of names, or a table of names and regular expressions", _patterns),
    ] = field(default_factory=dict)

    def without_objects(self) -> Self:
        return replace(super().without_objects(), agents=None)

    def seed_list(self) -> Sequence[int]:
        if isinstance(self.seeds, int):
            return [(self.seed + number) % (MAX_SEED + 1) for number in range(self.seeds)]
        return self.seeds
