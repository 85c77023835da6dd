"""The options of `playtest`."""

from typing import Annotated

from playprobe.options.fields import must_be
from playprobe.options.groups import ReportOptions, RunOptions
from playprobe.options.limits import PLAYERS, Player
from playprobe.options.values import Share, Switch, Text, as_list, whole


class PlaytestOptions(RunOptions, ReportOptions):
    player: Annotated[Player, must_be(" or ".join(PLAYERS))] | None = None  # None: the LLM, if any.
    turns: Annotated[int, *whole(1, 1_000_000)] = 20
    stop_on_error: Switch = False
    steer: Switch = False
    restart: Switch = False
    first_input: Annotated[tuple[Text, ...], must_be("text, or a list of texts", as_list)] = ()
    direct_rate: Share = 0.05
    nonsense_rate: Share = 0.03
    repeat_rate: Share = 0.03
