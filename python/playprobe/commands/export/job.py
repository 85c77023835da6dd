"""`export`: writes a run's policy for a game's engine."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playprobe.errors import PlayprobeError
from playprobe.files.writing import write_whole
from playprobe.jobs.written_files import Edits
from playprobe.policies.loading import Run, load_policy, path_of


def export(
    run: Run,
    *,
    to: str | os.PathLike[str] | None = None,
    network: str | os.PathLike[str] | Callable[..., Any] | None = None,
) -> Edits:
    """Writes an ONNX file, and beside it the names of its inputs and actions."""
    run = path_of(run)
    folder = run if run.is_dir() else run.parent
    file = Path(to) if to else folder / "policy.onnx"
    if file.suffix.lower() != ".onnx":
        raise PlayprobeError(f"{file} is no name for an ONNX file: give one that ends in .onnx")
    policy = load_policy(run, network)
    file.parent.mkdir(parents=True, exist_ok=True)
    policy.export(file)
    legend = file.with_name(f"{file.name}.json")
    write_whole(legend, json.dumps(policy.legend(), indent=1))
    return Edits([], [file, legend])
