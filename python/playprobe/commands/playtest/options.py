"""The options of `playtest`."""

from typing import Annotated

from playprobe.options.declaring import must_be
from playprobe.options.groups import ReportOptions
from playprobe.options.limits import PLAYERS, Player
from playprobe.playtesting.options import TurnOptions


class PlaytestOptions(TurnOptions, ReportOptions):
    player: Annotated[Player, must_be(" or ".join(PLAYERS))] | None = None  # None: the LLM, if any.
