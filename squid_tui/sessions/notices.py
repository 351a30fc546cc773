"""Hands what our packages log, such as a locked store or a damaged record, to whatever faces the user."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

Show = Callable[[logging.LogRecord], object]


class _Handler(logging.Handler):
    def __init__(self, show: Show) -> None:
        super().__init__(logging.WARNING)
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        self._show(record)


@contextmanager
def showing_notices(show: Show) -> Iterator[None]:
    """`show` is called on the thread that logs."""
    handler = _Handler(show)
    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("engine", "squid_tui")):
            logger.addHandler(handler)
            stack.callback(logger.removeHandler, handler)
        yield
