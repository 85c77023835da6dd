"""The other simulators: how each is installed, and the processes that play it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from playprobe.errors import PlayprobeError
from playprobe.versions.resolving.pip import install
from playprobe.versions.workspace.environment import inherited


@dataclass(frozen=True)
class Peer:
    package: str
    release: str
    title: str
    game: str  # Ours, that it is set beside.
    # The batch sizes to try on the CPU, of which it gets its best. Without any, it is not batched.
    sizes: tuple[int, ...] = ()
    also_needs: tuple[str, ...] = ()


PEERS = (
    Peer("overcooked-ai", "1.1.0", "Overcooked-AI", "kitchen", (), ("scipy==1.16.3",)),
    Peer("jaxmarl", "0.2.0", "JaxMARL Overcooked", "kitchen", (64, 512)),
    Peer("crafter", "1.8.3", "Crafter", "blockworld"),
    Peer("craftax", "1.6.1", "Craftax-Classic", "blockworld", (16, 1024)),
)


class Crowd:
    """A peer in one process on each of some cores, which is faster than JAX's own threads."""

    def __init__(
        self, peer: Peer, size: int, cores: Sequence[int], cuda: bool, say: Callable[[str], None]
    ) -> None:
        self._peer = peer
        self._stack = ExitStack()
        self._log = self._stack.enter_context(tempfile.TemporaryFile("w+"))  # noqa: SIM115
        environment = dict(inherited(), XLA_PYTHON_CLIENT_PREALLOCATE="false")
        if cuda:  # Only its user knows which build of JAX suits the GPU.
            environment["JAX_PLATFORMS"] = "cuda"
            self.release = version(peer.package)
        else:
            wanted = (f"{peer.package}=={peer.release}", *peer.also_needs)
            folders = [str(folder) for each in wanted for folder in install(each, say)]
            environment |= {"PYTHONPATH": os.pathsep.join(folders), "JAX_PLATFORMS": "cpu"}
            self.release = peer.release
        script = Path(__file__).with_name("peer_process.py")
        command = [sys.executable, "-P", str(script), peer.package.replace("-", "_"), str(size)]
        self._processes = []
        for core in cores:
            process = subprocess.Popen(
                command,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                text=True,
                bufsize=1,
            )
            self._stack.callback(process.wait)
            self._stack.callback(process.kill)
            if not cuda:
                os.sched_setaffinity(process.pid, [core])
            self._processes.append(process)

    def close(self) -> None:
        self._stack.close()

    def rate(self, seconds: float) -> float:
        """Steps a second, of all its processes together."""
        for process in self._processes:
            with suppress(BrokenPipeError):
                print(seconds, file=process.stdin)
        answers = [p.stdout.readline().split() for p in self._processes if p.stdout]
        if not all(answers):
            self._log.seek(0)
            last_words = "".join(self._log.readlines()[-5:])
            raise PlayprobeError(
                f"{self._peer.title} failed. Leave it out with --peers. It said:\n{last_words}"
            )
        return sum(float(steps) / float(taken) for steps, taken in answers)
