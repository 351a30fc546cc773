"""Two sessions on one seed, played in step. The screen shows the first; the twin plays behind it."""

import asyncio
from dataclasses import dataclass

import msgspec
from rich.text import Text
from textual.message import Message

from engine.asks import AnyAsk
from engine.game import Event
from engine.records import Attempt, SeatSpec, SessionLog
from engine.seats import Call, Channel, Watcher
from engine.text import visible
from squid_tui.sessions.plans import Plan
from squid_tui.tui.play.board import board_type
from squid_tui.tui.play.relay import Post
from squid_tui.tui.widgets.answer_text import seat_in_words


@dataclass
class TwinRevealed(Message):
    title: str
    words: Text


class _Progress(Watcher):
    """Follows one session, and keeps its log in memory, since a bot's is not stored turn by turn."""

    def __init__(self, past: SessionLog, plan: Plan, changed: asyncio.Event) -> None:
        self.log = SessionLog(past.header, list(past.attempts))
        self.game = plan.condition.game
        self.turn: int | str | None = None
        self.is_over = False
        self.changed = changed

    async def happened(self, event: Event, *, replayed: bool) -> None:
        self.log.events.append(msgspec.json.encode(event).decode())

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None:
        self.log.attempts.append(attempt)

    def reach(self, turn: int | str) -> None:
        self.turn = turn
        self.changed.set()

    def finish(self) -> None:
        self.is_over = True
        self.changed.set()

    async def has_reached(self, turn: int | str) -> None:
        while not (
            self.is_over or (self.turn is not None and self.game.turn_rank(self.turn) >= self.game.turn_rank(turn))
        ):
            self.changed.clear()
            await self.changed.wait()


class Follower(_Progress):
    """The twin never runs ahead, so nothing is spent on turns that the first may never play."""

    leader: _Progress

    async def asking(self, call: Call, seat: SeatSpec) -> None:
        self.reach(call.ask.key.turn)
        await self.leader.has_reached(call.ask.key.turn)


class Leader(_Progress):
    """Unless the twin is to be shown, it never waits: even a wait would tell a person something."""

    def __init__(self, past: SessionLog, plan: Plan, follower: Follower, screen: Watcher, post: Post) -> None:
        super().__init__(past, plan, asyncio.Event())
        self._follower, self._screen, self._post = follower, screen, post
        self._reveals = not plan.people or plan.header.purpose == "demo"
        self.wants_stream = screen.wants_stream
        follower.leader = self

    async def happened(self, event: Event, *, replayed: bool) -> None:
        await super().happened(event, replayed=replayed)
        await self._screen.happened(event, replayed=replayed)

    async def asking(self, call: Call, seat: SeatSpec) -> None:
        before, turn = self.turn, call.ask.key.turn
        self.reach(turn)
        if self._reveals and before not in (None, turn):
            await self._follower.has_reached(turn)
            self._reveal(before)
        await self._screen.asking(call, seat)

    def _reveal(self, turn: int | str | None) -> None:
        log = self._follower.log
        view = board_type(self.game).replay_view(log)
        if turn is None or (facts := view.facts(turn)) is None:
            return
        own = [each for each in log.attempts if each.key.turn == turn and each.key.chair in log.header.player_chairs]
        parts = [Text("  ·  ".join(f"{name} {value}" for name, value in facts.items() if value), "bold")]
        parts += [Text(visible(each.reasoning[:2000])) for each in own if each.reasoning]
        name = seat_in_words(log.header.player, log.header.player_kind)
        self._post(TwinRevealed(f"{view.title(turn)} · {name}", Text("\n").join(parts[:4])))

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None:
        await self._screen.answered(ask, attempt)

    def streamed(self, ask: AnyAsk, channel: Channel, text: str) -> None:
        self._screen.streamed(ask, channel, text)

    def retrying(self, ask: AnyAsk, notice: str) -> None:
        self._screen.retrying(ask, notice)
