"""Two sessions on one seed, played in step: the leader, which is a person's if either is, and its twin."""

import asyncio
from dataclasses import dataclass

import msgspec
from rich.text import Text
from textual.message import Message

from engine.asks import AnyAsk
from engine.game import Event
from engine.records import Attempt, Ending, SeatSpec, SessionLog
from engine.seats import Call, Channel, Watcher
from engine.text import visible
from squid_tui.sessions.plans import Plan
from squid_tui.tui.play.board import board_type
from squid_tui.tui.play.relay import Post, SessionNews
from squid_tui.tui.widgets.answer_text import score_in_words, seat_in_words

_SHOWN_CHARS = 2000


def shows_twin(plan: Plan) -> bool:
    """A person who plays for data learns nothing of the other seat until the end."""
    return bool(plan.twin and not plan.twin.people and (not plan.people or plan.header.purpose == "demo"))


@dataclass
class TwinNews(Message):
    news: SessionNews


@dataclass
class TwinRevealed(Message):
    title: str
    words: Text


@dataclass
class ScoresChanged(Message):
    leader: str
    twin: str


class _Progress(Watcher):
    """Follows one session, and keeps its log in memory, since a bot's is not stored turn by turn."""

    def __init__(self, past: SessionLog, plan: Plan, screen: Watcher) -> None:
        self.log = SessionLog(past.header, list(past.attempts))
        self.game = plan.condition.game
        self.turn: int | str | None = None
        self.is_over = False
        self.wants_stream = screen.wants_stream
        self._screen = screen
        self._ending: Ending | None = None
        self._changed = asyncio.Event()

    async def happened(self, event: Event, *, replayed: bool) -> None:
        self.log.events.append(msgspec.json.encode(event).decode())
        await self._screen.happened(event, replayed=replayed)

    async def answered(self, ask: AnyAsk, attempt: Attempt) -> None:
        self.log.attempts.append(attempt)
        await self._screen.answered(ask, attempt)

    def streamed(self, ask: AnyAsk, channel: Channel, text: str) -> None:
        self._screen.streamed(ask, channel, text)

    def retrying(self, ask: AnyAsk, notice: str) -> None:
        self._screen.retrying(ask, notice)

    def reach(self, turn: int | str) -> int | str | None:
        """Returns the turn that this one ends, if any."""
        before, self.turn = self.turn, turn
        self._changed.set()
        return None if before == turn else before

    def finish(self, ending: Ending | None) -> None:
        self.is_over, self._ending = True, ending
        self._changed.set()

    async def has_reached(self, turn: int | str) -> None:
        while not (
            self.is_over or (self.turn is not None and self.game.turn_rank(self.turn) >= self.game.turn_rank(turn))
        ):
            self._changed.clear()
            await self._changed.wait()

    def standing(self, turn: int | str | None) -> str:
        """The score after that turn; or how the session ended, unless it played on past that turn."""
        rank = self.game.turn_rank
        if self.is_over and (turn is None or self.turn is None or rank(self.turn) <= rank(turn)):
            if self._ending is None or self._ending.score is None:
                return "stopped"
            return f"{score_in_words(self._ending.score)}, {self._ending.status}"
        score = None if turn is None else board_type(self.game).replay_view(self.log).score(turn)
        return "" if score is None else score_in_words(score)


class Follower(_Progress):
    """The twin never runs ahead, so nothing is spent on turns that the leader may never play."""

    leader: "Leader"

    async def asking(self, call: Call, seat: SeatSpec) -> None:
        ended = self.reach(call.ask.key.turn)
        await self.leader.has_reached(call.ask.key.turn)
        if ended is not None and self.leader.is_over:
            self.leader.tell_scores(ended)
        await self._screen.asking(call, seat)


class Leader(_Progress):
    """Unless the twin is to be shown, it never waits: even a wait would tell a person something."""

    def __init__(self, past: SessionLog, plan: Plan, follower: Follower, screen: Watcher, post: Post) -> None:
        super().__init__(past, plan, screen)
        self._follower, self._post, self._plan = follower, post, plan
        follower.leader = self

    async def asking(self, call: Call, seat: SeatSpec) -> None:
        if (ended := self.reach(call.ask.key.turn)) is not None and shows_twin(self._plan):
            await self._follower.has_reached(call.ask.key.turn)
            self.tell_scores(ended)
            if self._plan.people:
                self._reveal(ended)
        await self._screen.asking(call, seat)

    def tell_scores(self, turn: int | str | None) -> None:
        if shows_twin(self._plan):
            self._post(ScoresChanged(self.standing(turn), self._follower.standing(turn)))

    def _reveal(self, turn: int | str) -> None:
        log = self._follower.log
        view = board_type(self.game).replay_view(log)
        if (facts := view.facts(turn)) is None:
            return
        own = [each for each in log.attempts if each.key.turn == turn and each.key.chair in log.header.player_chairs]
        parts = [Text("  ·  ".join(f"{name} {value}" for name, value in facts.items() if value), "bold")]
        parts += [Text(visible(each.reasoning[:_SHOWN_CHARS])) for each in own if each.reasoning]
        name = seat_in_words(log.header.player, log.header.player_kind)
        self._post(TwinRevealed(f"{view.title(turn)} · {name}", Text("\n").join(parts[:4])))
