"""Keeps credentials out of what the HTTP libraries log: each URL, and a reply's headers."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A logger's filter does not see the records of those below it, so each is named.
_LOGGERS = ("httpx", "httpcore.connection", "httpcore.http11", "httpcore.proxy", "httpcore.socks")
_hide: ContextVar[Callable[[str], str] | None] = ContextVar("hide", default=None)


@contextmanager
def hiding(hide: Callable[[str], str]) -> Iterator[None]:
    """Other tasks' and threads' use of those libraries is logged as ever."""
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_rewrite)
    token = _hide.set(hide)
    try:
        yield
    finally:
        _hide.reset(token)


def _rewrite(record: logging.LogRecord) -> bool:
    if hide := _hide.get():
        record.msg, record.args = hide(record.getMessage()), ()
    return True
