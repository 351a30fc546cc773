"""Joins the engine's loop to a screen. The loop runs in a worker, and speaks only in messages."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from textual.message import Message

from engine.asks import AnyAsk, AskKey
from engine.game import Event
from engine.records import Attempt, Effort, Response, SeatSpec
from engine.seats import Call, Channel, Seat, Watcher
from squid_tui.sessions.kept_answers import KeptAnswers

Post = Callable[[Message], object]


class SessionNews(Message):
    """Something for a board to show."""


@dataclass
class EventHappened(SessionNews):
    event: Event
    replayed: bool


@dataclass
class PersonAsked(Message):
    ask: AnyAsk
    response: "asyncio.Future[Response]"
    # Set with the response, if the person wants it to stand for later asks.
    is_kept: bool = False


@dataclass
class SeatAsked(SessionNews):
    call: Call
    seat: SeatSpec
    shown: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class SeatStreamed(SessionNews):
    ask: AnyAsk
    channel: Channel
    text: str


@dataclass
class SeatAnswered(SessionNews):
    call: Call
    seat: SeatSpec
    attempt: Attempt


@dataclass
class SeatRetried(SessionNews):
    notice: str


def _render(ask: AnyAsk) -> None:
    """In the worker, so that a faulty template is an error of the session and not of the screen."""
    _ = ask.brief, ask.question


class Relay(Watcher):
    """While a person plays, nothing of the other seats' work is passed on, unless they are debugging."""

    def __init__(self, post: Post, *, is_spectated: bool, is_stepped: bool) -> None:
        self._post = post
        self._is_stepped = is_stepped
        self.wants_stream = is_spectated or is_stepped
        self.last_asked: AskKey | None = None
        self._calls: dict[str, tuple[Call, SeatSpec]] = {}

    async def happened(self, event: Event, *, replayed: bool) -> None:
        self._post(EventHappened(event, replayed))

    async def asking(self, call: Call, seat: SeatSpec) -> None:
        self.last_asked = call.ask.key
        if self.wants_stream and seat.kind != "human":
            if not self._is_stepped:
                _render(call.ask)
            self._calls[call.ask.key.chair] = call, seat
            self._post(asked := SeatAsked(call, seat))
            await asked.shown.wait()

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None:
        if self.wants_stream and attempt.player_kind != "human":
            self._post(SeatAnswered(*self._calls[ask.key.chair], attempt))

    def streamed(self, ask: AnyAsk, channel: Channel, text: str) -> None:
        self._post(SeatStreamed(ask, channel, text))

    def retrying(self, ask: AnyAsk, notice: str) -> None:
        self._post(SeatRetried(notice))


class HumanSeat(Seat):
    def __init__(self, spec: SeatSpec, post: Post, keyboard: asyncio.Lock, kept: KeptAnswers) -> None:
        super().__init__(spec)
        self._post = post
        self._keyboard = keyboard
        self._kept = kept

    async def respond(self, call: Call) -> Response:
        if kept := self._kept.response(call.ask):
            return kept
        async with self._keyboard:
            _render(call.ask)
            _ = call.ask.situation
            self._post(asked := PersonAsked(call.ask, asyncio.get_running_loop().create_future()))
            response = await asked.response
        if asked.is_kept:
            self._kept.keep(call.ask)
        if call.spans_resume:
            return Response(values=response.values, reasoning=response.reasoning, effort=Effort())
        return response
