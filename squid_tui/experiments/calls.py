"""Makes model calls that belong to no session, within a run's caps, and stores what comes of each."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from engine.asks import AnyAsk
from engine.errors import SquidError
from engine.models.client import Request
from engine.models.connect import known_price
from engine.models.failures import SeatDown, SeatSilent
from engine.records import SeatSpec, SessionLog
from engine.seats import Call, Seat
from engine.store.derived import DerivedTable
from engine.store.store import StoreError
from engine.tokens import prompt_size
from squid_tui.experiments.budget import Budget, CapReached
from squid_tui.experiments.estimate import ASSUMED_REPLY_TOKENS, SeatEstimate
from squid_tui.experiments.local_executor import Notices
from squid_tui.experiments.runner import Notify
from squid_tui.sessions.playing import SeatFactory

RecordT = TypeVar("RecordT")

# After this many of a seat's calls have failed in a row, the rest are left for the next time.
_PATIENCE = 20
_GATHERING_SECONDS = 0.02


def has_peoples_text(log: SessionLog) -> bool:
    """Whatever a person gave may be quoted in any later prompt or reply of the session."""
    return any(attempt.player_kind == "human" for attempt in log.attempts)


@dataclass(frozen=True)
class Job(Generic[RecordT]):
    session: str
    key: str
    seat: SeatSpec
    ask: AnyAsk
    # Puts the ask to the seat, and makes the record to store.
    make: Callable[[Seat, Call], Awaitable[RecordT]]


@dataclass
class Workload:
    """The calls that are yet to be made. Gathering it renders every prompt, so a bad template costs no call."""

    estimates_tokens: bool
    stored: int = 0
    calls: int = 0
    seats: dict[tuple[str | None, ...], SeatSpec] = field(default_factory=dict)
    # By the seat's label.
    estimates: dict[str, SeatEstimate] = field(default_factory=dict)

    def add(self, seat: SeatSpec, request: Request, earlier_reply_tokens: int | None = None) -> None:
        self.calls += 1
        self.seats[seat.endpoint] = seat
        if self.estimates_tokens:
            if seat.label not in self.estimates:
                limit = seat.params.get("max_tokens", ASSUMED_REPLY_TOKENS)
                self.estimates[seat.label] = SeatEstimate(known_price(seat), reply_limit=limit)
            estimate = self.estimates[seat.label]
            estimate.calls += 1
            estimate.prompt_tokens += prompt_size(request.messages)
            estimate.logged_replies += filter(None, [earlier_reply_tokens])


class Caller(Generic[RecordT]):
    def __init__(self, table: DerivedTable[RecordT], budget: Budget, concurrency: int, notify: Notify) -> None:
        self.budget, self.done = budget, 0
        self._table, self._concurrency, self._notify = table, concurrency, notify
        self._seats = SeatFactory(gate=budget)
        self._unsaved: list[tuple[str, str, RecordT]] = []
        self._setbacks: Counter[tuple[str | None, ...]] = Counter()
        self._problems: set[str] = set()
        self._has_stopped = False

    async def run(self, seats: Iterable[SeatSpec], jobs: Iterator[Job[RecordT]]) -> None:
        await asyncio.to_thread(self.budget.check_prices, seats := list(seats))
        try:
            await self._seats.open(seats)
            async with asyncio.TaskGroup() as group:
                saving = group.create_task(self._keep_saving())
                await asyncio.wait([group.create_task(self._work(jobs)) for _ in range(self._concurrency)])
                saving.cancel()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            # Also after Ctrl+C: these are paid for.
            self._table.add(self._unsaved)
            await self._seats.close()

    async def _keep_saving(self) -> None:
        while True:
            await asyncio.sleep(_GATHERING_SECONDS)
            if rows := self._unsaved.copy():
                await asyncio.to_thread(self._table.add, rows)
                del self._unsaved[: len(rows)]

    async def _work(self, jobs: Iterator[Job[RecordT]]) -> None:
        for job in jobs:
            if self._has_stopped:
                return
            if self._setbacks[endpoint := job.seat.endpoint] >= _PATIENCE:
                continue
            try:
                record = await job.make(self._seats.model_seat(job.seat), Call(job.ask, (), Notices(self._notify)))
            except SquidError as error:
                self._setbacks[endpoint] += _PATIENCE if isinstance(error, SeatDown | SeatSilent) else 1
                self._has_stopped |= isinstance(error, StoreError | CapReached)
                if str(error) not in self._problems:
                    self._problems.add(str(error))
                    self._notify(str(error))
            else:
                self._unsaved.append((job.session, job.key, record))
                self._setbacks[endpoint] = 0
                self.done += 1
