"""The program that a worker process runs: `python -m playprobe.worker PLAN_FILE`."""

import faulthandler
import os
import sys
from pathlib import Path

from playprobe import _core
from playprobe.workers.loading import load

if __name__ == "__main__":
    faulthandler.enable()  # Says where the game was when its process dies or is stopped.
    plan_file = Path(sys.argv[1])
    _core.serve(lambda: load(plan_file, prints=True))
    os._exit(0)  # The game's threads and exit hooks have no say in this.
