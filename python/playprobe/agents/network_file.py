"""Finds the user's own network, which is a torch module, what makes one, or a file."""

import os
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playprobe.engines.python.blame import failed_import
from playprobe.errors import PlayprobeError


def read_network(given: str | os.PathLike[str] | Callable[..., Any]) -> Callable[..., Any]:
    if callable(given):
        return given
    if not (path := Path(given).expanduser()).is_file():
        raise PlayprobeError(f"there is no network file {path}: check the path")
    try:
        network: Callable[..., Any] | None = runpy.run_path(str(path)).get("Network")
    except (Exception, SystemExit) as error:
        raise PlayprobeError(str(failed_import(path.name, error))) from error
    if not callable(network):
        raise PlayprobeError(
            f"{path.name} does not define `Network`: add a torch.nn.Module of that name, whose "
            "__init__ takes the shape of one observation"
        )
    return network
