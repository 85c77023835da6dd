"""The options of `check` and `notes`."""

from playprobe.options.groups import SearchOptions
from playprobe.options.values import OnePath, Paths


class CheckOptions(SearchOptions):
    notes: OnePath | None = None
    scenarios: Paths = ()
