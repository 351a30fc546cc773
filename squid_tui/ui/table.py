"""One session as the app plays it: the worker's side of the game screen."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from textual.message import Message

from engine.errors import SquidError, UsageError
from engine.records import Ending, SessionLog
from engine.store.store import Store
from squid_tui.sessions import Cast, Plan, enter, play_session
from squid_tui.ui.relay import HumanSeat, Post, Relay


@dataclass
class SessionEnded(Message):
    log: SessionLog


@dataclass
class SessionStopped(Message):
    problem: str


@dataclass
class SessionRefused(Message):
    """It could not begin, and nothing was written."""

    error: UsageError


class SessionLeft(Message):
    pass


@dataclass
class Table:
    plan: Plan
    open_store: Callable[[], Store]
    ending: Ending | None = None
    problem: str | None = None

    async def play(self, post: Post) -> None:
        keyboard = asyncio.Lock()
        cast = Cast(lambda spec: HumanSeat(spec, post, keyboard))
        try:
            await self._play(cast, post)
        finally:
            await cast.close()

    async def _play(self, cast: Cast, post: Post) -> None:
        try:
            await cast.open(self.plan.header.seats.values())
            store = await asyncio.to_thread(self.open_store)
            plan = await enter(store, self.plan)
        except SquidError as error:
            post(SessionRefused(UsageError(str(error))))
            return
        self.plan, self.problem = replace(plan, is_stored=True), None
        try:
            self.ending = await play_session(store, plan, cast, Relay(post, is_spectated=not plan.people))
            self.problem = self.ending.problem
            post(SessionEnded(await asyncio.to_thread(store.load, plan.header.id)))
        except SquidError as error:
            self.problem = str(error)
            post(SessionStopped(self.problem))
