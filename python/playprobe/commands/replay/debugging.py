"""`replay --under`: plays one scenario in a single process, started by a debugger."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from playprobe import _core
from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.plan import Workspace
from playprobe.versions.workspace.subject import Subject

# The debugger has the user's own, and its game gets a worker's.
_FOR_THE_GAME = ("HOME", "LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH", "XDG_")


def debug(subject: Subject, script: _core.Script, command: str) -> None:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise PlayprobeError(f"cannot read the command `{command}`: {error}") from None
    if not words or not shutil.which(words[0]):
        raise PlayprobeError(f"`{command}` names no installed program: give one such as gdb")

    launch = subject.launch("playprobe.workers.solo")
    Workspace(launch.log.parent).script.write_text(json.dumps([script.seed, script.actions]))
    environment = launch.env
    if Path(words[0]).name == "gdb":
        own = {name: value for name, value in launch.env.items() if name.startswith(_FOR_THE_GAME)}
        environment = {name: value for name, value in launch.env.items() if name not in own}
        environment |= {name: os.environ[name] for name in own if name in os.environ}
        wrapper = shlex.join(["env", *(f"{name}={value}" for name, value in own.items())])
        early = (f"set exec-wrapper {wrapper}", "set breakpoint pending on")
        words[1:1] = [word for line in early for word in ("-iex", line)]
        words += ["--args"] * ("--args" not in words)
    # Ctrl-C is the debugger's.
    interrupt = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run([*words, *launch.argv], cwd=launch.cwd, env=environment)
    finally:
        signal.signal(signal.SIGINT, interrupt)
