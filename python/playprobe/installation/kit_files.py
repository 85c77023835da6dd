"""The files that a game's own build or engine needs, and the compiler flags that go with them."""

import os
import shlex
from pathlib import Path

from playprobe import _core

FOLDER = Path(_core.__file__).resolve().with_name("kit")

# kit/playprobe-config.cmake gives the same.
_HOOKS = {
    "gcc": "-finstrument-functions -fsanitize-coverage=trace-pc,trace-cmp "
    "-finstrument-functions-exclude-file-list=/usr/include/,/usr/lib/",
    "clang": "-finstrument-functions -fsanitize-coverage=bb,trace-pc,trace-cmp,no-prune",
}
COMPILERS = tuple(_HOOKS)


def flags(compiler: str, trace: str | None = None) -> str:
    """To compile and link a game's library in one command."""
    common = f"-shared -fPIC -g -Wl,-Bsymbolic -iquote . -isystem {shlex.quote(str(FOLDER))}"
    return common if trace == "sample" else f"{common} {_HOOKS[compiler]}"


def expand(command: str, trace: str | None = None) -> str:
    """Fills in {kit} and {flags}, and {here} if no playprobe.toml has."""
    compiler = "clang" if "clang" in command + os.environ.get("CC", "") else "gcc"
    command = command.replace("{flags}", flags(compiler, trace))
    return anchor(command.replace("{kit}", shlex.quote(str(FOLDER))), Path())


def anchor(command: str, folder: Path) -> str:
    return command.replace("{here}", shlex.quote(str(folder.resolve())))
