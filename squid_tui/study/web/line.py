"""The cap on connections, and the order of those who wait."""

import asyncio
from collections.abc import AsyncIterator

MAX_WAITING = 500


class Line:
    """Its first `places` participants may play."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._order: list[str] = []
        self._begun: set[str] = set()
        self._leaving: dict[str, asyncio.TimerHandle] = {}
        self._moved = asyncio.Event()

    def has_room_for(self, pseudonym: str) -> bool:
        return pseudonym in self._order or len(self._order) < self._places + MAX_WAITING

    def join(self, pseudonym: str, *, has_begun: bool) -> None:
        """Someone who has a place keeps it. Those who have begun the study wait ahead of those who have not."""
        self._stay(pseudonym)
        if pseudonym not in self._order:
            self._order.append(pseudonym)
        if has_begun:
            self._begun.add(pseudonym)
        self._order[self._places :] = sorted(self._order[self._places :], key=lambda each: each not in self._begun)
        self._announce()

    def leave(self, pseudonym: str) -> None:
        self._stay(pseudonym)
        self._order.remove(pseudonym)
        self._begun.discard(pseudonym)
        self._announce()

    def hold(self, pseudonym: str, seconds: float) -> None:
        """They leave then, unless they have joined again."""
        self._leaving[pseudonym] = asyncio.get_running_loop().call_later(seconds, self.leave, pseudonym)

    async def waiting(self, pseudonym: str) -> AsyncIterator[int]:
        """Yields how many wait ahead of them whenever that changes, and ends when they may play."""
        told = None
        while (ahead := self._order.index(pseudonym) - self._places) >= 0:
            if ahead == told:
                await self._moved.wait()
            else:
                yield (told := ahead)

    def _stay(self, pseudonym: str) -> None:
        if timer := self._leaving.pop(pseudonym, None):
            timer.cancel()

    def _announce(self) -> None:
        self._moved.set()
        self._moved = asyncio.Event()
