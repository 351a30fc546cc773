"""Plays a run's sessions in this process."""

import gc
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from engine.asks import AnyAsk
from engine.journal import Commit
from engine.models.failures import cut_prompt_warning
from engine.records import Attempt, Ending, SeatSpec
from engine.seats import Watcher
from engine.store.store import Store
from squid_tui.experiments.budget import Budget
from squid_tui.sessions.agents import Agents
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, play_session


class Notices(Watcher):
    def __init__(self, notify: Callable[[str], object]) -> None:
        self._notify = notify

    def retrying(self, ask: AnyAsk, notice: str) -> None:
        self._notify(notice)

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None:
        if attempt.exchange and attempt.exchange.prompt_short:
            self._notify(cut_prompt_warning(attempt.player))


@contextmanager
def _without_stalls() -> Iterator[None]:
    """Keeps the interpreter's own pauses out of the logged seconds of the calls in flight."""
    usual = sys.getswitchinterval()
    # The store's thread needs the interpreter back after every statement of a commit.
    sys.setswitchinterval(usual / 10)
    # Searching litellm's objects for garbage takes 0.4 s each time.
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(usual)


class LocalExecutor:
    def __init__(self, agents: Agents) -> None:
        self._agents = agents

    @asynccontextmanager
    async def opened(self, seats: list[SeatSpec], budget: Budget, notify: Callable[[str], None]) -> AsyncIterator[None]:
        self._seat_factory, self._notices = SeatFactory(gate=budget, agents=self._agents), Notices(notify)
        try:
            await self._seat_factory.open(seats)
            with _without_stalls():
                yield
        finally:
            await self._seat_factory.close()

    async def play(self, store: Store, plan: Plan, commit: Commit) -> Ending:
        return await play_session(store, plan, self._seat_factory, self._notices, commit)
