"""The options of `play`."""

from playprobe.options.groups import BudgetOptions, FolderOptions, VersionOptions
from playprobe.options.values import OnePath


class PlayOptions(VersionOptions, BudgetOptions, FolderOptions):
    record: OnePath | None = None
    gif: OnePath | None = None
