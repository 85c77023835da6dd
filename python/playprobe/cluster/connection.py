"""Reaches a Dask scheduler, and runs tasks on its workers."""

import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, TypeVar

from playprobe.errors import PlayprobeError
from playprobe.installation.source import pip_install

Key = TypeVar("Key")
Result = TypeVar("Result")

_CONNECT_SECONDS = 15
_FETCH_SECONDS = 10
_WORKER_SECONDS = 60  # How long a cluster may have none.


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self.client, self._address = client, address
        self._vetted: set[str] = set()

    def workers(self) -> list[str]:
        """The addresses of those that are there now."""
        try:
            return sorted(self.client.nthreads())
        except Exception as error:  # Dask has many ways of saying that a connection is gone.
            raise PlayprobeError(f"lost the cluster at {self._address}: {error}") from None

    def ready_workers(self) -> list[str]:
        """At least one, and each with this release of playprobe."""
        end = time.monotonic() + _WORKER_SECONDS
        while not (present := self.workers()):
            if time.monotonic() > end:
                raise PlayprobeError(
                    f"the cluster at {self._address} has no workers: start some with "
                    f"`dask worker {self._address}`"
                )
            time.sleep(0.2)
        if fresh := [each for each in present if each not in self._vetted]:
            own = version("playprobe")
            found = self.client.run(version, "playprobe", workers=fresh, on_error="return")
            for worker, theirs in found.items():
                if theirs != own and not isinstance(theirs, OSError):  # One may have just gone.
                    has = theirs if isinstance(theirs, str) else "no playprobe"
                    raise PlayprobeError(
                        f"the worker {worker} has {has}: install playprobe {own} from its source"
                    )
            self._vetted.update(fresh)
        return present

    def share(self, content: bytes) -> Any:
        """A task's argument that each worker is sent once. The scheduler keeps it too."""
        return self.client.submit(bytes, content, pure=False)

    def submit(self, task: Callable[..., object], *arguments: object, on: str | None = None) -> Any:
        """A task whose worker dies is run again, unless it was to be run `on` that one."""
        return self.client.submit(_caught, task, *arguments, pure=False, workers=on and [on])

    def run_all(
        self, task: Callable[..., Result], arguments: Mapping[Key, Sequence[object]]
    ) -> Iterator[tuple[Key, Result]]:
        """Each as it ends."""
        self.ready_workers()
        waiting = {key: self.submit(task, *own) for key, own in arguments.items()}
        while waiting:
            for key in [key for key, each in waiting.items() if each.done()]:
                with suppress(TimeoutError):  # Its worker has just died, so it is run again.
                    yield key, outcome_of(waiting[key], _FETCH_SECONDS)
                    del waiting[key]
            self.ready_workers()
            time.sleep(0.1)


@dataclass(frozen=True)
class _Failure:
    message: str


def _caught(task: Callable[..., object], *arguments: object) -> object:
    try:
        return task(*arguments)
    except PlayprobeError as error:
        return _Failure(str(error))


def outcome_of(task: Any, seconds: float | None) -> Any:
    """Of a task that is done. Raises `TimeoutError` if it cannot be fetched in that time."""
    if task.status == "cancelled":
        raise PlayprobeError("the cluster dropped a task: see its scheduler's log")
    if task.status == "error":
        raise PlayprobeError(f"a task failed on the cluster: {task.exception()!r}")
    if isinstance(outcome := task.result(seconds), _Failure):
        raise PlayprobeError(f"on the cluster: {outcome.message}")
    return outcome


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    if not find_spec("distributed"):
        raise PlayprobeError(f"--cluster needs Dask: run `{pip_install('distributed>=2024.8')}`")
    dask = import_module("distributed")

    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PlayprobeError(
            f"no Dask scheduler answers at {address} ({error}): start `dask scheduler`, and give "
            "the address that it prints"
        ) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield Cluster(client, address)
