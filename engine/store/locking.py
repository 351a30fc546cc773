"""Waits for a store that another program has locked, and keeps our own processes from writing at the same instant."""

import logging
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

BUSY_SECONDS = 60
# SQLite waits this long by itself, and can be neither heard nor interrupted meanwhile.
SILENT_SECONDS = 0.25
# A shorter wait is usual where several processes share a store.
_QUIET_SECONDS = 1.0

log = logging.getLogger(__name__)


def has_wal_reset_bug(version: tuple[int, ...] = sqlite3.sqlite_version_info) -> bool:
    """Such a release can corrupt a store if one connection checkpoints just as another commits."""
    return not (version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45))


def when_free(path: Path, action: Callable[[], T]) -> T:
    """Tries again while the store is locked, and soon says that it is waiting."""
    began, has_said = time.monotonic(), False
    while True:
        try:
            result = action()
        except (sqlite3.OperationalError, BlockingIOError) as error:
            waited = time.monotonic() - began
            is_busy = isinstance(error, BlockingIOError) or error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
            if not is_busy or waited > BUSY_SECONDS:
                raise
            if waited > _QUIET_SECONDS and not has_said:
                # A remote participant may see this, so it names no folder. `seconds` is how long a screen shows it.
                notice = f"Another program has {path.name} locked. Waiting for it, up to {BUSY_SECONDS} seconds."
                log.warning(notice, extra={"seconds": BUSY_SECONDS - waited})
                has_said = True
            time.sleep(0.003)
        else:
            if has_said:
                log.warning("The store is free again.", extra={"seconds": 1})
            return result


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Held around a commit and the checkpoint that SQLite may make after it. Raises BlockingIOError if taken.

    The lock is on the folder. That leaves no file behind, and closing a handle on the store would drop SQLite's locks.
    """
    with ExitStack() as stack:
        if sys.platform != "win32" and has_wal_reset_bug():
            import fcntl

            try:
                stack.callback(os.close, folder := os.open(path.resolve().parent, os.O_RDONLY))
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                # A folder that cannot be listed, or a file system without locks, goes without.
                if isinstance(error, BlockingIOError):
                    raise
        yield
