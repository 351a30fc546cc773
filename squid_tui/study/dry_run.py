"""Plays a person's session with bots, through the one loop. Nothing is stored, and no model is called."""

from contextlib import suppress

from engine.asks import AnyAsk
from engine.journal import Entries
from engine.loop import play
from engine.records import SeatSpec, SessionLog
from engine.seats import Call, Watcher
from squid_tui.sessions.agents import is_agent
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory
from squid_tui.study.plans import RANDOM_BOT


class _Enough(Exception):
    pass


class _BotInPersonsChair(Watcher):
    def __init__(self, plan: Plan, limit: int | None) -> None:
        self._chairs = plan.people
        self._limit = limit
        self.asks: list[AnyAsk] = []

    async def asking(self, call: Call, seat: SeatSpec) -> None:
        if call.ask.key.chair in self._chairs:
            self.asks.append(call.ask)
        if len(self.asks) == self._limit:
            raise _Enough


async def asks_faced(plan: Plan, understudy: SeatSpec = RANDOM_BOT, limit: int | None = None) -> list[AnyAsk]:
    """What is put to the person's chair when `understudy` takes it, and any model's."""

    async def discard(entries: Entries) -> None:
        return

    header, prompter = plan.header, _BotInPersonsChair(plan, limit)
    seats = {
        chair: SeatFactory().seat(
            spec if spec.kind == "bot" and not is_agent(spec) else understudy, plan.condition, header.seed
        )
        for chair, spec in header.seats.items()
    }
    with suppress(_Enough):
        await play(plan.condition, SessionLog(header), seats, discard, prompter)
    return prompter.asks


async def brief_of(plan: Plan) -> str:
    return (await asks_faced(plan, limit=1))[0].brief
