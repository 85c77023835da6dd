"""The options of `replay`."""

from typing import Annotated

from playprobe.options.groups import RunOptions
from playprobe.options.limits import MAX_SEEDS
from playprobe.options.values import Share, whole


class ReplayOptions(RunOptions):
    repeat: Annotated[int, *whole(1, MAX_SEEDS)] = 1
    min_pass_rate: Share = 1.0
