"""Joins the engine's loop to web pages. The loop runs as a task, and a page reads and answers one chair of it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from engine.asks import AnyAsk, AskKey
from engine.condition import digest
from engine.game import Event
from engine.journal import Entries
from engine.loop import play
from engine.records import Attempt, Ending, Response
from engine.seats import Call, Seat, Watcher
from engine.store.store import Store
from squid_tui.sessions.kept_answers import KeptAnswers
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, play_session
from squid_tui.web.timing import AskTimer


class WebSeat(Seat):
    """A person in a browser. One `SeatFactory(WebSeat)` serves all of a server's sessions."""

    async def respond(self, call: Call) -> Response:
        assert isinstance(call.watcher, LiveSession)
        return await call.watcher.ask_person(call)


@dataclass
class OpenAsk:
    ask: AnyAsk
    # What its form calls it, so that a post can answer no other.
    name: str
    timer: AskTimer
    response: "asyncio.Future[Response]" = field(default_factory=asyncio.Future)


@dataclass
class ChairState:
    """All that one person's page is made from."""

    events: list[Event] = field(default_factory=list)
    # How many of them had happened when the chair last answered.
    seen: int = 0
    last_ask: AnyAsk | None = None
    open_ask: OpenAsk | None = None
    # An answer has been given, and is not yet in the store.
    is_saving: bool = False


class Notifier:
    """Lets requests wait for a change."""

    def __init__(self) -> None:
        self._changed = asyncio.Event()
        # It hears of each change too.
        self.parent: Notifier | None = None

    def notify(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
        if self.parent:
            self.parent.notify()

    async def until(self, is_so: Callable[[], bool], seconds: float | None = None) -> bool:
        """Tests it after each `notify`. Returns False if the time runs out first."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not is_so():
                    await self._changed.wait()
        return is_so()


class LiveSession(Watcher, Notifier):
    # One thread, which sessions take by turns, an ask at a time. More would only keep the interpreter from the pages.
    bot_executor = ThreadPoolExecutor(1, "bots")

    def __init__(self, store: Store, plan: Plan, seat_factory: SeatFactory) -> None:
        """Starts or resumes a session that `enter` has put into the store. One that has ended is only recalled."""
        super().__init__()
        self.plan = plan
        self.chairs = {chair: ChairState() for chair in plan.people}
        self.kept = KeptAnswers(plan.condition.game)
        self.ending: Ending | None = None
        # What stopped the loop. A new LiveSession resumes from the store.
        self.error: Exception | None = None
        self.task = asyncio.create_task(self._play(store, seat_factory))

    async def _play(self, store: Store, seat_factory: SeatFactory) -> None:
        try:
            await seat_factory.open(self.plan.header.seats.values())
            ending = await play_session(store, self.plan, seat_factory, self)
            if ending.status not in ("failed", "withdrawn") and not any(
                chair.last_ask for chair in self.chairs.values()
            ):
                await self._recall(store)
            self.ending = ending
        except Exception as error:
            self.error = error
        finally:
            self.notify()

    async def _recall(self, store: Store) -> None:
        async def discard(entries: Entries) -> None:
            return

        log = await asyncio.to_thread(store.load, self.plan.header.id)
        for chair in self.chairs.values():
            chair.events.clear()
        await play(self.plan.condition, replace(log, ending=None), {}, discard, self)

    async def stop(self) -> None:
        """The session stays unfinished, with every answer that was given."""
        self.task.cancel()
        await asyncio.wait([self.task])

    @property
    def is_over(self) -> bool:
        return bool(self.ending or self.error) or self.task.done()

    async def happened(self, event: Event, *, replayed: bool) -> None:
        for name, chair in self.chairs.items():
            if event.visible_to(name):
                chair.events.append(event)
        self.notify()

    def recalled(self, ask: AnyAsk) -> None:
        if (chair := self.chairs.get(ask.key.chair)) and not (ask.models_only or ask.stand_in):
            chair.last_ask, chair.seen = ask, len(chair.events)

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None:
        if chair := self.chairs.get(ask.key.chair):
            self.recalled(ask)
            chair.is_saving = False
            self.notify()

    def page_name(self, key: AskKey) -> str:
        return digest((self.plan.header.id, key))

    async def ask_person(self, call: Call) -> Response:
        """Opens the ask on its chair's page until `answer` is called. Cancelling this closes it."""
        ask, chair = call.ask, self.chairs[call.ask.key.chair]
        if kept := self.kept.response(ask):
            return replace(kept, medium="browser")
        opened = chair.open_ask = OpenAsk(ask, self.page_name(ask.key), AskTimer(spans_resume=call.spans_resume))
        self.notify()
        try:
            return await opened.response
        finally:
            chair.open_ask = None
            self.notify()

    async def answer(self, chair: str, response: Response) -> None:
        """Answers the chair's open ask, and returns once that is in the store or the loop has stopped."""
        state = self.chairs[chair]
        opened, state.open_ask = state.open_ask, None
        if opened and not opened.response.done():
            state.is_saving = True
            opened.response.set_result(replace(response, medium="browser"))
        await self.until(lambda: not state.is_saving or self.is_over)

    def version(self, chair: str) -> str:
        """Changes whenever the chair's page would, and at no other time."""
        state = self.chairs[chair]
        return "over" if self.is_over else state.open_ask.name if state.open_ask else str(len(state.events))

    async def settled(self, seconds: float = 1.0) -> None:
        """Gives bots and the store a moment, so that a quick game shows no waiting page between two asks."""
        chairs = self.chairs.values()
        await self.until(lambda: self.is_over or any(chair.open_ask for chair in chairs), seconds)
