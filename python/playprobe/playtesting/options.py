"""The options that say how the turns of a playtest are played."""

from typing import Annotated

from playprobe.options.declaring import must_be
from playprobe.options.groups import RunOptions
from playprobe.options.values import Share, Switch, Text, as_list, whole


class TurnOptions(RunOptions):
    turns: Annotated[int, *whole(1, 1_000_000)] = 20
    stop_on_error: Switch = False
    steer: Switch = False
    restart: Switch = False
    first_input: Annotated[tuple[Text, ...], must_be("text, or a list of texts", as_list)] = ()
    direct_rate: Share = 0.05
    nonsense_rate: Share = 0.03
    repeat_rate: Share = 0.03
