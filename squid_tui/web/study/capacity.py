"""The cap on people who are active at once, and the queue of those who wait."""

from collections.abc import Callable
from time import monotonic

MAX_WAITING = 500
# A waiting page asks for news more often than this, so its silence means that it was closed.
GONE_SECONDS = 60


class QueueFull(Exception):
    pass


class Capacity:
    def __init__(self, places: int, idle_seconds: float, clock: Callable[[], float] = monotonic) -> None:
        self._places = places
        self._idle_seconds = idle_seconds
        self._clock = clock
        # When each was last heard from, the longest silent first.
        self._active: dict[str, float] = {}
        # In the order of their coming: whether each has begun the study, and when they were last heard from.
        self._waiting: dict[str, tuple[bool, float]] = {}

    def ahead_of(self, pseudonym: str, *, has_begun: bool) -> int | None:
        """Notes that they are here. None if they have a place, or else how many wait ahead of them.

        Those who have begun the study wait ahead of those who have not.
        """
        self._expire()
        now = self._clock()
        if self._active.pop(pseudonym, None) is None:
            self._waiting = {name: each for name, each in self._waiting.items() if now - each[1] < GONE_SECONDS}
            free = self._places - len(self._active)
            if pseudonym not in self._waiting and len(self._waiting) >= MAX_WAITING + free:
                raise QueueFull
            self._waiting[pseudonym] = has_begun, now
            queue = sorted(self._waiting, key=lambda name: not self._waiting[name][0])
            if (ahead := queue.index(pseudonym) - free) >= 0:
                return ahead
            del self._waiting[pseudonym]
        self._active[pseudonym] = now
        return None

    def is_active(self, pseudonym: str) -> bool:
        self._expire()
        return pseudonym in self._active

    def leave(self, pseudonym: str) -> None:
        self._active.pop(pseudonym, None)
        self._waiting.pop(pseudonym, None)

    def _expire(self) -> None:
        while self._active and self._clock() - self._active[first := next(iter(self._active))] >= self._idle_seconds:
            del self._active[first]
