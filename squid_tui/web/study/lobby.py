"""Where a study's people wait for each other. Who is there now is known here; the store has how long they waited."""

import asyncio
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from aiohttp import web

from squid_tui.study.admission import Admission
from squid_tui.study.file import Table
from squid_tui.study.flow import AtTable
from squid_tui.study.state import Participant
from squid_tui.study.steps import Dequeued, Queued, StillQueued
from squid_tui.study.tables.seating import lobby_of, release, seat_together
from squid_tui.study.tables.waits import note_for_all
from squid_tui.web.live import Notifier

# A waiting page always has a request open, or is about to make the next one.
BETWEEN_REQUESTS_SECONDS = 3.0
# Short, so that a phone that has gone to sleep is soon missed.
HOLD_SECONDS = 10.0
# After so long without a request, their wait and its pay stop, until they are back.
GONE_SECONDS = 10.0
# How often the store is told who still waits, and so the most of a wait that a killed server loses.
NOTE_SECONDS = 10.0
# Whoever comes back, as after a restart, has at least this long, for others to come back too.
REJOIN_SECONDS = 10.0


class LobbyState(NamedTuple):
    waiting: int
    # In seconds: the longest that anyone here has waited, and the most that this person still can.
    longest: int
    left: int


@dataclass
class _Waiter:
    lobby: str
    index: int
    table: Table
    since: float
    heard: float = field(default_factory=monotonic)
    request: web.Request | None = None
    has_hung_up: bool = False

    @property
    def is_here(self) -> bool:
        if self.request:
            return _is_connected(self.request)
        return not self.has_hung_up and monotonic() - self.heard < BETWEEN_REQUESTS_SECONDS

    @property
    def seconds_left(self) -> float:
        return self.since + 60 * self.table.wait_minutes - monotonic()


def _is_connected(request: web.Request) -> bool:
    return request.transport is not None and not request.transport.is_closing()


class Lobby(Notifier):
    """It holds all of a study's lobbies: one for each game and condition."""

    def __init__(self, admission: Admission) -> None:
        super().__init__()
        self._admission = admission
        self._waiters: dict[str, _Waiter] = {}
        self._lock = asyncio.Lock()
        self._noted = monotonic()

    async def join(self, participant: Participant, stop: AtTable) -> None:
        """Seats a table at once, if they make it full."""
        pseudonym, table = participant.pseudonym, participant.study.file.table
        assert table
        async with self._lock:
            if waiter := self._waiters.get(pseudonym):
                waiter.heard, waiter.request, waiter.has_hung_up = monotonic(), None, False
            elif await asyncio.to_thread(self._queue, pseudonym, stop.part):
                most = max(0, 60 * table.wait_minutes - REJOIN_SECONDS)
                since = monotonic() - min(participant.seconds_waited(stop.part), most)
                self._waiters[pseudonym] = _Waiter(lobby_of(participant, stop.index), stop.index, table, since)
            await self._seat()

    def _queue(self, pseudonym: str, part: str) -> bool:
        """False if they were seated while they waited for the lock."""
        participant = self._admission.participant(pseudonym)
        if participant.seat_in(part) or participant.outcome:
            return False
        if not participant.in_lobby:
            self._admission.note(pseudonym, Queued(part))
        return True

    def leave(self, pseudonym: str) -> None:
        self._waiters.pop(pseudonym, None)
        self.notify()

    def state(self, pseudonym: str) -> LobbyState | None:
        """None unless they are waiting."""
        if (own := self._waiters.get(pseudonym)) is None:
            return None
        here = [each for each in self._waiters.values() if each.lobby == own.lobby and (each.is_here or each is own)]
        # A table that is filled takes everyone who is here, so their wait ends with the longest.
        left = min(each.seconds_left for each in here) if own.table.short == "fill" else own.seconds_left
        return LobbyState(len(here), int(monotonic() - min(each.since for each in here)), max(0, round(left)))

    async def wait(self, pseudonym: str, request: web.Request) -> LobbyState | None:
        """Holds the request until the count differs from the one that it names, or for a while."""
        if (waiter := self._waiters.get(pseudonym)) is None:
            return None
        waiter.request, waiter.has_hung_up = request, False

        def has_news() -> bool:
            state = self.state(pseudonym)
            return not state or str(state.waiting) != request.query["lobby"] or not _is_connected(request)

        try:
            await self.until(has_news, HOLD_SECONDS)
        finally:
            if waiter.request is request:
                waiter.heard, waiter.request, waiter.has_hung_up = monotonic(), None, not _is_connected(request)
        return self.state(pseudonym)

    async def tick(self) -> None:
        """Ends the waits that have run out, and those of people who have gone."""
        store = self._admission.store
        async with self._lock:
            for pseudonym, waiter in list(self._waiters.items()):
                if not waiter.request and monotonic() - waiter.heard > GONE_SECONDS:
                    self.leave(pseudonym)
                    await asyncio.to_thread(note_for_all, store, [pseudonym], Dequeued())
            await self._seat()
            if self._waiters and monotonic() - self._noted > NOTE_SECONDS:
                self._noted = monotonic()
                await asyncio.to_thread(note_for_all, store, list(self._waiters), StillQueued())

    async def close(self) -> None:
        """Ends every wait. A page that stays open joins again when the server is back."""
        async with self._lock:
            waiting, self._waiters = list(self._waiters), {}
            if waiting:
                await asyncio.to_thread(note_for_all, self._admission.store, waiting, Dequeued())

    async def _seat(self) -> None:
        for lobby in dict.fromkeys(each.lobby for each in self._waiters.values()):
            while await self._seat_next(lobby):
                pass
        self.notify()

    async def _seat_next(self, lobby: str) -> bool:
        """Returns whether anyone left the lobby."""
        in_order = sorted(self._waiters.items(), key=lambda item: item[1].since)
        here = {name: each for name, each in in_order if each.lobby == lobby and each.is_here}
        if not here:
            return False
        (name, first), store = next(iter(here.items())), self._admission.store
        is_full = len(here) >= first.table.people
        if not is_full and first.seconds_left > 0:
            return False
        if is_full or first.table.short == "fill":
            group = list(here)[: first.table.people]
            leaving = await asyncio.to_thread(seat_together, store, group, first.index) or group
        else:
            await asyncio.to_thread(release, store, name, first.index)
            leaving = [name]
        for each in leaving:
            self.leave(each)
        return True
