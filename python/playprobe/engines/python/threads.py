"""Makes an exception that ends a game's thread or task a crash of the step that started it."""

import logging
import threading
import time

# A thread that outlasts this runs beside the game, and is not waited for again.
_WAIT_SECONDS = 0.25

news: list[threading.Thread | BaseException] = []
"""Threads that were started, and exceptions that ended one. While it is empty, all is well."""

_lasting: set[object] = set()


def watch_threads() -> None:
    """Only for a process that runs nothing but the game."""
    start = threading.Thread.start

    def noted_start(self: threading.Thread) -> None:
        start(self)
        news.append(self)

    def note_failure(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_value and not isinstance(failure.exc_value, SystemExit):
            news.append(failure.exc_value.with_traceback(failure.exc_traceback))

    def note_task(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR and record.exc_info and record.exc_info[1]:
            news.append(record.exc_info[1])
        return True

    logging.getLogger("asyncio").addFilter(note_task)  # It logs what nobody awaited.
    threading.Thread.start = noted_start  # type: ignore[method-assign]
    threading.excepthook = note_failure


def settle() -> None:
    """Waits for the new threads, so that their failure does not land on a later step by chance."""
    deadline = time.monotonic() + _WAIT_SECONDS
    failures = []
    while news:
        if isinstance(thread := news.pop(0), BaseException):
            failures.append(thread)
        elif (kind := _kind_of(thread)) not in _lasting:
            thread.join(max(deadline - time.monotonic(), 0))
            if thread.is_alive():
                _lasting.add(kind)
    if failures:
        raise failures[0]


def _kind_of(thread: threading.Thread) -> object:
    target = getattr(thread, "_target", None) or getattr(thread, "function", None)
    return getattr(target, "__code__", type(thread))
