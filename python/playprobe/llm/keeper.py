"""The program that runs a command until either it ends or this program's input closes.

The kernel closes that pipe however the parent dies, so no server outlives a killed run.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable


def _end_all_after(wait: Callable[[], object]) -> None:
    try:
        wait()
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)  # The parent made this process lead a new group.


if __name__ == "__main__":
    command = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    threading.Thread(target=_end_all_after, args=[command.wait]).start()
    _end_all_after(sys.stdin.buffer.read)
