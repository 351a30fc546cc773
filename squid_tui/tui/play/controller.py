"""One session, or a pair, as the app plays it: the worker's side of the game screen."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from textual.message import Message

from engine.asks import AskKey
from engine.errors import SquidError, UsageError
from engine.records import Ending, SessionLog
from engine.seats import Watcher
from engine.store.store import Store
from squid_tui.sessions.kept_answers import KeptAnswers
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, enter, play_session
from squid_tui.tui.navigation import Steps
from squid_tui.tui.play.pair import Follower, Leader, TwinNews
from squid_tui.tui.play.relay import HumanSeat, Post, Relay, SessionNews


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


class TwinAwaited(Message):
    pass


class SessionLeft(Message):
    pass


@dataclass
class SessionController:
    plan: Plan
    open_store: Callable[[], Store]
    steps: Steps = "never"
    templates: Path | None = None
    # The demo's own sessions are not.
    is_reported: bool = True
    last_asked: AskKey | None = None
    ending: Ending | None = None
    twin_ending: Ending | None = None
    problem: str | None = None

    async def play(self, post: Post) -> None:
        keyboard, kept = asyncio.Lock(), KeptAnswers(self.plan.condition.game)
        seat_factory = SeatFactory(lambda spec: HumanSeat(spec, post, keyboard, kept))
        try:
            await self._play(seat_factory, post)
        finally:
            await seat_factory.close()

    async def _play(self, seat_factory: SeatFactory, post: Post) -> None:
        plan, twin = self.plan, self.plan.twin
        try:
            await seat_factory.open(seat for each in (plan, twin) if each for seat in each.header.seats.values())
            store = await asyncio.to_thread(self.open_store)
            # The twin first: a session that is stored must not name one that is not.
            for each in filter(None, (twin, plan)):
                await enter(store, each)
        except SquidError as error:
            post(SessionRefused(UsageError(str(error))))
            return
        self.plan, self.problem = (
            replace(plan, is_stored=True, twin=replace(twin, is_stored=True) if twin else None),
            None,
        )
        screen = Relay(post, is_spectated=not plan.people, is_stepped=self.steps != "never")
        try:
            if twin and not twin.people:
                await self._play_pair(store, plan, twin, seat_factory, screen, post)
            else:
                self.ending = await play_session(store, plan, seat_factory, screen)
            self.last_asked = screen.last_asked
            self.problem = self.ending.problem if self.ending else None
            post(SessionEnded(await asyncio.to_thread(store.load, plan.header.id)))
        except SquidError as error:
            self.problem, self.last_asked = str(error), screen.last_asked
            post(SessionStopped(self.problem))

    async def _play_pair(
        self, store: Store, plan: Plan, twin: Plan, seat_factory: SeatFactory, screen: Watcher, post: Post
    ) -> None:
        own_past, twin_past = [await asyncio.to_thread(store.load, each.header.id) for each in (plan, twin)]

        def post_twin_news(news: Message) -> None:
            assert isinstance(news, SessionNews)
            post(TwinNews(news))

        twin_screen = Watcher() if plan.people else Relay(post_twin_news, is_spectated=True, is_stepped=False)
        follower = Follower(twin_past, twin, twin_screen)
        leader = Leader(own_past, plan, follower, screen, post)

        async def play_twin() -> SquidError | None:
            """Its trouble is kept until the first has ended, like all else about it."""
            try:
                self.twin_ending = await play_session(store, twin, seat_factory, follower)
            except SquidError as error:
                return error
            finally:
                follower.finish(self.twin_ending)
            return None

        behind = asyncio.create_task(play_twin())
        try:
            self.ending = await play_session(store, plan, seat_factory, leader)
            leader.finish(self.ending)
            post(TwinAwaited())
            if trouble := await behind:
                raise trouble
            leader.tell_scores(None)
        finally:
            behind.cancel()
