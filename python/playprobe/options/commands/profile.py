"""The options of `profile`."""

from typing import Annotated

from playprobe.options.groups import AgentRunOptions
from playprobe.options.values import whole


class ProfileOptions(AgentRunOptions):
    sample_rate: Annotated[int, *whole(1, 20_000)] = 4000  # Samples a second.
