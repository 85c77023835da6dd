"""The options of `bench`, when it measures speed or runs the KLPEG paper's experiment."""

from typing import Annotated

from playprobe.options.commands.check import CheckOptions
from playprobe.options.commands.compare import ComparisonOptions
from playprobe.options.fields import must_be
from playprobe.options.groups import BudgetOptions, FolderOptions
from playprobe.options.values import Switch, Text, split_commas

_Packages = Annotated[tuple[Text, ...], must_be("none, or a list of packages", split_commas)]


class SpeedOptions(BudgetOptions, FolderOptions):
    peers: _Packages | None = None  # None is all.


class ProtocolOptions(ComparisonOptions, CheckOptions):
    scramble: Switch = False
