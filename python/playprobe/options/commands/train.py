"""The options of `train`."""

from playprobe.options.groups import SearchOptions
from playprobe.options.values import Paths


class TrainOptions(SearchOptions):
    data: Paths = ()
