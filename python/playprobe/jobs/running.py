"""Runs a C++ job beside a progress bar, and winds it down on Ctrl-C."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from playprobe import _core

Result = TypeVar("Result")

log = logging.getLogger("playprobe")

# How long a job may go on confirming its suspects after Ctrl-C.
_GRACE_SECONDS = 4.0


def run_job(job: Callable[[_core.Control], Result], *, grace: float = _GRACE_SECONDS) -> Result:
    """The first Ctrl-C asks the job to finish early. A second, or `grace` seconds, aborts it."""
    control = _core.Control()
    with ThreadPoolExecutor(1) as thread, _progress(control) as refresh:
        running = thread.submit(job, control)
        try:
            try:
                _watch(running, refresh)
            except KeyboardInterrupt:
                control.stop()
                _watch(running, refresh, grace if control.steps else 0)
        except KeyboardInterrupt:
            pass
        finally:
            control.abort()
    try:
        return running.result()
    except _core.Aborted:
        raise KeyboardInterrupt from None


def _watch(
    running: Future[Result], refresh: Callable[[], None], seconds: float = float("inf")
) -> None:
    end = time.monotonic() + seconds
    while not running.done() and time.monotonic() < end:
        wait([running], timeout=0.1)
        refresh()


@contextmanager
def _progress(control: _core.Control) -> Iterator[Callable[[], None]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(20), TimeElapsedColumn(), "{task.fields[counts]}")
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=1.001, counts="")

        def refresh() -> None:
            amounts = {"steps": control.steps, "functions": control.functions}
            counts = ", ".join(f"{amount:,} {noun}" for noun, amount in amounts.items() if amount)
            spent = min(control.spent, 1)
            bar.update(
                task, description=control.phase, completed=spent, counts=counts, refresh=True
            )

        yield refresh
