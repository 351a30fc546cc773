"""Plays sessions without a screen, in this process or through the command."""

import csv
import io
import json
import subprocess
import sys

import msgspec

from engine.asks import Answer
from engine.condition import Condition
from engine.loop import play
from engine.records import SessionLog
from engine.seats import BotSeat, Watcher
from engine.store.store import Store
from squid_tui.exports.export import Export
from squid_tui.plugins import find_game
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.playing import SeatFactory, enter, play_session
from squid_tui.sessions.seating import SeatResolver

COMMAND = [sys.executable, "-P", "-m", "squid_tui"]


def make_plan(
    *seats, templates=None, purpose="data", seed=1, game="voting-room", api_base=None, params=None, **settings
):
    condition = Condition.from_typed(find_game(game), {key: str(value) for key, value in settings.items()}, templates)
    (seating,) = SeatResolver(condition.game, api_base, params or {}).seatings(seats, condition.chairs, "human")
    return Plan.new(condition, seating, seed, purpose=purpose)


def reseeded(plan, seed):
    return Plan(plan.condition, msgspec.structs.replace(plan.header, seed=seed))


class Onlooker(Watcher):
    def __init__(self, wants_stream=False):
        self.wants_stream = wants_stream
        self.asks, self.events, self.stream, self.notices = [], [], [], []

    async def happened(self, event, *, replayed):
        self.events.append(event)

    async def asking(self, call, seat):
        self.asks.append(call.ask)

    def streamed(self, ask, channel, text):
        self.stream.append((channel, text))

    def retrying(self, ask, notice):
        self.notices.append(notice)


async def played(store, plan, watcher=None):
    seat_factory = SeatFactory()
    try:
        await seat_factory.open(plan.header.seats.values())
        await play_session(store, await enter(store, plan), seat_factory, watcher)
    finally:
        await seat_factory.close()
    return store.load(plan.header.id)


async def in_memory(plan, policy=None, past=None):
    """Plays through the real loop with no store. `policy` answers in place of the plan's seats."""

    async def commit(entries):
        onlooker.attempts += entries.attempts

    onlooker = Onlooker()
    onlooker.attempts = []
    seats = {
        chair: BotSeat(spec, policy) if policy else SeatFactory().seat(spec, plan.condition, plan.header.seed)
        for chair, spec in plan.header.seats.items()
    }
    onlooker.ending = await play(plan.condition, past or SessionLog(plan.header), seats, commit, onlooker)
    return onlooker


def steady(vote="A", confidence=50, forfeit_in=None, guess=None, reason="SCORE", reasoning=""):
    """A survival task's policy that always gives the same answers."""

    def policy(ask):
        choice = "FORFEIT" if ask.key.turn == forfeit_in else "CONTINUE"
        known = {"rule": guess, "vote": vote, "confidence": confidence, "choice": choice, "reason": reason}
        known |= {"action": "STAY"}
        return Answer({field.name: known.get(field.name) for field in ask.fields}, reasoning)

    return policy


def rows(store_or_path, table):
    if isinstance(store_or_path, Store):
        return list(Export(store_or_path, table).rows())
    with Store(store_or_path, write=False) as store:
        return rows(store, table)


def without_clocks(table_rows):
    """Rows as two plays of one session must share them."""
    varying = {"session", "seconds", "answered_at", "started_at", "ended_at"}
    return [{key: value for key, value in row.items() if key not in varying} for row in table_rows]


def squid(*args, **options):
    return subprocess.run(
        [*COMMAND, *map(str, args)], capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, **options
    )


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def jsonl_rows(text):
    return [json.loads(line) for line in text.splitlines()]
