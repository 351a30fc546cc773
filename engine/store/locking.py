"""Waits for a store that another program has locked, and keeps our own processes from writing at the same instant."""

import logging
import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

BUSY_SECONDS = 60
# SQLite waits this long by itself, and can be neither heard nor interrupted meanwhile.
SILENT_SECONDS = 0.25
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
            return action()
        except (sqlite3.OperationalError, BlockingIOError) as error:
            waited = time.monotonic() - began
            is_busy = isinstance(error, BlockingIOError) or error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
            if not is_busy or waited > BUSY_SECONDS:
                raise
            if waited > _QUIET_SECONDS and not has_said:
                log.warning("Another program has %s locked. Waiting for it, up to %d seconds.", path, BUSY_SECONDS)
                has_said = True
            time.sleep(0.003)


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Held around a commit and the checkpoint that SQLite may make after it. Raises BlockingIOError if taken.

    The lock is on the folder. That leaves no file behind, and closing a handle on the store would drop SQLite's locks.
    """
    with ExitStack() as stack:
        if sys.platform != "win32" and has_wal_reset_bug():
            import fcntl

            # A folder that cannot be listed, or a file system without locks, goes without.
            with suppress(PermissionError, FileNotFoundError):
                stack.callback(os.close, folder := os.open(path.resolve().parent, os.O_RDONLY))
                try:
                    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except OSError as error:
                    if isinstance(error, BlockingIOError):
                        raise
        yield
