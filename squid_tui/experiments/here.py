"""Plays a run's sessions in this process."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager

from engine.asks import AnyAsk
from engine.journal import Commit
from engine.records import Ending, SeatSpec
from engine.seats import Watcher
from engine.store.store import Store
from squid_tui.experiments.budget import Budget
from squid_tui.function_seats import SeatFunction
from squid_tui.sessions import Cast, Plan, play_session


class Notices(Watcher):
    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify

    def retrying(self, ask: AnyAsk, notice: str) -> None:
        self._notify(notice)


class Here:
    def __init__(self, functions: Mapping[str, SeatFunction]) -> None:
        self._functions = functions

    @asynccontextmanager
    async def opened(self, seats: list[SeatSpec], budget: Budget, notify: Callable[[str], None]) -> AsyncIterator[None]:
        self._cast, self._notices = Cast(gate=budget, functions=self._functions), Notices(notify)
        try:
            await self._cast.open(seats)
            yield
        finally:
            await self._cast.close()

    async def play(self, store: Store, plan: Plan, commit: Commit) -> Ending:
        return await play_session(store, plan, self._cast, self._notices, commit)
