"""An installed game: the edits that it could get, and versions made from them."""

import os
import random
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from mutants import candidates, copy

from playprobe.versions.resolving.pip import install

from . import code_changes, data_changes
from .edit import Edit, apply, read_lines
from .games import GAMES
from .rewrites import rewrites
from .source import Source

ROOT = Path(__file__).parents[2]
STEADY = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
_PROBE_LIMITS = {resource.RLIMIT_CPU: 60, resource.RLIMIT_AS: 4 << 30}


class Workshop:
    def __init__(self, name: str, out: Path) -> None:
        self.name, self.game, self.folder = name, GAMES[name], out.resolve() / "games" / name
        self.subject = self.game.subject
        self.release, self.dependencies = install(self.subject.release, print)

    @cached_property
    def sources(self) -> list[Source]:
        return [Source(self.release, file) for file in self.subject.code]

    @cached_property
    def rewrites(self) -> list[Edit]:
        return [edit for source in self.sources for edit in rewrites(source)]

    @cached_property
    def offered(self) -> list[Edit]:
        """Every edit that may be drawn."""
        chance, edits = random.Random(self.name), [*self.rewrites]
        code, data = (
            [*candidates(self.subject, self.release, d, self.name)] for d in (False, True)
        )
        for source in self.sources:
            edits += [*code_changes.values(source, code), *code_changes.rules(source, chance)]
            if call := self.game.draws.get(source.file):
                edits += code_changes.draws(source, call)
        for file, rules in self.subject.data.items():
            lines = read_lines(self.release / file)
            edits += data_changes.values(file, lines, data)
            edits += data_changes.contents(file, lines, rules, chance)
        return edits

    def write(self, edits: Sequence[Edit], folder: Path) -> Path:
        copy(self.release, folder)
        apply(edits, self.release, folder)
        return folder

    @contextmanager
    def version(self, edits: Sequence[Edit]) -> Iterator[Path]:
        with tempfile.TemporaryDirectory() as scratch:
            yield self.write(edits, Path(scratch) / "version")

    def starts(self, edits: Sequence[Edit]) -> bool:
        with self.version(edits) as version:
            return self.probe("starts", version, self.game.resets).returncode == 0

    def probe(self, job: str, version: Path, amount: int) -> subprocess.CompletedProcess[str]:
        details = [job, self.subject.game, str(version), str(amount)]
        return subprocess.run(
            [sys.executable, "-B", "-m", f"{__package__}.probe", *details],
            env=os.environ | STEADY | {"PYTHONPATH": str(self.dependencies)},
            cwd=ROOT,
            preexec_fn=_limit,
            capture_output=True,
            text=True,
        )


def _limit() -> None:
    for which, most in _PROBE_LIMITS.items():
        resource.setrlimit(which, (most, most))
