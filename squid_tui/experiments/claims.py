"""Keeps two runs on one store from playing the same session. A killed run's claims lapse with its process."""

from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from engine.store.store import StoreError


class Claims:
    def __init__(self, store: Path) -> None:
        self._folder = Path(f"{store.resolve()}-claims")
        self._held: dict[str, BaseFileLock] = {}

    def take(self, run_key: str) -> bool:
        """Returns whether the session is now this run's."""
        lock = FileLock(self._folder / run_key, blocking=False)
        try:
            lock.acquire()
        except (Timeout, FileNotFoundError):
            # The folder is missing only if another run has just tidied it away.
            return False
        except OSError as error:
            raise StoreError(f"Cannot lock a file in {self._folder}: {error.strerror}.") from None
        self._held[run_key] = lock
        return True

    def release(self, run_key: str, *, has_ended: bool) -> None:
        self._held.pop(run_key).release()
        # Removing a lock's file can let two runs hold it, which does no harm once there is nothing left to play.
        if has_ended:
            with suppress(OSError):
                (self._folder / run_key).unlink()

    def tidy(self) -> None:
        with suppress(OSError):
            self._folder.rmdir()
