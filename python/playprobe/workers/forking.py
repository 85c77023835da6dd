"""Plays in a process of its own, so that nothing in memory is left for the next play."""

import os
from collections.abc import Callable

from playprobe.errors import PlayprobeError

_REFUSED = 3


def play_in_fork(play: Callable[[], None]) -> bool:
    """False if it raised a PlayprobeError. Any other failure shows only in what it left undone."""
    if not (child := os.fork()):
        try:
            play()
        except PlayprobeError:
            os._exit(_REFUSED)
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != _REFUSED
