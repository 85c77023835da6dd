"""Runs random replay and Atheris, with budgets in seconds of their own CPU."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from regressions import FUZZER, Result

from playprobe.versions.resolving.pip import install

from .edit import Edit
from .workshop import ROOT, STEADY, Workshop

PEERS = ("random", "atheris")


def compare(
    method: str,
    game: str,
    versions: Sequence[Sequence[Path]],
    seconds: float,
    worlds: int = 0,
    options: Sequence[object] = (),
) -> Result:
    """Has "seconds" if the two versions, each given as an import path, differed."""
    old, new = (os.pathsep.join(map(str, paths)) for paths in versions)
    details = [method, game, old, new, seconds, worlds, *options]
    done = subprocess.run(
        [sys.executable, "-B", ROOT / "benchmarks" / "regressions_peer.py", *map(str, details)],
        env=os.environ | STEADY | {"PYTHONPATH": str(install(FUZZER, print).package)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    result: Result = json.loads(done.stdout.splitlines()[-1])
    return result


def against_release(
    method: str, workshop: Workshop, edits: Sequence[Edit], seconds: float
) -> Result:
    """Random replay gives every version the same inputs, so the release plays each just once."""
    workshop.folder.mkdir(parents=True, exist_ok=True)
    subject = workshop.subject
    options = ["--memory", workshop.folder / "random.pickle"]
    if method == "atheris":
        options = ["--watch", *(f.removesuffix(".py").replace("/", ".") for f in subject.code)]
    with workshop.version(edits) as new:
        versions = [(folder, workshop.dependencies) for folder in (workshop.release, new)]
        return compare(method, subject.game, versions, seconds, subject.worlds, options)
